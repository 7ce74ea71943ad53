// Decides which terms are the same. Names give each pair its odds, the pairs compete for each term,
// and the matches so far add the context of the next round.
#pragma once

#include <functional>

#include "kernels/backend.hpp"
#include "match/ontology/term_features.hpp"
#include "match/score/identity.hpp"

namespace sameish::matching::ontology {

/// Gives the log odds of a candidate, from its place among them. Threads call it at once.
using TermScorer = std::function<float(std::size_t, const TermFeatures&)>;

/// Leaves `evidence` with the final matches, for the reasons. With no `scorer`, the fitted weights
/// score.
Identity align_terms(const Entities& entities, const Problem& problem, TermEvidence& evidence,
                     kernels::Backend backend, const OnProgress& progress,
                     const TermScorer& scorer = {});

}  // namespace sameish::matching::ontology
