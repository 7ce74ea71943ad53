// The stage that decides sameAs. Later stages read only `Identity`, so another way of deciding it
// is another function that returns one.
#pragma once

#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "match/compare/evidence_set.hpp"
#include "match/decide/problem.hpp"
#include "match/decide/validation.hpp"
#include "match/score/ranker.hpp"
#include "match/score/seeds.hpp"

namespace sameish::matching {

/// What self-training learns. It scores the pairs of any nodes that have these features.
struct IdentityModel {
  std::vector<std::string> features;
  Ranker ranker;
  std::optional<Calibration> calibration;  ///< None if no link was held out.
  double least_prior = 0;                  ///< As in `PriorBounds`.
  float say_of_graph = 1;  ///< The ranker's share in a probability. The record model has the rest.

  bool is_sound() const {
    return ranker.is_sound(features.size()) && (!calibration || calibration->is_sound()) &&
           least_prior >= 0 && least_prior <= 1 && say_of_graph >= 0 && say_of_graph <= 1;
  }
};

struct Identity {
  /// Pairs of targets that known links do not settle, with calibrated probabilities; sorted.
  std::vector<Candidate> candidates;
  Beliefs beliefs;                     ///< What the evidence for other relations starts from.
  Validation validation;               ///< Empty if no link was held out.
  std::optional<IdentityModel> model;  ///< None if there was nothing to train on.
  std::size_t rounds = 0;
  std::vector<double> matches_by_round;
};

/// Decides by self-training from the known links and the seeds. With neither, there is no link.
Identity learn_identity(const Problem& problem, const Seeds& seeds, const EvidenceSet& evidence,
                        Random random, const OnProgress& progress = ignore_progress);

/// The same with no training, for evidence that has the model's features.
Identity apply_identity(const IdentityModel& model, Problem problem, const Seeds& seeds,
                        const EvidenceSet& evidence, Random random, const OnProgress& progress);

}  // namespace sameish::matching
