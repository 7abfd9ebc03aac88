#pragma once

#include <cmath>
#include <complex>
#include <stdexcept>
#include <string>
#include <vector>

#include "json.hpp"
#include "tensors.hpp"

// Below `least`, the error that the parameters leave could be too large a part of a value.
inline Tensor trusted(Tensor x, double least, int line)
{
    for (const Number &number : x.values)
    {
        if (std::abs(number.value) >= least) continue;
        throw std::range_error(
            "Precision is lost on line " + std::to_string(line) + ": a result is below " +
            number_text(least, 6) + ", too small to be trusted");
    }
    return x;
}

// An integer beyond 2^53 becomes a string, since many readers of JSON would round it.
template <typename T>
std::string value_json(const T &value, const Shape &shape, std::size_t start = 0)
{
    if constexpr (std::is_same_v<T, std::nullptr_t>) return "null";
    else if constexpr (std::is_same_v<T, std::string>) return '"' + value + '"';
    else if constexpr (std::is_same_v<T, double>) return std::isfinite(value) ? number_text(value) : "null";
    else if constexpr (std::is_same_v<T, std::int64_t>)
    {
        const bool is_exact = std::abs(static_cast<double>(value)) < 0x1p53;
        return is_exact ? std::to_string(value) : '"' + std::to_string(value) + '"';
    }
    else if constexpr (std::is_same_v<T, std::complex<double>>)
    {
        return "{\"re\": " + value_json(value.real(), {}) + ", \"im\": " + value_json(value.imag(), {}) + "}";
    }
    else
    {
        if (shape.empty()) return value_json(value[start], {});
        const Shape item(shape.begin() + 1, shape.end());
        const std::size_t count = shape[0] > 0 ? shape[0] : value.size() / size_of(item);
        std::string text;
        for (std::size_t i = 0; i < count; i++)
        {
            text += (i > 0 ? ", " : "") + value_json(value, item, start + i * size_of(item));
        }
        return "[" + text + "]";
    }
}

// One line of JSON, under the program's own names, which have no quotes in them.
template <typename Outputs>
std::string to_json(const Outputs &outputs)
{
    std::string text;
    Outputs::each_field(outputs, [&](const std::string &name, const auto &field, const Shape &shape) {
        text += (text.empty() ? "\"" : ", \"") + name + "\": " + value_json(field, shape);
    });
    return "{" + text + "}";
}
