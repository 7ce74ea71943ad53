// Finds sameAs by self-training. In each round the evidence learns from the matches so far and
// proposes candidates, a ranker learns to weigh it, and the candidates compete for each node.
#pragma once

#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "match/compare/evidence_set.hpp"
#include "match/decide/problem.hpp"
#include "match/score/ranker.hpp"
#include "match/score/seeds.hpp"

namespace sameish::matching {

class Aligner {
 public:
  /// Starts from the seeds. The evidence and the seeds must outlive it.
  Aligner(const EvidenceSet& evidence, Problem problem, const Seeds& seeds, Random random);

  /// Items with one label are the same.
  void set_known(Labels same);

  /// From now on the ranker trains on these alone. With none, it stays as it is.
  void set_examples(std::vector<Match> examples) { examples_ = std::move(examples); }

  /// From now on this one scores the pairs, and nothing trains.
  void set_ranker(Ranker ranker) {
    ranker_ = std::move(ranker);
    set_examples({});
  }

  /// Stops early once the matches stand still. Returns the number of rounds.
  std::size_t run(std::size_t most_rounds, const OnProgress& progress);

  const Problem& problem() const { return problem_; }
  /// Those of targets that known links do not settle, sorted by pair. Before the first round,
  /// those of the seeds.
  std::vector<Candidate> candidates() const;
  const Beliefs& beliefs() const { return beliefs_; }
  const std::optional<Ranker>& ranker() const { return ranker_; }
  float found_by_graph() const { return found_by_graph_; }  ///< As in `TrainingSet`.
  /// After each round, the matches above 0.5, known ones included.
  const std::vector<double>& match_counts() const { return match_counts_; }

 private:
  bool is_open(Item a, Item b) const;
  /// The record model alone links two nodes with no neighbour, and the copies in a source without
  /// duplicates.
  bool is_ranked(Item a, Item b) const;
  std::vector<Pair> gather(std::span<const Match> examples, bool settled) const;
  const Ranker& train(std::span<const Match> examples, std::span<const Pair> pairs);
  void hold_to_seeds();
  /// Returns the share of the matches that changed.
  double update_beliefs();

  const EvidenceSet& evidence_;
  Problem problem_;
  const Seeds& seeds_;
  Random random_;

  std::vector<bool> taken_;  ///< By slot.
  std::vector<Match> found_;
  std::optional<std::vector<Match>> examples_;
  Beliefs beliefs_;
  std::optional<Ranker> ranker_;
  std::vector<Candidate> candidates_;
  std::vector<Pair> hardest_;  ///< The last round's examples, and their hardest negatives.
  std::vector<double> match_counts_;
  float found_by_graph_ = 1;
};

/// Further candidates among the `unlinked` items, beyond the sorted ones `seen`. They have a score,
/// and a probability of 0.
std::vector<Candidate> search_leftovers(const EvidenceSet& evidence, const Ranker& ranker,
                                        const Problem& problem, const std::vector<bool>& unlinked,
                                        std::span<const Candidate> seen);

}  // namespace sameish::matching
