#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <seal/util/blake2.h>
#include <stdexcept>
#include <string>
#include <utility>

#include "tensors.hpp"

// Whether NFC is sure to leave a text of such characters alone: Latin, Greek, Cyrillic, common
// punctuation, kana, Han and Hangul syllables, without combining marks.
inline bool is_stable(std::uint32_t point)
{
    static const std::pair<std::uint32_t, std::uint32_t> blocks[] = {
        {0x0, 0x2ff},     {0x388, 0x482},   {0x48a, 0x52f},   {0x1e00, 0x1eff}, {0x2010, 0x20bf},
        {0x3000, 0x3029}, {0x3041, 0x3096}, {0x30a0, 0x30ff}, {0x3400, 0x9fff}, {0xac00, 0xd7a3},
    };
    return std::any_of(std::begin(blocks), std::end(blocks), [&](auto block) { return block.first <= point && point <= block.second; });
}

// A string in UTF-8. It counts as the first 8 bytes of its BLAKE2b-512.
struct Text : std::string
{
    using std::string::string;

    Text(std::string text) : std::string(std::move(text))
    {}

    // Text is compared after NFC, which the standard library lacks.
    void expect_stable() const
    {
        for (std::size_t i = 0; i < size();)
        {
            const auto lead = static_cast<unsigned char>(at(i++));
            const int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
            std::uint32_t point = more ? lead & 0x3f >> more : lead;
            bool is_utf8 = lead < 0x80 || lead >= 0xc2;
            for (int k = 0; k < more && is_utf8; k++)
            {
                is_utf8 = i < size() && (at(i) & 0xc0) == 0x80;
                if (is_utf8) point = point << 6 | (at(i++) & 0x3f);
            }
            if (is_utf8 && is_stable(point)) continue;
            throw std::invalid_argument("\"" + *this + "\" is not UTF-8, or needs Unicode normalization. A JavaScript or Python client can do that");
        }
    }

    operator Number() const
    {
        expect_stable();
        unsigned char hash[64];
        blake2b(hash, sizeof hash, data(), size(), nullptr, 0);
        std::uint64_t code = 0;
        for (int i = 7; i >= 0; i--) code = code << 8 | hash[i];
        return static_cast<std::int64_t>(code);
    }
};
