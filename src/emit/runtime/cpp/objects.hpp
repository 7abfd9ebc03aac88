#pragma once

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>

#include "json.hpp"
#include "parameters.hpp"

// Returns the memory of ciphertexts and plaintexts to SEAL's pool after their last use.
template <typename... T>
void release(T &...objects)
{
    ((objects = T()), ...);
}

inline seal::Plaintext decrypt(seal::Decryptor &decryptor, const seal::Ciphertext &encrypted)
{
    seal::Plaintext plain;
    decryptor.decrypt(encrypted, plain);
    return plain;
}

// Only for what this process has computed: another's ciphertext could find out the key this way.
inline seal::Ciphertext with_budget(seal::Decryptor &decryptor, const seal::Ciphertext &encrypted, int line)
{
    if (decryptor.invariant_noise_budget(encrypted) > 0) return encrypted;
    throw std::range_error("The result of line " + std::to_string(line) + " has no noise budget left");
}

// Skips all that is no base64 digit, such as line breaks and padding.
inline std::string from_base64(const std::string &text)
{
    const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::size_t bits = 0, bit_count = 0;
    for (char c : text)
    {
        const std::size_t digit = digits.find(c == '-' ? '+' : c == '_' ? '/' : c);
        if (digit == std::string::npos) continue;
        bits = bits << 6 | digit;
        if ((bit_count += 6) >= 8) bytes += static_cast<char>(bits >> (bit_count -= 8));
    }
    return bytes;
}

// Reads a SEAL object from a file, binary or base64.
template <typename T, typename... Context>
T load_file(const std::string &path, const Context &...context)
{
    std::string bytes = read_bytes(path);
    if (bytes.rfind("\x5E\xA1", 0) != 0)
    {
        // Text in UTF-16 has zeros between its letters. SEAL's header in base64 is "XqEQ".
        bytes.erase(std::remove(bytes.begin(), bytes.end(), '\0'), bytes.end());
        bytes = from_base64(bytes.erase(0, bytes.find("XqEQ")));
    }
    try
    {
        std::istringstream stream(bytes);
        T object;
        object.load(context..., stream);
        return object;
    }
    catch (const std::exception &error)
    {
        throw std::runtime_error(path + ": " + error.what());
    }
}
