// Coding under BFV and BGV.

#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "parameters.hpp"
#include "tensors.hpp"

inline std::uint64_t residue(const Number &number)
{
    return static_cast<std::uint64_t>((number.whole % plain_modulus + plain_modulus) % plain_modulus);
}

// The values go in the first slots, and zeros in the rest. Only CKKS has a scale and a level.
inline seal::Plaintext encode(const Tools &tools, const Numbers &values, double = 1, std::size_t = 0)
{
    std::vector<std::uint64_t> residues(values.size());
    std::transform(values.begin(), values.end(), residues.begin(), residue);
    seal::Plaintext plain;
    tools.encoder.encode(residues, plain);
    return plain;
}

// As residues from 0.
inline Numbers decode(const Tools &tools, const seal::Plaintext &plain)
{
    std::vector<std::uint64_t> slots;
    tools.encoder.decode(plain, slots);
    return Numbers(slots.begin(), slots.end());
}

// Lowest power first.
inline seal::Plaintext encode_polynomial(const Tools &, const Numbers &coefficients)
{
    seal::Plaintext plain(coefficients.size());
    std::transform(coefficients.begin(), coefficients.end(), plain.data(), residue);
    return plain;
}

inline Numbers decode_polynomial(const seal::Plaintext &plain)
{
    Numbers coefficients(plain.data(), plain.data() + plain.coeff_count());
    coefficients.resize(slot_count);
    return coefficients;
}

// Reads the upper half of the residues as negative numbers.
inline Numbers as_signed(Numbers values)
{
    for (Number &x : values) x = x.whole > plain_modulus / 2 ? x.whole - plain_modulus : x.whole;
    return values;
}

// A fresh random residue for each 1 of the mask.
inline Numbers random_where(Numbers mask)
{
    seal::RandomToStandardAdapter engine(seal::UniformRandomGeneratorFactory::DefaultFactory()->create());
    std::uniform_int_distribution<std::int64_t> residues(0, plain_modulus - 1);
    for (Number &flag : mask) flag = flag.whole * residues(engine);
    return mask;
}

inline void rotate_by(const Tools &tools, const seal::GaloisKeys &keys, seal::Ciphertext &x, int step)
{
    tools.evaluator.rotate_rows_inplace(x, step, keys);
}

// SEAL refuses a product with zero as transparent. This multiplies by the plain modulus.
inline void times_zero(const Tools &tools, seal::Ciphertext &x, double, std::size_t)
{
    // A modulus that allows batching is odd.
    seal::Ciphertext half;
    tools.evaluator.multiply_plain(x, encode(tools, Numbers(slot_count, plain_modulus / 2)), half);
    tools.evaluator.add_inplace(x, half);
    tools.evaluator.add_inplace(x, half);
}
