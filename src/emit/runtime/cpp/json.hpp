// Tables and files of inputs are JSON. A single file must build with SEAL alone, so it is read here.

#pragma once

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tensors.hpp"

// A string of digits counts as a number, and so does an object of "re" and "im".
struct Json
{
    enum { other, numeric, list, object } kind = other;
    Number number;
    std::string text;
    bool is_quoted = false;
    std::vector<Json> items;
    std::vector<std::string> names;

    bool has(const std::string &name) const
    {
        return std::find(names.begin(), names.end(), name) != names.end();
    }

    const Json &operator[](const std::string &name) const
    {
        static const Json absent;
        const auto found = std::find(names.rbegin(), names.rend(), name);
        return found == names.rend() ? absent : items.rbegin()[found - names.rbegin()];
    }

    const Json &operator[](std::size_t index) const { return items.at(index); }
    int integer() const { return static_cast<int>(number.whole); }
    std::size_t size() const { return static_cast<std::size_t>(number.whole); }
    double real() const { return number.value.real(); }

    Numbers numbers() const
    {
        Numbers all;
        for (const Json &item : items) all.push_back(item.number);
        return all;
    }

    Shape sizes() const
    {
        Shape all;
        for (const Json &item : items) all.push_back(item.size());
        return all;
    }
};

inline void append_utf8(std::string &text, unsigned long point)
{
    const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    text += static_cast<char>((more ? 0xff80 >> more : 0) | point >> 6 * more);
    for (int i = more - 1; i >= 0; i--) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
}

// What follows an opening quote.
inline std::string json_string(std::istream &in)
{
    const auto unit = [&] {
        std::string digits(4, ' ');
        in.read(digits.data(), 4);
        return std::stoul(digits, nullptr, 16);
    };
    const std::string letters = "\"\\/bfnrt", meant = "\"\\/\b\f\n\r\t";
    std::string text;
    for (int c = in.get(); c != '"'; c = in.get())
    {
        if (c != '\\') text += static_cast<char>(c);
        else if (in.peek() != 'u') text += meant.at(letters.find(static_cast<char>(in.get())));
        else
        {
            in.ignore(1);
            unsigned long point = unit();
            const bool is_first_of_pair = point >= 0xd800 && point < 0xdc00;
            if (is_first_of_pair)
            {
                in.ignore(2);
                point = 0x10000 + (point - 0xd800) * 0x400 + (unit() - 0xdc00);
            }
            append_utf8(text, point);
        }
    }
    return text;
}

inline Json json_scalar(const std::string &text, bool is_quoted)
{
    Json json;
    json.text = text;
    json.is_quoted = is_quoted;
    std::int64_t whole = 0;
    double real = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (problem == std::errc() && end == text.data() + text.size()) json.number = whole;
    else
    {
        std::istringstream digits(text);
        digits.imbue(std::locale::classic());
        if (is_quoted || !(digits >> real) || !digits.eof()) return json;
        json.number = real;
    }
    json.kind = Json::numeric;
    return json;
}

inline Json json_value(std::istream &in, int depth)
{
    const auto expect = [&](char wanted) {
        if ((in >> std::ws).get() != wanted) throw std::invalid_argument("no JSON");
    };
    const int first = (in >> std::ws).get();
    if (first == '"') return json_scalar(json_string(in), true);
    if (first != '[' && first != '{')
    {
        std::string word(1, static_cast<char>(first));
        while (std::string(",]} \t\r\n").find(static_cast<char>(in.peek())) == std::string::npos)
        {
            word += static_cast<char>(in.get());
        }
        return json_scalar(word, false);
    }
    Json json;
    json.kind = first == '[' ? Json::list : Json::object;
    while ((in >> std::ws).peek() != (first == '[' ? ']' : '}'))
    {
        if (!json.items.empty()) expect(',');
        if (first == '{')
        {
            expect('"');
            json.names.push_back(json_string(in));
            expect(':');
        }
        if (depth > 32) throw std::invalid_argument("no JSON");
        json.items.push_back(json_value(in, depth + 1));
    }
    in.get();
    if (depth > 0 && json["re"].kind == Json::numeric && json["im"].kind == Json::numeric)
    {
        json.kind = Json::numeric;
        json.number = std::complex<double>(json["re"].real(), json["im"].real());
    }
    return json;
}

inline Json parse_json(const std::string &text)
{
    // A byte order mark is skipped, and reading past the end is an error.
    std::istringstream in(text.substr(text.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0) + " ");
    in.exceptions(std::ios::eofbit | std::ios::failbit);
    Json json = json_value(in, 0);
    in.exceptions(std::ios::goodbit);
    if (!(in >> std::ws).eof()) throw std::invalid_argument("no JSON");
    return json;
}

inline std::string read_bytes(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error(path + " cannot be opened");
    return {std::istreambuf_iterator<char>(file), {}};
}

inline Json read_json(const std::string &path)
{
    const std::string text = read_bytes(path);
    Json json;
    try
    {
        json = parse_json(text);
    }
    catch (const std::exception &)
    {
        throw std::invalid_argument(path + " is not JSON");
    }
    if (json.kind == Json::object) return json;
    throw std::invalid_argument(path + " must hold a JSON object, with a member for each variable");
}

inline std::string number_text(const Number &number, int digits = 17)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::setprecision(digits) << number.value.real();
    return number.is_exact ? std::to_string(number.whole) : text.str();
}

// `kind` is integer, real or complex.
inline Tensor tensor(Tensor x, const std::string &kind)
{
    for (Number &number : x.values)
    {
        if (kind != "integer") number = number.value;
        else if (!number.is_exact) number = static_cast<std::int64_t>(number.value.real());
    }
    return x;
}

inline Tensor tensor(const Json &table, const std::string &kind)
{
    for (const Json &item : table["values"].items)
    {
        if (item.kind != Json::numeric) throw std::overflow_error(item.text + " has more than 63 bits");
    }
    return tensor(Tensor{table["shape"].sizes(), table["values"].numbers()}, kind);
}
