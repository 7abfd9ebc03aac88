// What a client and a server agree on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
#include <seal/seal.h>

// `count` objects of one form. A table of keys holds ciphertexts of that form.
struct SealPart
{
    std::string name, kind;
    std::size_t count, degree, primes, polynomials;
    bool ntt;
    double scale;
    std::vector<std::size_t> places; // Those in the table that hold a key.
};

// The body of a request or of an answer.
struct Body
{
    std::size_t most_bytes;
    std::vector<SealPart> parts;
};

// One trip to the server. It holds `kept` until the next.
struct Trip
{
    Body request, response;
    std::vector<SealPart> kept;
};

// The most that a server holds: keys in memory, keys in its folder, and what is kept.
struct Limits
{
    std::size_t loaded_keys, stored_keys, kept_states;
};

struct Wire
{
    // It ends in a digest of the program, so halves of different programs refuse each other.
    std::string path;
    std::string media_type;
    Body keys;
    std::vector<Trip> stages;
    // The names of the replaceable public values that both sides read.
    std::vector<std::string> shared;
    Limits limits;
};

// A status other than 200, and the reason for it.
struct Refusal : std::runtime_error
{
    Refusal(int code, const std::string &reason) : std::runtime_error(reason), status(code)
    {}

    int status;
};

inline std::string hex_digits(std::uint64_t word)
{
    std::ostringstream text;
    text << std::hex << std::setfill('0') << std::setw(16) << word;
    return text.str();
}

// 32 random hex digits.
inline std::string random_id()
{
    return hex_digits(seal::random_uint64()) + hex_digits(seal::random_uint64());
}

inline bool is_id(const std::string &text)
{
    return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// A variable of the environment. An empty one counts as not set.
inline std::string setting(const char *name, const std::string &otherwise = "")
{
    const char *value = std::getenv(name);
    return value && *value ? value : otherwise;
}

inline double seconds_in(const char *name, const std::string &otherwise)
{
    const std::string text = setting(name, otherwise);
    char *end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    if (*end != 0 || !(seconds > 0 && seconds < 1e9))
    {
        throw std::invalid_argument(name + std::string(" must be a number of seconds"));
    }
    return seconds;
}

// The 64-bit FNV-1a of the shared public values. It shows a mistake, and does not stop a cheat.
inline std::string fingerprint_of(const std::string &shared_values)
{
    std::uint64_t state = 0xCBF29CE484222325;
    for (const char byte : shared_values)
    {
        state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    }
    return shared_values.empty() ? "" : hex_digits(state);
}
