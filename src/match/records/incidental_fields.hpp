// A clerk, a batch or a ticket looks like a name, and yet describes the record and not its thing.
// Taken for a name, it would tell every two records of one thing apart. Likely matches show it:
// they are no more alike in such a field than any two records are. The variants of a product are,
// since their model numbers are near each other.
#pragma once

#include <cstdint>
#include <vector>

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// The values must have their terms.
std::vector<std::uint32_t> incidental_fields(const Schema& schema, const Values& values);

}  // namespace sameish::matching::records
