// Lets known and rejected pairs correct the mixtures. The correction starts at nothing and is held
// there by a prior, so one answer moves it a little and a hundred move it more. It never learns
// from its own links, so it cannot drift.
#pragma once

#include "match/records/known_sample.hpp"
#include "match/records/model.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

/// The scorer's own correction, of the pairs across sources or inside them, trained further.
Correction train_correction(const PairScorer& scorer, const KnownSample& sample, bool across);

}  // namespace sameish::matching::records
