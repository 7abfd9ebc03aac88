// Work in the clear, on arrays that mean what they do in NumPy. Integers are exact, or an error.

#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "json.hpp"
#include "tensors.hpp"

// Doubles tell beforehand whether an integer will fit, with a little to spare.
inline bool stays_exact(const Number &x, const Number &y, std::complex<double> result)
{
    if (!x.is_exact || !y.is_exact) return false;
    if (std::abs(result.real()) < 0x1.fffffffp62) return true;
    throw std::overflow_error("an integer has more than 63 bits");
}

inline Number sum_of(const Number &x, const Number &y)
{
    return stays_exact(x, y, x.value + y.value) ? Number(x.whole + y.whole) : Number(x.value + y.value);
}

inline Number product_of(const Number &x, const Number &y)
{
    return stays_exact(x, y, x.value * y.value) ? Number(x.whole * y.whole) : Number(x.value * y.value);
}

// Below 0 if x is less than y, and above 0 if it is greater.
inline int order_of(const Number &x, const Number &y)
{
    if (x.is_exact && y.is_exact) return (x.whole > y.whole) - (x.whole < y.whole);
    return (x.value.real() > y.value.real()) - (x.value.real() < y.value.real());
}

inline Number power_of(Number x, const Number &y)
{
    if (!x.is_exact || !y.is_exact || y.whole < 0)
    {
        if (x.value.imag() != 0) return std::pow(x.value, y.value.real());
        return std::pow(x.value.real(), y.value.real());
    }
    Number power = 1;
    for (std::int64_t left = y.whole; left > 0; left /= 2)
    {
        if (left % 2) power = product_of(power, x);
        if (left > 1) x = product_of(x, x);
    }
    return power;
}

inline Number quotient_of(const Number &x, const Number &y, bool is_floored)
{
    if (x.is_exact && y.is_exact && y.whole != 0 && (is_floored || x.whole % y.whole == 0))
    {
        return x.whole / y.whole - (x.whole % y.whole != 0 && (x.whole < 0) != (y.whole < 0));
    }
    if (!is_floored) return y.value.imag() == 0 ? x.value / y.value.real() : x.value / y.value;
    const double floored = std::floor(x.value.real() / y.value.real());
    return std::abs(floored) < 0x1p63 ? Number(static_cast<std::int64_t>(floored)) : Number(floored);
}

using Operation = Number (*)(const Number &, const Number &);

inline Operation operation_named(const std::string &name)
{
    using N = const Number &;
    static const std::map<std::string, Operation> operations = {
        {"+", sum_of},
        {"-", [](N x, N y) { return sum_of(x, product_of(y, -1)); }},
        {"*", product_of},
        {"/", [](N x, N y) { return quotient_of(x, y, false); }},
        {"//", [](N x, N y) { return quotient_of(x, y, true); }},
        {"^", [](N x, N y) { return power_of(x, y); }},
        {"==", [](N x, N y) { return Number(order_of(x, y) == 0); }},
        {"!=", [](N x, N y) { return Number(order_of(x, y) != 0); }},
        {"<", [](N x, N y) { return Number(order_of(x, y) < 0); }},
        {"<=", [](N x, N y) { return Number(order_of(x, y) <= 0); }},
        {">", [](N x, N y) { return Number(order_of(x, y) > 0); }},
        {">=", [](N x, N y) { return Number(order_of(x, y) >= 0); }},
        {"negate", [](N x, N) { return product_of(x, -1); }},
        {"conjugate", [](N x, N) { return x.is_exact ? x : Number(std::conj(x.value)); }},
        {"max", [](N x, N y) { return order_of(x, y) > 0 ? x : y; }},
        {"min", [](N x, N y) { return order_of(x, y) < 0 ? x : y; }},
        {"abs", [](N x, N) { return x.is_exact ? product_of(x, order_of(x, 0)) : Number(std::abs(x.value)); }},
        {"relu", [](N x, N) { return order_of(x, 0) > 0 ? x : Number(0); }},
        {"sign", [](N x, N) { return Number(order_of(x, 0)); }},
        {"sigmoid", [](N x, N) { return Number(1 / (1 + std::exp(-x.value.real()))); }},
        {"reciprocal", [](N x, N) { return Number(1 / x.value.real()); }},
        {"erf", [](N x, N) { return Number(std::erf(x.value.real())); }},
        {"tanh", [](N x, N) { return Number(std::tanh(x.value.real())); }},
        {"exp", [](N x, N) { return Number(std::exp(x.value.real())); }},
        {"log", [](N x, N) { return Number(std::log(x.value.real())); }},
        {"sqrt", [](N x, N) { return Number(std::sqrt(x.value.real())); }},
        {"sin", [](N x, N) { return Number(std::sin(x.value.real())); }},
        {"cos", [](N x, N) { return Number(std::cos(x.value.real())); }},
    };
    return operations.at(name);
}

inline Shape broadcast_shape(Shape a, Shape b)
{
    if (a.size() < b.size()) a.swap(b);
    std::transform(b.rbegin(), b.rend(), a.rbegin(), a.rbegin(), [](auto x, auto y) { return std::max(x, y); });
    return a;
}

// For each element of an array of shape `to`, the one of shape `from` that it repeats.
inline Shape broadcast_indices(const Shape &from, const Shape &to)
{
    Shape strides(to.size() - from.size(), 0);
    for (std::size_t axis = 0; axis < from.size(); axis++) strides.push_back(from[axis] == 1 ? 0 : size_of(from, axis + 1));
    return strided_indices(to, strides);
}

// An operation with one operand has 0 as its second.
inline Tensor elementwise(const std::string &name, std::vector<Tensor> operands, int line)
{
    operands.resize(2, Tensor{{}, {0}});
    const Tensor &x = operands[0], &y = operands[1];
    Tensor result{broadcast_shape(x.shape, y.shape), {}};
    const Shape left = broadcast_indices(x.shape, result.shape), right = broadcast_indices(y.shape, result.shape);
    const Operation operation = operation_named(name);
    try
    {
        for (std::size_t i = 0; i < left.size(); i++)
        {
            result.values.push_back(operation(x.values[left[i]], y.values[right[i]]));
            if (!std::isfinite(std::abs(result.values.back().value))) throw std::overflow_error(name + " gives no finite number");
        }
    }
    catch (const std::overflow_error &problem)
    {
        throw std::overflow_error("On line " + std::to_string(line) + ", " + problem.what());
    }
    return result;
}

// The coefficients come lowest power first.
inline Tensor polynomial_at(Tensor x, const Tensor &coefficients)
{
    for (Number &value : x.values)
    {
        Number sum = 0;
        for (auto c = coefficients.values.rbegin(); c != coefficients.values.rend(); ++c) sum = sum_of(product_of(sum, value), *c);
        value = sum;
    }
    return x;
}

// A slice, a transposition or a new shape.
inline Tensor view_of(const Tensor &x, const Json &view)
{
    Tensor result{view["shape"].sizes(), {}};
    for (std::size_t index : strided_indices(result.shape, view["strides"].sizes(), view["offset"].size()))
    {
        result.values.push_back(x.values[index]);
    }
    return result;
}

// "around" is the array seen as [outer, count, inner].
inline Tensor take_along(const Tensor &x, const Tensor &indices, const Json &how)
{
    const Shape around = how["around"].sizes();
    Tensor result{how["shape"].sizes(), {}};
    for (std::size_t outer = 0; outer < around[0]; outer++)
    {
        for (const Number &index : indices.values)
        {
            const std::size_t start = (outer * around[1] + static_cast<std::size_t>(index.value.real())) * around[2];
            for (std::size_t i = 0; i < around[2]; i++) result.values.push_back(x.values.at(start + i));
        }
    }
    return result;
}

inline Tensor concatenated(const std::vector<Tensor> &parts, const Json &how)
{
    Tensor result{how["shape"].sizes(), {}};
    for (const Tensor &part : parts) result.values.insert(result.values.end(), part.values.begin(), part.values.end());
    return result;
}

// sum, max, min, argmax, argmin or sort. Ties go to the first.
inline Tensor along_axis(const std::string &name, const Tensor &x, const Json &how)
{
    const Shape around = how["around"].sizes();
    const auto is_less = [](const Number &a, const Number &b) { return order_of(a, b) < 0; };
    Tensor result{how["shape"].sizes(), name == "sort" ? x.values : Numbers()};
    for (std::size_t start : strided_indices({around[0], around[2]}, {around[1] * around[2], 1}))
    {
        const Shape indices = strided_indices({around[1]}, {around[2]}, start);
        Numbers run;
        for (std::size_t index : indices) run.push_back(x.values[index]);
        if (name == "sum") result.values.push_back(std::accumulate(run.begin(), run.end(), Number(0), sum_of));
        else if (name == "sort")
        {
            std::sort(run.begin(), run.end(), is_less);
            for (std::size_t i = 0; i < run.size(); i++) result.values[indices[i]] = run[i];
        }
        else
        {
            const bool is_max = name == "max" || name == "argmax";
            const auto best = is_max ? std::max_element(run.begin(), run.end(), is_less) : std::min_element(run.begin(), run.end(), is_less);
            result.values.push_back(name == "max" || name == "min" ? *best : Number(best - run.begin()));
        }
    }
    return result;
}

inline Tensor matmul(const Tensor &a, const Tensor &b, const Json &how)
{
    const auto batch_of = [](const Shape &shape) { return shape.size() > 2 ? Shape(shape.begin(), shape.end() - 2) : Shape(); };
    const std::size_t rows = a.shape.size() > 1 ? a.shape.rbegin()[1] : 1, inner = a.shape.back();
    const std::size_t columns = b.shape.size() > 1 ? b.shape.back() : 1;
    const Shape batch = broadcast_shape(batch_of(a.shape), batch_of(b.shape));
    const Shape lefts = broadcast_indices(batch_of(a.shape), batch), rights = broadcast_indices(batch_of(b.shape), batch);
    Tensor result{how["shape"].sizes(), Numbers(lefts.size() * rows * columns)};
    for (std::size_t at = 0; at < result.values.size(); at++)
    {
        const std::size_t product = at / (rows * columns);
        const std::size_t row = (lefts[product] * rows + at / columns % rows) * inner;
        const std::size_t top = rights[product] * inner * columns + at % columns;
        for (std::size_t k = 0; k < inner; k++)
        {
            result.values[at] = sum_of(result.values[at], product_of(a.values[row + k], b.values[top + k * columns]));
        }
    }
    return result;
}

// PyTorch's conv2d of [N, C, H, W] with [F, C / groups, h, w].
inline Tensor convolved(const Tensor &x, const Tensor &kernel, const Json &how)
{
    const Shape shape = how["shape"].sizes(), stride = how["stride"].sizes();
    const Shape padding = how["padding"].sizes(), dilation = how["dilation"].sizes();
    const std::size_t filters = shape[1], tall = kernel.shape[2], wide = kernel.shape[3], taps = size_of(kernel.shape, 1);
    Tensor result{shape, Numbers(size_of(shape))};
    for (std::size_t at = 0; at < result.values.size(); at++)
    {
        const std::size_t plane = at / size_of(shape, 2), filter = plane % filters;
        const std::size_t first = plane / filters * x.shape[1] + filter * how["groups"].size() / filters * kernel.shape[1];
        for (std::size_t tap = 0; tap < taps; tap++)
        {
            // In the padding before the image these wrap around, and so lie past its end.
            const std::size_t row = at / shape[3] % shape[2] * stride[0] + tap / wide % tall * dilation[0] - padding[0];
            const std::size_t column = at % shape[3] * stride[1] + tap % wide * dilation[1] - padding[1];
            if (row >= x.shape[2] || column >= x.shape[3]) continue;
            const Number &pixel = x.values[((first + tap / (tall * wide)) * x.shape[2] + row) * x.shape[3] + column];
            result.values[at] = sum_of(result.values[at], product_of(pixel, kernel.values[filter * taps + tap]));
        }
    }
    return result;
}

// A real that is outside its range by no more than the slack is moved onto its end. Lists of ends are
// repeated over the values. Without a message, any distance is put down to noise.
inline Tensor bounded(Tensor x, const Json &bounds)
{
    const Json &lows = bounds["low"], &highs = bounds["high"];
    for (std::size_t i = 0; i < x.values.size(); i++)
    {
        const Json &low = lows[i % lows.items.size()], &high = highs[i % highs.items.size()];
        if (std::isnan(std::abs(x.values[i].value))) throw std::out_of_range(bounds["message"].text);
        const auto within = [&](const Number &part) {
            // An end of more than 63 bits is no number.
            const bool is_below = low.kind == Json::numeric && order_of(part, low.number) < 0;
            if (!is_below && !(high.kind == Json::numeric && order_of(part, high.number) > 0)) return part;
            const double nearest = (is_below ? low : high).real();
            const bool is_near = !part.is_exact && std::abs(part.value.real() - nearest) <= bounds["slack"].real();
            if (is_near || !bounds.has("message")) return Number(nearest);
            throw std::out_of_range(bounds["message"].text);
        };
        Number &value = x.values[i];
        if (value.value.imag() == 0) value = within(value);
        else value = std::complex(within(value.value.real()).value.real(), within(value.value.imag()).value.real());
    }
    return x;
}
