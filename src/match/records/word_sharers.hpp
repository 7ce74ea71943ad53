// Finds likely matches before there is a model: records that share too many rare words for chance.
#pragma once

#include <vector>

#include "match/records/values.hpp"

namespace sameish::matching::records {

struct WordSharers {
  std::vector<Pair> best;  ///< The surest few records, each with its likeliest partner.
  std::vector<Pair> all;   ///< Also the less sure, and with the partners that share half as much.
};

/// By the fields that are `trusted`. The values must have their terms.
WordSharers word_sharers(const Values& values, const std::vector<bool>& trusted);

}  // namespace sameish::matching::records
