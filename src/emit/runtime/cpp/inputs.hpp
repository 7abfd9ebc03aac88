// Nothing can see a value once it is encrypted, so this is the place to refuse a wrong one.
// A struct of inputs or outputs lists its fields in each_field. In a shape, 0 is any number of rows.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "json.hpp"
#include "tensors.hpp"

using Names = std::vector<std::string>;

template <typename T>
Numbers numbers_in(const T &field)
{
    if constexpr (std::is_convertible_v<T, Number>) return {Number(field)};
    else return Numbers(field.begin(), field.end());
}

template <typename T>
void store(T &field, const Tensor &x)
{
    if constexpr (std::is_same_v<T, std::int64_t>) field = tensor(x, "integer").values[0].whole;
    else if constexpr (std::is_same_v<T, double>) field = x.values[0].value.real();
    else if constexpr (std::is_same_v<T, std::complex<double>>) field = x.values[0].value;
    else
    {
        field.resize(x.values.size());
        for (std::size_t i = 0; i < field.size(); i++) store(field[i], Tensor{{}, {x.values[i]}});
    }
}

// Takes the numbers of lists in lists, by rows.
template <typename T>
void store(T &field, const Json &json)
{
    if constexpr (std::is_base_of_v<std::string, T>) field = json.text;
    else if constexpr (std::is_convertible_v<T, Number>) store(field, Tensor{{}, {json.number}});
    else if (json.kind != Json::list) store(field.emplace_back(), json);
    else
    {
        for (const Json &item : json.items) store(field, item);
    }
}

inline void check_form(const std::string &path, const Json &json, const Shape &shape, const std::string &kind)
{
    if (shape.empty() && kind == "text")
    {
        if (json.is_quoted) return;
        throw std::invalid_argument(path + " must be a string");
    }
    if (shape.empty())
    {
        const double real = json.real();
        const bool is_whole = json.number.is_exact || (std::trunc(real) == real && std::abs(real) < 0x1p53);
        const bool fits = (kind == "complex" || json.number.value.imag() == 0) && (kind != "integer" || is_whole);
        if (json.kind == Json::numeric && fits) return;
        throw std::invalid_argument(path + (kind == "integer" ? " must be an integer of up to 63 bits" : " must be a number"));
    }
    if (json.kind != Json::list || json.items.empty() || (shape[0] > 0 && json.items.size() != shape[0]))
    {
        throw std::invalid_argument(path + " must be a list of length " + (shape[0] > 0 ? std::to_string(shape[0]) : "1 or more"));
    }
    for (std::size_t i = 0; i < json.items.size(); i++)
    {
        check_form(path + "[" + std::to_string(i) + "]", json[i], Shape(shape.begin() + 1, shape.end()), kind);
    }
}

template <typename T>
Tensor checked(const Json &rules, const T &inputs, const std::string &name, std::size_t rows = 0)
{
    const Json &rule = rules[name];
    Tensor x{rule["shape"].sizes(), {}};
    if (rows > 0) x.shape[0] = rows;
    T::each_field(inputs, [&](const std::string &own, const auto &field, const Shape &) {
        if (own == name) x.values = numbers_in(field);
    });
    if (x.values.size() != size_of(x.shape))
    {
        throw std::invalid_argument(name + " must have " + std::to_string(size_of(x.shape)) + " values");
    }
    for (std::size_t i = 0; i < x.values.size(); i++)
    {
        // A list of ends is repeated over the values.
        const auto end = [&](const Json &ends) -> const Json & { return ends.items.empty() ? ends : ends[i % ends.items.size()]; };
        const Json &low = end(rule["low"]), &high = end(rule["high"]);
        const auto fits = [&](double part) { return part >= low.real() && part <= high.real(); };
        const Number &number = x.values[i];
        // Text has no ends, and one of more than 63 bits is no number. Every integer here is within those.
        const bool is_in_range = number.is_exact
            ? (low.kind != Json::numeric || number.whole >= low.number.whole) && (high.kind != Json::numeric || number.whole <= high.number.whole)
            : fits(number.value.real()) && (rule["kind"].text != "complex" || fits(number.value.imag()));
        if (is_in_range) continue;
        const std::string path = x.shape.empty() ? name : name + "[" + std::to_string(i) + "]";
        throw std::out_of_range(path + " must be from " + low.text + " to " + high.text + rule["note"].text);
    }
    return x;
}

// The struct with what a JSON object has for its fields. If `is_whole`, it must have them all.
template <typename T>
T record_of(const Json &json, T record = {}, bool is_whole = true)
{
    T::each_field(record, [&](const std::string &name, auto &field, const Shape &shape) {
        if (!is_whole && !json.has(name)) return;
        using Field = std::decay_t<decltype(field)>;
        const auto holds = [](auto one) {
            return std::is_same_v<Field, decltype(one)> || std::is_same_v<Field, std::vector<decltype(one)>>;
        };
        check_form(name, json[name], shape, holds(std::int64_t{}) ? "integer" : holds(0.0) ? "real" : holds(std::complex<double>{}) ? "complex" : "text");
        field = {};
        store(field, json[name]);
    });
    return record;
}

template <typename T>
std::size_t row_count(const Json &rules, const T &inputs)
{
    std::size_t count = 0;
    T::each_field(inputs, [&](const std::string &name, const auto &field, const Shape &shape) {
        if (count == 0 && rules[name].has("rows")) count = std::max<std::size_t>(1, numbers_in(field).size() / size_of(shape, 1));
    });
    return count;
}

// Cuts the rows into batches of the program's own size. The first row fills the last batch up.
template <typename T>
std::vector<T> batches_of(const Json &rules, const T &inputs)
{
    const std::size_t count = row_count(rules, inputs);
    T rest = inputs;
    T::each_field(rest, [&](const std::string &name, auto &field, const Shape &) {
        if (rules[name].has("rows")) field = std::decay_t<decltype(field)>();
    });
    std::vector<T> batches;
    for (const std::string &name : rules.names)
    {
        if (!rules[name].has("rows")) continue;
        const std::size_t width = size_of(checked(rules, inputs, name, count).shape, 1), size = rules[name]["shape"].sizes()[0];
        batches.resize((count + size - 1) / size, rest);
        T::each_field(inputs, [&](const std::string &own, const auto &all, const Shape &) {
            using Field = std::decay_t<decltype(all)>;
            for (std::size_t i = 0; own == name && i < batches.size() * size * width; i++)
            {
                T::each_field(batches[i / width / size], [&](const std::string &other, auto &part, const Shape &) {
                    if constexpr (std::is_same_v<Field &, decltype(part)> && !std::is_convertible_v<Field, Number>)
                    {
                        if (other == name) part.push_back(all[i < all.size() ? i : i % width]);
                    }
                });
            }
        });
    }
    return batches;
}

// The outputs for all rows, from those for each batch.
template <typename T, typename Outputs>
Outputs join_rows(const Json &rules, const T &inputs, const std::vector<Outputs> &answers, const Names &names)
{
    const auto each_of = [](auto &outputs, const std::string &name, auto visit) {
        Outputs::each_field(outputs, [&](const std::string &own, auto &field, const Shape &shape) {
            using Field = std::decay_t<decltype(field)>;
            constexpr bool is_numbers = std::is_same_v<Field, std::vector<std::int64_t>> || std::is_same_v<Field, std::vector<double>> || std::is_same_v<Field, std::vector<std::complex<double>>>;
            if constexpr (is_numbers)
            {
                if (own == name) visit(field, shape);
            }
        });
    };
    Outputs outputs = answers[0];
    for (const std::string &name : names)
    {
        Tensor all;
        for (const Outputs &answer : answers)
        {
            each_of(answer, name, [&](const auto &field, const Shape &) { all.values.insert(all.values.end(), field.begin(), field.end()); });
        }
        each_of(outputs, name, [&](auto &field, const Shape &shape) {
            all.values.resize(row_count(rules, inputs) * size_of(shape, 1));
            store(field, all);
        });
    }
    return outputs;
}

// A misspelt name is an error, since the program would go on with another value.
inline Json read_inputs(const std::string &path, const Json &rules, const Names &ignored)
{
    const Json inputs = read_json(path);
    for (const std::string &name : inputs.names)
    {
        if (rules.has(name) || std::find(ignored.begin(), ignored.end(), name) != ignored.end()) continue;
        throw std::invalid_argument(path + " has " + name + ", which this code cannot take");
    }
    return inputs;
}

inline std::string path_in(const char *variable, const std::string &otherwise = "")
{
    const char *path = std::getenv(variable);
    return path && *path ? path : otherwise;
}

template <typename T>
T read_secret_file(const Json &rules, const Names &ignored, const std::string &sample = "")
{
    const std::string path = path_in("INPUTS", sample);
    if (path.empty()) throw std::invalid_argument("Set INPUTS to the path of a JSON object with the secret inputs");
    return record_of<T>(read_inputs(path, rules, ignored));
}

template <typename T>
T read_secret_inputs(const Json &rules, const Names &ignored, const T &sample)
{
    return path_in("INPUTS").empty() ? sample : read_secret_file<T>(rules, ignored);
}

template <typename T>
T read_public_inputs(const Json &rules, const Names &ignored, const T &own)
{
    const std::string path = path_in("PUBLIC_INPUTS");
    const T inputs = path.empty() ? own : record_of<T>(read_inputs(path, rules, ignored), own, false);
    for (const std::string &name : rules.names) checked(rules, inputs, name);
    return inputs;
}

// The project's files are looked for in the current folder.
inline std::string project_path(const std::string &path)
{
    return path;
}

// The same in every language: integers in decimal, and reals as their 64 bits.
template <typename T>
std::string canonical_text(const Json &rules, const T &inputs, const Names &names)
{
    const auto bits = [](double x) {
        std::uint64_t word = 0;
        if (x != 0) std::memcpy(&word, &x, sizeof word);
        std::ostringstream text;
        text << std::hex << word;
        return text.str();
    };
    std::string text;
    for (const std::string &name : names)
    {
        std::string values;
        for (const Number &x : checked(rules, inputs, name).values)
        {
            values += (values.empty() ? "" : ",") + (x.is_exact ? std::to_string(x.whole) : bits(x.value.real()));
            if (rules[name]["kind"].text == "complex") values += " " + bits(x.value.imag());
        }
        text += (text.empty() ? "" : ";") + values;
    }
    return text;
}
