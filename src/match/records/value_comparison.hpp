#pragma once

#include <cstdint>

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// How alike two values of a field are, by what they mean.
Level compare_values(const FieldValues& field, std::uint32_t a, std::uint32_t b);

/// The mean, over the shorter list, of each value's best level with the other. Neither is empty.
Level compare_lists(const FieldValues& field, std::span<const Entry> a, std::span<const Entry> b);
bool is_within_one_edit(const Value& a, const Value& b);

}  // namespace sameish::matching::records
