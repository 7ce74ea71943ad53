// The last stages: from weighed candidates to links with reasons, ranked lists and clusters.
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

/// What the estimate of individuals or of terms can rest on. The first three are as in `Findings`.
struct EstimateBasis {
  std::array<const Validation*, kRelations.size()> validations{};
  std::span<const data::Link> known;
  double missed = 0;
  const Seeds* seeds = nullptr;
  bool of_terms = false;  ///< Whether the ontology matcher gave the probabilities.
};

/// The likeliest relation of each pair that has an asked end, sorted by pair.
std::vector<Candidate> best_of_each_pair(const Problem& problem,
                                         std::span<const Candidate> candidates);

/// By item: whether it is a target that neither a known link nor a chosen one touches.
std::vector<bool> unlinked_targets(const Problem& problem, std::span<const data::Link> known,
                                   const Choice& choice);

/// The chosen links, and those that they or the known ones imply; the most confident first.
std::vector<NewLink> explain_links(const Problem& problem, std::span<const data::Link> known,
                                   const Choice& choice, const EvidenceSet& evidence,
                                   const OnProgress& progress = ignore_progress);

/// The `top` best candidates of each asked target. Those among the `links` come first.
std::vector<RankedCandidate> rank_candidates(const Problem& problem,
                                             std::span<const Candidate> candidates,
                                             std::span<const NewLink> links, std::size_t top);

struct TargetClusters {
  Labels labels;
  std::vector<float> confidence;  ///< That each target belongs where it is, or alone.
  std::vector<float> coherence;   ///< Of each cluster: that of its least coherent sameAs group.
};

/// Joins targets along the known and chosen links of sameAs, and of the relations `cluster_by`.
TargetClusters cluster_targets(std::size_t targets, std::span<const data::Link> known,
                               const Choice& choice, std::span<const Candidate> candidates,
                               std::vector<Relation> cluster_by);

/// All of the above, with the review and the estimate. `seed` picks the random pairs to review.
Prediction describe_choice(const Problem& problem, std::span<const Candidate> candidates,
                           const Choice& choice, const EvidenceSet& reasons,
                           const EstimateBasis& basis, const LinkOptions& options,
                           std::uint64_t seed, const OnProgress& progress);

}  // namespace sameish::matching
