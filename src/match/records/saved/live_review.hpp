// Chooses a reviewer's questions one at a time.
//
// Linking all records anew takes longer than a person will wait. So each answer trains the
// correction on the answers alone, which takes milliseconds, and the question is the next of the
// last whole round that this leaves open. The caller runs new rounds meanwhile.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "match/records/pair_scorer.hpp"
#include "match/records/saved/whole_set.hpp"

namespace sameish::matching::records {

struct Answer {
  Pair records = 0;  ///< The lower first.
  bool same = false;
  bool is_check = false;  ///< Whether the pair was drawn from the links by chance.

  friend bool operator==(const Answer&, const Answer&) = default;
};

/// What a whole run would give after some answers.
struct Round {
  std::size_t answers = 0;
  std::vector<PairToAsk> questions;  ///< By record, as the next.
  Labels clusters;
  QualityEstimate estimate;  ///< Its precision at the model's threshold has the checks in it.
};

struct Question {
  float confidence = 0;
  std::string reason;
  Breakdown breakdown;
};

class LiveReview {
 public:
  /// `saved` must outlive this, and have a record in each source.
  LiveReview(const SavedTables& saved, const OnProgress& progress);

  /// Any thread may call this beside the others.
  Round run_round(std::span<const Answer> answers, std::uint64_t seed,
                  const OnProgress& progress) const;

  void learn(std::span<const Answer> answers);
  /// Makes this the round that questions come from.
  void follow(const Round& round);
  /// None if the round has no more, beside those that are settled or `skipped`.
  std::optional<Pair> next(const std::set<Pair>& skipped);
  Question question_about(Pair records) const;
  bool is_drawn_by_chance(Pair records) const;

 private:
  Pair numbers_of(Pair records) const;
  float log_odds(Pair records) const;

  const Batch batch_;
  const WholeSet whole_;
  /// The scorer reads these two as they are now, and keeps the scores that they first gave.
  Model model_;
  Constraints constraints_;
  const PairScorer scorer_;
  std::vector<Answer> answers_;
  Round round_;
  std::set<Pair> drawn_;           ///< The questions so far that were drawn by chance.
  std::vector<float> first_odds_;  ///< Of the round's questions, when it was followed.
};

}  // namespace sameish::matching::records
