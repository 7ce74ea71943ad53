// The method `auto` on one cohort. Each way of scoring ends in the decision of decide/:
//
//   terms         names and context, with fitted weights (ontology/)
//   individuals   the record model (records/), and then what the graph adds to it (score/)
//   records       individuals with no neighbour, which end with the record model
#pragma once

#include <memory>
#include <vector>

#include "kernels/backend.hpp"
#include "match/prediction.hpp"
#include "match/score/record_model.hpp"
#include "match/store/parameters.hpp"
#include "sameish/error.hpp"

namespace sameish::matching {

/// How a run went, for its summary and its warnings.
struct Diagnostics {
  std::vector<std::string_view> evidence;
  std::vector<bool> has_duplicates;  ///< By source.
  std::vector<Relation> too_rare;    ///< As in `Problem`.
  std::size_t seeds = 0;
  std::size_t rounds = 0;
  bool lacks_a_start = false;  ///< Whether a graph had no match for the others to spread from.
  std::vector<double> matches_by_round;
  std::vector<double> tree_losses;
  double known_share = 1;  ///< Of the true links among the nodes that have known ones.
};

struct Matching {
  Prediction prediction;
  Parameters parameters;
  std::unique_ptr<const RecordModel> records;  ///< Null if the targets have no fields.
  Diagnostics diagnostics;
};

/// The targets have no literal and no neighbour that the evidence in use could compare.
class NothingToCompare : public InputError {
 public:
  using InputError::InputError;
};

/// Whether the graph adds nothing to the record model, and only sameAs is sought.
bool records_decide_alone(const Task& task, const MatchOptions& options);

/// The targets are all terms, or all individuals. What `saved` has is not learned again, unless the
/// targets have other fields, or the evidence other features, than they had then.
Matching match_cohort(const Task& task, const MatchOptions& options, const LinkOptions& linking,
                      kernels::Backend backend, Random random, Monitor& monitor,
                      const Parameters& saved = {});

}  // namespace sameish::matching
