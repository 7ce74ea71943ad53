// Gives a pair of records a level in each aspect that they can be compared in.
#pragma once

#include <cstdint>
#include <vector>

#include "match/records/inner_codes.hpp"
#include "match/records/levels.hpp"
#include "match/records/values.hpp"

namespace sameish::matching::records {

/// How alike two values of a field are.
Level compare_values(const FieldValues& field, std::uint32_t a, std::uint32_t b);

/// Appends the pair's comparisons, in rising order. `a` is before `b`.
void compare_records(const Values& values, const SparseRows<InnerCode>& codes, std::uint32_t a,
                     std::uint32_t b, std::vector<Comparison>& pattern);

/// Of each of some pairs.
struct Compared {
  SparseRows<Comparison> patterns;
  std::vector<float> likeness;  ///< `record_likeness`, if it was asked for.
};
/// On one thread.
Compared compare_pairs(const Values& values, const SparseRows<InnerCode>& codes,
                       std::span<const Pair> pairs, bool with_likeness);

}  // namespace sameish::matching::records
