// Where the numbers of an array lie in the slots of a plaintext.

#pragma once

#include <vector>

#include "json.hpp"
#include "parameters.hpp"
#include "tensors.hpp"

// One value in every slot.
inline Numbers fill(const Number &value)
{
    return Numbers(slot_count, value);
}

// The values and then zeros, starting again every `period` slots.
inline Numbers repeat(Numbers values, std::size_t period)
{
    values.resize(slot_count);
    for (std::size_t slot = period; slot < slot_count; slot++) values[slot] = values[slot - period];
    return values;
}

// A placement is a list of blocks. A block has its first slot and the index of the number there, and
// then for each of its axes a count, a stride in the slots and a stride in the numbers.
template <typename Visit>
void for_each_place(const Json &placement, Visit visit)
{
    for (const Json &item : placement.items)
    {
        const Shape block = item.sizes();
        Shape columns[3];
        for (std::size_t i = 2; i < block.size(); i++) columns[(i - 2) % 3].push_back(block[i]);
        const Shape places = strided_indices(columns[0], columns[1], block[0]);
        const Shape indices = strided_indices(columns[0], columns[2], block[1]);
        for (std::size_t i = 0; i < places.size(); i++) visit(places[i], indices[i]);
    }
}

inline Numbers laid_out(const Tensor &x, const Json &placement)
{
    Numbers slots(slot_count);
    for_each_place(placement, [&](std::size_t slot, std::size_t index) { slots[slot] = x.values[index]; });
    return slots;
}

// The array that lies in the first slots.
inline Tensor shaped(Numbers slots, const Json &how)
{
    slots.resize(size_of(how["shape"].sizes()));
    return {how["shape"].sizes(), slots};
}

// The array that lies in the slots of several plaintexts, each with its placement.
inline Tensor gathered(const std::vector<Numbers> &parts, const Json &how)
{
    Tensor x{how["shape"].sizes(), Numbers(size_of(how["shape"].sizes()))};
    for (std::size_t part = 0; part < parts.size(); part++)
    {
        for_each_place(how["placements"][part], [&](std::size_t slot, std::size_t index) { x.values[index] = parts[part][slot]; });
    }
    return x;
}

// A plaintext in a table has written numbers, or those of one of the arrays in `sources`.
inline Numbers slots_of(const Json &content, const std::vector<Tensor> &sources)
{
    const Numbers once = content.has("source") ? laid_out(sources[content["source"].size()], content["placement"]) : content["values"].numbers();
    return content.has("period") ? repeat(once, content["period"].size()) : once;
}
