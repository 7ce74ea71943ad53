// Matches a cohort of terms: first the equal ones, and then the other relations, where they are
// wanted.
#pragma once

#include "kernels/backend.hpp"
#include "match/decide/problem.hpp"
#include "match/ontology/placing/place_model.hpp"
#include "match/prediction.hpp"

namespace sameish::matching::ontology {

struct TermMatching {
  Prediction prediction;
  std::vector<double> matches_by_round;
  std::optional<PlacingModel> placing;
};

/// Settles the problem's keys and `too_rare`.
TermMatching match_terms(const Task& task, Problem& problem, LinkOptions options,
                         const std::optional<PlacingModel>& saved, kernels::Backend backend,
                         std::uint64_t seed, Monitor& monitor);

}  // namespace sameish::matching::ontology
