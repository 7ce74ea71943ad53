// What the record model gives to the estimate of its links.
#pragma once

#include <span>

#include "match/decide/decision.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

/// `findings` has the decision's tallies and missed links.
QualityEstimate estimate_links(const PairScorer& scorer, const Decision& decision,
                               Findings findings);

}  // namespace sameish::matching::records
