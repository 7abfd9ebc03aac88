#pragma once

#include <ostream>

#include "outputs.hpp"

template <typename Outputs>
void print_outputs(std::ostream &out, const Outputs &outputs)
{
    out << to_json(outputs) << '\n';
}
