// The sameAs candidates of individuals or terms, as the decision takes them.
#pragma once

#include <span>

#include "match/decide/hold_out.hpp"
#include "match/decide/problem.hpp"
#include "match/decide/scored_pairs.hpp"
#include "match/decide/validation.hpp"

namespace sameish::matching {

/// The items are the problem's targets. Both arguments must outlive it.
class CandidatePairs final : public ScoredPairs {
 public:
  CandidatePairs(const Problem& problem, std::span<const Candidate> candidates);

  std::size_t size() const override { return problem_.targets; }
  Labels starting_groups() const override;
  MergeRules rules() const override;
  std::vector<Merge> proposed_merges(double least) const override;

  void for_each_candidate(VisitCandidate visit) const override;
  std::optional<PairScore> score(Item a, Item b) const override;

  bool is_settled(Item a, Item b) const override;
  std::size_t answers() const override { return problem_.known_same + problem_.cannot_link.size(); }
  std::vector<Doubt> doubts_among(const OpenPairs& open) const override;

  std::vector<bool> asked() const;

 private:
  const Problem& problem_;
  std::span<const Candidate> candidates_;
  SparseRows<const Candidate*> by_first_end_;
  Labels sources_;
  Labels key_groups_;
};

/// `shown` is the problem that the `candidates` were found for, with the `hidden` groups broken up.
Validation judge_candidates(const HiddenGroups& hidden, const Problem& shown,
                            const std::vector<Candidate>& candidates);

}  // namespace sameish::matching
