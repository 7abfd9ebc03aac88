#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <type_traits>
#include <vector>

// An exact integer, or a real or complex number.
struct Number
{
    bool is_exact = true;
    std::int64_t whole = 0;
    std::complex<double> value;

    Number() = default;

    template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
    Number(T x) : whole(static_cast<std::int64_t>(x)), value(static_cast<double>(x))
    {}

    Number(double x) : is_exact(false), value(x)
    {}

    Number(std::complex<double> x) : is_exact(false), value(x)
    {}
};

using Numbers = std::vector<Number>;

using Shape = std::vector<std::size_t>;

// An array in the clear. Its last axis varies fastest.
struct Tensor
{
    Shape shape;
    Numbers values;
};

inline std::size_t size_of(const Shape &shape, std::size_t from_axis = 0)
{
    const auto first = shape.begin() + static_cast<std::ptrdiff_t>(from_axis);
    return std::accumulate(first, shape.end(), std::size_t{1}, std::multiplies<>());
}

// offset + the sum of coordinate * stride, for each element of `shape` in turn. Unsigned arithmetic
// wraps around, so a negative stride works too.
inline Shape strided_indices(const Shape &shape, const Shape &strides, std::size_t offset = 0)
{
    Shape indices{offset};
    for (std::size_t axis = 0; axis < shape.size(); axis++)
    {
        Shape longer;
        for (std::size_t start : indices)
        {
            for (std::size_t i = 0; i < shape[axis]; i++)
            {
                longer.push_back(start + i * strides[axis]);
            }
        }
        indices.swap(longer);
    }
    return indices;
}
