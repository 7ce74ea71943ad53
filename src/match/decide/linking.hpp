// Takes the candidates of individuals or terms, of any relation, through the decision.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/progress.hpp"
#include "match/compare/evidence_set.hpp"
#include "match/decide/choice.hpp"
#include "match/decide/problem.hpp"
#include "match/decide/validation.hpp"
#include "match/prediction.hpp"
#include "match/score/seeds.hpp"

namespace sameish::matching {

/// What the estimate of individuals or of terms can rest on. The first two are as in `Findings`.
struct EstimateBasis {
  std::array<const Validation*, kRelations.size()> validations{};
  double missed = 0;
  const Seeds* seeds = nullptr;
  bool of_terms = false;  ///< Whether the ontology matcher gave the probabilities.
};

/// The likeliest relation of each pair that has an asked end, sorted by pair.
std::vector<Candidate> best_of_each_pair(const Problem& problem,
                                         std::span<const Candidate> candidates);

/// By item: whether it is a target that neither a known link nor a chosen one touches.
std::vector<bool> unlinked_targets(const Problem& problem, const Choice& choice);

/// The `top` best candidates of each asked target. Those among the `links` come first.
std::vector<RankedCandidate> rank_candidates(const Problem& problem,
                                             std::span<const Candidate> candidates,
                                             std::span<const NewLink> links, std::size_t top);

/// `candidates` has one relation for each pair. `seed` picks the random pairs to review.
Prediction link_candidates(const Problem& problem, std::span<const Candidate> candidates,
                           const EvidenceSet& reasons, const EstimateBasis& basis,
                           const LinkOptions& options, std::uint64_t seed,
                           const OnProgress& progress);

}  // namespace sameish::matching
