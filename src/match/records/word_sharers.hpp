// Finds likely matches before there is a model: records that share too many rare words for chance.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// For each of the `left_out` groups of fields: some records that have one of them, each with the
/// record that shares most with it in the other fields. `groups` has the group of each field. The
/// values must have their terms.
std::vector<std::vector<Pair>> word_sharers(const Values& values, const Labels& groups,
                                            std::span<const std::uint32_t> left_out);

}  // namespace sameish::matching::records
