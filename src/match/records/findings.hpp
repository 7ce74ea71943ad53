// What the record model gives to the estimate of its links.
#pragma once

#include <span>

#include "match/decide/estimate.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

/// `findings` has the tallies and the missed links, of the pairs that touch the `share_asked` of
/// the records. `surest` has the probability of each record's surest link, known or new.
QualityEstimate estimate_links(const PairScorer& scorer, Findings findings,
                               std::span<const float> surest, double share_asked, double threshold);

}  // namespace sameish::matching::records
