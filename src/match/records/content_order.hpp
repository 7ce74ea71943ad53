#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "match/records/schema.hpp"

namespace sameish::matching::records {

/// The records by their `sources`, and then by a hash of their cells, ids and row numbers aside.
/// All work is done in this order, so the order of the input changes nothing, and any stretch of a
/// source is a random sample of it.
std::vector<std::uint32_t> content_order(const Records& records,
                                         std::span<const std::uint32_t> sources,
                                         std::span<const ColumnFormat> columns);

}  // namespace sameish::matching::records
