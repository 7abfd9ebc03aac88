// Runs of calls that one function over a table can make. Include integers.hpp or reals.hpp first.

#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "json.hpp"
#include "parameters.hpp"
#include "slots.hpp"

// For public values: a later call with the same ones does not encode them again. It keeps no more
// past 512 MiB.
inline seal::Plaintext encode_once(const Tools &tools, const Numbers &values, double scale = 1, std::size_t level = 0)
{
    static std::unordered_map<std::string, seal::Plaintext> known;
    static std::size_t bytes = 0;
    static std::mutex mutex;
    std::string key;
    const auto append = [&](auto x) { key.append(reinterpret_cast<const char *>(&x), sizeof x); };
    append(scale);
    append(level);
    for (const Number &x : values)
    {
        append(x.whole);
        append(x.value.real());
    }
    const std::lock_guard<std::mutex> lock(mutex);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    const seal::Plaintext plain = encode(tools, values, scale, level);
    if (bytes < std::size_t{1} << 29)
    {
        bytes += key.size() + 8 * plain.coeff_count();
        known.emplace(key, plain);
    }
    return plain;
}

// The product with public values, which may all be zero.
inline seal::Ciphertext times_weights(const Tools &tools, seal::Ciphertext x, const Numbers &values, double scale = 1, std::size_t level = 0)
{
    const auto plain = encode_once(tools, values, scale, level);
    if (plain.is_zero()) times_zero(tools, x, scale, level);
    else tools.evaluator.multiply_plain_inplace(x, plain);
    return x;
}

// A sum starts as an empty ciphertext.
inline void add_to(const Tools &tools, seal::Ciphertext &sum, const seal::Ciphertext &term)
{
    if (sum.size() == 0) sum = term;
    else tools.evaluator.add_inplace(sum, term);
}

using Operands = std::vector<std::reference_wrapper<const seal::Ciphertext>>;

// The sum of each ciphertext times its weight.
inline seal::Ciphertext weighted_sum(const Tools &tools, const Operands &operands, const Json &weights, const std::vector<Tensor> &sources = {})
{
    seal::Ciphertext sum;
    for (std::size_t i = 0; i < operands.size(); i++)
    {
        const Json &weight = weights[i];
        const Numbers values = slots_of(weight, sources);
        add_to(tools, sum, times_weights(tools, operands[i], values, weight["scale"].real(), weight["level"].size()));
    }
    return sum;
}

// Adds a rotation of the total to the total, once for each step. This is how slots are summed.
inline seal::Ciphertext rotate_and_add(const Tools &tools, const seal::GaloisKeys &keys, seal::Ciphertext sum, const Numbers &steps)
{
    for (const Number &step : steps)
    {
        seal::Ciphertext rotated = sum;
        rotate_by(tools, keys, rotated, static_cast<int>(step.whole));
        add_to(tools, sum, rotated);
    }
    return sum;
}

// A clear matrix times an encrypted vector, by Halevi and Shoup's diagonals. A baby step is what to
// rotate, and how far. An entry of "diagonals" is a plaintext that holds one diagonal, or several side
// by side. It meets the vector or one of its rotations, and giant steps bring the products into place.
inline seal::Ciphertext multiply_matrix(const Tools &tools, const seal::GaloisKeys &keys, const Operands &vectors, const Json &matrix, const std::vector<Tensor> &sources = {})
{
    std::vector<seal::Ciphertext> babies(vectors.begin(), vectors.end());
    for (const Json &step : matrix["babySteps"].items)
    {
        babies.push_back(seal::Ciphertext(babies[step.sizes()[0]]));
        rotate_by(tools, keys, babies.back(), step[1].integer());
    }
    seal::Ciphertext total;
    for (const Json &groups : matrix["runs"].items)
    {
        seal::Ciphertext sum;
        for (const Json &group : groups.items)
        {
            Operands operands;
            for (const Json &diagonal : group["diagonals"].items) operands.emplace_back(babies[diagonal["baby"].size()]);
            if (!operands.empty())
            {
                seal::Ciphertext products = weighted_sum(tools, operands, group["diagonals"], sources);
                // A rotation costs less on a lower level.
                for (int i = 0; i < matrix["switches"].integer(); i++) tools.evaluator.mod_switch_to_next_inplace(products);
                add_to(tools, sum, products);
            }
            if (group["giantStep"].integer() != 0) rotate_by(tools, keys, sum, group["giantStep"].integer());
        }
        add_to(tools, total, sum);
    }
    return total;
}
