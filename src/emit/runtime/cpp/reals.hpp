// Coding under CKKS.

#pragma once

#include <complex>
#include <random>
#include <vector>

#include "parameters.hpp"
#include "tensors.hpp"

// The values go in the first slots, and zeros in the rest. A level is SEAL's chain index.
inline seal::Plaintext encode(const Tools &tools, const Numbers &values, double scale, std::size_t level = top_level)
{
    std::vector<std::complex<double>> slots;
    for (const Number &number : values) slots.push_back(number.value);
    seal::Plaintext plain;
    tools.encoder.encode(slots, scale, plain);
    // The encoder asks for more room on a level than switching down to it does.
    for (std::size_t current = top_level; current > level; current--) tools.evaluator.mod_switch_to_next_inplace(plain);
    return plain;
}

inline Numbers decode(const Tools &tools, const seal::Plaintext &plain)
{
    std::vector<double> slots;
    tools.encoder.decode(plain, slots);
    return Numbers(slots.begin(), slots.end());
}

inline Numbers decode_complex(const Tools &tools, const seal::Plaintext &plain)
{
    std::vector<std::complex<double>> slots;
    tools.encoder.decode(plain, slots);
    return Numbers(slots.begin(), slots.end());
}

// A fresh random number within the bound for each 1 of the mask.
inline Numbers random_where(Numbers mask, double bound)
{
    seal::RandomToStandardAdapter engine(seal::UniformRandomGeneratorFactory::DefaultFactory()->create());
    std::uniform_real_distribution<double> reals(-bound, bound);
    for (Number &flag : mask) flag = flag.value * reals(engine);
    return mask;
}

inline void rotate_by(const Tools &tools, const seal::GaloisKeys &keys, seal::Ciphertext &x, int step)
{
    tools.evaluator.rotate_vector_inplace(x, step, keys);
}

// SEAL refuses a product with zero as transparent. This multiplies by the least step of the scale.
inline void times_zero(const Tools &tools, seal::Ciphertext &x, double scale, std::size_t level)
{
    tools.evaluator.multiply_plain_inplace(x, encode(tools, Numbers(slot_count, 1 / scale), scale, level));
}
