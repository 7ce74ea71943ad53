// The record model's pairs and constraints, as the decision takes them.
#pragma once

#include "match/decide/scored_pairs.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

/// Records are numbered as in `Values`. The scorer must outlive it.
class RecordPairs final : public ScoredPairs {
 public:
  explicit RecordPairs(const PairScorer& scorer) : scorer_(scorer) {}

  std::size_t size() const override { return prepared_.values.size(); }
  Labels starting_groups() const override { return constraints_.starting_groups(); }
  MergeRules rules() const override;
  std::vector<Merge> proposed_merges(double least) const override;

  void for_each_candidate(VisitCandidate visit) const override;
  std::optional<PairScore> score(std::uint32_t a, std::uint32_t b) const override {
    return scorer_.score(a, b);
  }
  bool score_alike(Pair first, Pair second) const override {
    return scorer_.score_alike(first, second);
  }
  /// Those that differ in an identifying field, or lack it.
  bool may_be_lookalikes(const Merge& merge) const override;

  bool is_settled(std::uint32_t a, std::uint32_t b) const override {
    return constraint_on(constraints_, prepared_.values, a, b) != Constraint::none;
  }
  std::size_t answers() const override {
    return constraints_.known.size() + constraints_.rejected.size();
  }
  std::vector<Doubt> doubts_among(const OpenPairs& open) const override;

 private:
  const PairScorer& scorer_;
  const Prepared& prepared_ = scorer_.prepared();
  const Constraints& constraints_ = scorer_.constraints();
};

}  // namespace sameish::matching::records
