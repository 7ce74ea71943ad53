#pragma once

#include <cstddef>
#include <string_view>

namespace sameish::text {

/// The fewest letters to insert, delete, replace or swap with a neighbour to turn one UTF-8 text
/// into the other (optimal string alignment). If both differ over a stretch of more than 64
/// letters, it is the length of the longer stretch, which is an upper bound.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// The same, for texts that are known to be ASCII.
std::size_t ascii_edit_distance(std::string_view a, std::string_view b);

}  // namespace sameish::text
