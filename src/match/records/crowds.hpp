// A thing with 300 records has 45,000 pairs, which would drown all others in what a mixture learns.
// Such crowds are found by their near copies alone, so that no state of the mixture can hide one.
#pragma once

#include <vector>

#include "match/records/prepared.hpp"

namespace sameish::matching::records {

/// Of each record, up to 1. A pair counts by the product of its two, which leaves no thing more
/// than a twentieth of all pairs of near copies. A blank record has 0: it can match nothing, so it
/// must not thin out the prior of the others.
std::vector<float> record_weights(const Prepared& prepared);

}  // namespace sameish::matching::records
