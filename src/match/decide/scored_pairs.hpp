// What a scorer hands to the decision. Rows, individuals and terms all come to it in this form.
#pragma once

#include <optional>
#include <vector>

#include "core/function_ref.hpp"
#include "core/labels.hpp"
#include "match/decide/average_linkage.hpp"

namespace sameish::matching {

struct PairScore {
  float log_odds = 0;  ///< Before the competition, and whatever the constraints say.
  float probability = 0;
};

using VisitCandidate = FunctionRef<void(Pair, PairScore)>;

struct Doubt;
class OpenPairs;

/// Items are numbered from 0, and a pair has its lower item first. Threads call it at once.
class ScoredPairs {
 public:
  ScoredPairs() = default;
  ScoredPairs(const ScoredPairs&) = delete;
  ScoredPairs& operator=(const ScoredPairs&) = delete;
  virtual ~ScoredPairs() = default;

  virtual std::size_t size() const = 0;
  /// The groups that there are before any merge, numbered in order of first appearance.
  virtual Labels starting_groups() const = 0;
  /// They may refer to this object. Their `probability` is left for the decision to set.
  virtual MergeRules rules() const = 0;
  /// The pairs that a key joins, and the candidates of at least this probability. Of equally
  /// probable ones, the earlier is merged first.
  virtual std::vector<Merge> proposed_merges(double least) const = 0;

  virtual void for_each_candidate(VisitCandidate visit) const = 0;
  /// Of any pair by itself. None for one that may not be a link.
  virtual std::optional<PairScore> score(std::uint32_t a, std::uint32_t b) const = 0;
  /// Whether two pairs are sure to have one score, which is then worked out once.
  virtual bool score_alike(Pair /*first*/, Pair /*second*/) const { return false; }
  /// Whether the two could be things that only look alike.
  virtual bool may_be_lookalikes(const Merge& /*merge*/) const { return true; }

  // For the review:

  /// Whether what the user has given decides the pair, either way.
  virtual bool is_settled(std::uint32_t a, std::uint32_t b) const = 0;
  /// The number of known and rejected pairs.
  virtual std::size_t answers() const = 0;
  /// The unlinked candidates that may be worth a question.
  virtual std::vector<Doubt> doubts_among(const OpenPairs& open) const = 0;
};

}  // namespace sameish::matching
