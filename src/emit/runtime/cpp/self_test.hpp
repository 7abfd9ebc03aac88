#pragma once

#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "json.hpp"
#include "outputs.hpp"

// Whether the program was given the argument --test.
inline bool &is_test()
{
    static bool flag = false;
    return flag;
}

inline void collect_leaves(const Json &json, std::vector<const Json *> &leaves)
{
    if (json.kind != Json::list) return leaves.push_back(&json);
    for (const Json &item : json.items) collect_leaves(item, leaves);
}

// "errors" says how far each value may be off. Integers may not be.
inline void compare_output(const std::string &name, const Json &output, const Json &expected)
{
    std::vector<const Json *> made;
    collect_leaves(output, made);
    if (made.size() != expected["values"].items.size()) throw std::runtime_error(name + " has another length");
    for (std::size_t i = 0; i < made.size(); i++)
    {
        const Json &value = expected["values"][i];
        const double distance = std::abs(made[i]->number.value - value.number.value);
        if (expected.has("errors") ? distance <= expected["errors"][i].real() : made[i]->text == value.text) continue;
        throw std::runtime_error("Value " + std::to_string(i) + " of " + name + " is " + made[i]->text + ", and should be " + value.text);
    }
}

// With the argument --test, it also compares them with example-outputs.json.
template <typename Outputs>
void print_outputs(std::ostream &out, const Outputs &outputs)
{
    out << to_json(outputs) << '\n';
    if (!is_test()) return;
    const Json made = parse_json(to_json(outputs)), expected = read_json("example-outputs.json");
    if (expected.names.empty()) throw std::runtime_error("No output of this program is known beforehand");
    for (const std::string &name : expected.names) compare_output(name, made[name], expected[name]);
    std::cerr << "The outputs agree with plain arithmetic.\n";
}
