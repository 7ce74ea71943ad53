// A clerk, a batch or a ticket looks like a name, and yet describes the record and not its thing.
// Taken for a name, it would tell every two records of one thing apart. Likely matches show it:
// they are no more alike in such a field than any two records are. The variants of a product are,
// since their model numbers are near each other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// The values must have their terms. The `decisive` columns are keys, or must agree.
std::vector<std::uint32_t> incidental_fields(const Schema& schema, const Values& values,
                                             std::span<const std::uint32_t> decisive);

}  // namespace sameish::matching::records
