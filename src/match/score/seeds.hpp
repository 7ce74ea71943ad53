// The matches that self-training starts from and is held to: what literals and names show, with no
// known link and no graph evidence.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "match/compare/evidence.hpp"
#include "match/compare/kinds.hpp"
#include "match/score/record_model.hpp"

namespace sameish::matching {

/// Record i is target i. Its fields are what the evidence in use may see of it: its literals, and
/// its neighbours as node_cells.hpp writes them out. Null if there are none. A `saved` model
/// that fits them is not fitted again.
std::unique_ptr<const RecordModel> fit_node_records(
    const EvidenceInput& input, const std::optional<records::BareModel>& saved = {});

/// By their own literals, as items. `learned` has any saved model, and gets the one that is used.
std::vector<records::ScoredPair> score_helpers(const EvidenceInput& input,
                                               std::optional<records::BareModel>& learned);

struct Seeds {
  std::vector<Candidate> candidates;  ///< Sorted; with the record model's probabilities.
  /// The record model's links. None if records that only look alike could account for most of them.
  std::vector<Match> matches;
  std::vector<Match> examples;  ///< Those of them that are fit to train on; sorted, as they are.
  /// How many of the matches to expect between things that only look alike, and at the most.
  double lookalikes = 0;
  double most_lookalikes = 0;
  bool can_tell = false;  ///< Whether those two numbers rest on anything.
  /// The median probability of the known links by the record model. Below a half, the model misses
  /// what makes a match here, and the ranker may go that much further from it.
  float usual_known = 1;
};

/// Also adds to `problem` what the records settle: keys, clashes, duplicates and copies. It then
/// refers to `records`.
Seeds find_seeds(const RecordModel& records, const MatchGraph& graph, Problem& problem,
                 const OnProgress& progress = ignore_progress);

/// Self-training starts from the likely ones, which then speak for the targets beside them.
void add_seeds_of_helpers(std::span<const records::ScoredPair> pairs, const Pairing& pairing,
                          Seeds& seeds);

/// Where names are in IRIs or in several languages, or there is an encoder, matches the targets by
/// their names as if they were terms, and adds the pairs of those that have no seed. `records` may
/// be null.
void add_seeds_by_name(const Entities& entities, const RecordModel* records, Problem& problem,
                       kernels::Backend backend, Seeds& seeds, const OnProgress& progress);

/// Where two sources describe things in their own ways, no pair looks like a match, and yet a
/// node's partner is well ahead of its runner-up. Adds such pairs of the targets that have no seed,
/// if there are far more than among the runners-up themselves. Returns how many.
std::size_t add_seeds_by_margin(const Pairing& pairing, std::size_t targets, Seeds& seeds);

}  // namespace sameish::matching
