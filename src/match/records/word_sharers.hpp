// Finds likely matches before there is a model: records that share too many rare words for chance.
#pragma once

#include <vector>

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// The surest few, by the fields that are `trusted`. The values must have their terms.
std::vector<Pair> word_sharers(const Values& values, const std::vector<bool>& trusted);

}  // namespace sameish::matching::records
