// A message is uncompressed objects of SEAL 4.1, one after another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <seal/seal.h>

#include "wire.hpp"

// Compares every header and every count with the program's, and changes each header's version.
// SEAL 4.1 allocates what a count asks for and inflates whatever is compressed, also deep inside an
// object. Later versions have the same layout, yet most refuse any header but their own.
class ObjectWalker
{
public:
    ObjectWalker(std::string_view message, char minor, char new_minor)
        : data_(message), minor_(minor), new_minor_(new_minor)
    {}

    std::string take(const SealPart &part)
    {
        const std::size_t start = at_;
        name_ = part.name;
        if (part.kind == "ciphertext")
        {
            ciphertext(part);
        }
        else
        {
            keys(part);
        }
        return data_.substr(start, at_ - start);
    }

    bool is_at_end() const
    {
        return at_ == data_.size();
    }

private:
    void ciphertext(const SealPart &part)
    {
        inside([&] {
            skip(32); // SEAL checks the id of the parameters.
            const bool has_ntt = read<std::uint8_t>() == part.ntt;
            expect(read<std::uint64_t>() == part.polynomials, "has a wrong number of polynomials");
            expect(
                has_ntt && read<std::uint64_t>() == part.degree &&
                    read<std::uint64_t>() == part.primes &&
                    std::abs(read<double>() / part.scale - 1) < 1e-9,
                "has another level, scale or form than the program's");
            skip(8);
            bool is_seeded = false;
            inside([&] {
                const auto words = read<std::uint64_t>();
                const std::size_t polynomial = part.degree * part.primes;
                is_seeded = part.polynomials == 2 && words == polynomial;
                expect(is_seeded || words == part.polynomials * polynomial, "has a wrong size");
                skip(8 * words);
            });
            if (is_seeded)
            {
                inside([&] { skip(1 + 64); }); // The kind of generator, and its seed.
            }
        });
    }

    void keys(const SealPart &part)
    {
        inside([&] {
            skip(32);
            const std::size_t length = part.kind == "galoisKeys" ? part.degree : 1;
            expect(read<std::uint64_t>() == length, "has other keys than the program's");
            for (std::size_t place = 0; place < length; place++)
            {
                const bool has_key = std::count(part.places.begin(), part.places.end(), place) > 0;
                const std::size_t pieces = has_key ? part.primes - 1 : 0;
                expect(read<std::uint64_t>() == pieces, "has other keys than the program's");
                for (std::size_t piece = 0; piece < pieces; piece++)
                {
                    ciphertext(part);
                }
            }
        });
    }

    template <typename Walk>
    void inside(Walk walk_content)
    {
        const std::size_t start = skip(8);
        const std::string mark = {'\x5E', '\xA1', 0x10, 4, minor_, 0, 0, 0};
        expect(
            data_.compare(start, 8, mark) == 0,
            "is not in the uncompressed form of SEAL 4." + std::to_string(minor_));
        data_[start + 4] = new_minor_;
        const auto size = read<std::uint64_t>();
        walk_content();
        expect(size == at_ - start, "has a wrong size");
    }

    // In the machine's own order of bytes, as SEAL reads.
    template <typename T>
    T read()
    {
        T value;
        std::memcpy(&value, data_.data() + skip(sizeof value), sizeof value);
        return value;
    }

    // Gives the offset of the bytes that it passes.
    std::size_t skip(std::size_t count)
    {
        if (count > data_.size() - at_)
        {
            throw std::invalid_argument("The message ends too soon");
        }
        return std::exchange(at_, at_ + count);
    }

    void expect(bool holds, std::string_view otherwise) const
    {
        if (!holds)
        {
            throw std::invalid_argument(name_ + " " + std::string(otherwise));
        }
    }

    std::string data_, name_;
    char minor_, new_minor_;
    std::size_t at_ = 0;
};

// Cuts a message of SEAL 4.minor into its objects, each checked and marked as 4.new_minor.
inline std::vector<std::string> recast_objects(
    const std::vector<SealPart> &parts, std::string_view message, char minor, char new_minor)
{
    ObjectWalker walker(message, minor, new_minor);
    std::vector<std::string> objects;
    for (const SealPart &part : parts)
    {
        for (std::size_t i = 0; i < part.count; i++)
        {
            objects.push_back(walker.take(part));
        }
    }
    if (!walker.is_at_end())
    {
        throw std::invalid_argument("The message holds more than the program's objects");
    }
    return objects;
}

inline std::string joined(const std::vector<std::string> &objects)
{
    std::string message;
    for (const std::string &object : objects)
    {
        message += object;
    }
    return message;
}

inline std::string to_wire(const std::vector<SealPart> &parts, std::string_view saved_objects)
{
    return joined(recast_objects(parts, saved_objects, SEAL_VERSION_MINOR, 1));
}

inline std::vector<std::string> from_wire(
    const std::vector<SealPart> &parts, std::string_view message)
{
    return recast_objects(parts, message, 1, SEAL_VERSION_MINOR);
}

template <typename T>
std::string saved_object(const T &object)
{
    std::ostringstream stream;
    object.save(stream, seal::compr_mode_type::none);
    return stream.str();
}

template <typename T>
void load_object(T &object, const seal::SEALContext &context, const std::string &bytes)
{
    object.load(context, reinterpret_cast<const seal::seal_byte *>(bytes.data()), bytes.size());
}

inline std::string pack_ciphertexts(
    const std::vector<SealPart> &parts, const std::vector<seal::Ciphertext> &ciphertexts)
{
    std::string saved_objects;
    for (const seal::Ciphertext &ciphertext : ciphertexts)
    {
        saved_objects += saved_object(ciphertext);
    }
    return to_wire(parts, saved_objects);
}

inline std::vector<seal::Ciphertext> unpack_ciphertexts(
    const seal::SEALContext &context, const std::vector<SealPart> &parts, std::string_view message)
{
    const std::vector<std::string> objects = from_wire(parts, message);
    std::vector<seal::Ciphertext> ciphertexts(objects.size());
    std::size_t next = 0;
    for (const SealPart &part : parts)
    {
        for (std::size_t i = 0; i < part.count; i++, next++)
        {
            load_object(ciphertexts[next], context, objects[next]);
            // Scales that were computed elsewhere can differ in their last bits.
            ciphertexts[next].scale() = part.scale;
        }
    }
    return ciphertexts;
}
