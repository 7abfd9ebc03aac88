// A stand-in, so that the other files can be checked. Each program has its own in this place.

#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
#include <seal/seal.h>

inline const std::size_t poly_modulus_degree = 8192;

inline const std::size_t slot_count = poly_modulus_degree;

inline const std::vector<seal::Modulus> coeff_modulus;

inline const std::size_t top_level = 0;

inline const std::int64_t plain_modulus = 2;

struct EitherEncoder : seal::BatchEncoder, seal::CKKSEncoder
{
    using seal::BatchEncoder::decode, seal::BatchEncoder::encode;
    using seal::CKKSEncoder::decode, seal::CKKSEncoder::encode;
};

struct Tools
{
    seal::SEALContext context;
    EitherEncoder encoder;
    seal::Evaluator evaluator;
};
