#include "match/records/saved/live_review.hpp"

#include <algorithm>
#include <cmath>

#include "match/decide/review.hpp"
#include "match/records/correction.hpp"
#include "match/records/explanation.hpp"

namespace sameish::matching::records {
namespace {

/// A question is no longer worth asking once answers have moved its log-odds this far outwards.
constexpr float kSettledBy = 2;

Decisions with_answers(Decisions decisions, std::span<const Answer> answers) {
  for (const auto& [pair, same, is_check] : answers) {
    (same ? decisions.known : decisions.rejected).push_back(pair);
    std::erase_if(same ? decisions.rejected : decisions.known,
                  [own = pair](Pair other) { return other == own || other == swapped(own); });
  }
  return decisions;
}

/// The model's range counts as the random sample that would give one as wide, and the checks join
/// that sample. They were drawn before the later answers mended any link, so this errs low.
Range with_checks(Range precision, std::span<const Answer> answers) {
  constexpr double kZ = 1.96;
  const auto [value, low, high] = precision;
  const double trials = std::max(1.0, value * (1 - value) * std::pow(2 * kZ / (high - low), 2));
  if (!std::isfinite(trials)) return precision;
  double all = trials;
  double right = value * trials;
  for (const Answer& answer : answers) {
    all += answer.is_check ? 1 : 0;
    right += answer.is_check && answer.same ? 1 : 0;
  }
  const double share = right / all;
  const double shrink = std::sqrt(trials / all);
  return {share, std::max(0.0, share - shrink * (value - low)),
          std::min(1.0, share + shrink * (high - value))};
}

}  // namespace

LiveReview::LiveReview(const SavedTables& saved, const OnProgress& progress)
    : batch_(saved, {}),
      whole_(batch_, progress),
      model_(saved.head.model),
      constraints_(whole_.constraints({batch_.kept(true), batch_.kept(false)})),
      scorer_(whole_.prepared(), constraints_, model_) {}

Round LiveReview::run_round(std::span<const Answer> answers, std::uint64_t seed,
                            const OnProgress& progress) const {
  const Constraints constraints =
      whole_.constraints(with_answers({batch_.kept(true), batch_.kept(false)}, answers));
  const Model model = answers.empty() ? batch_.saved().head.model : whole_.taught(constraints);
  progress(0, 0);
  // Nothing is removed, so a record's place is its number.
  Linkage linkage = whole_.link(model, constraints, seed + answers.size(), progress);
  for (ExpectedScore& score : linkage.estimate.scores) {
    if (score.threshold == batch_.saved().head.threshold)
      score.precision = with_checks(score.precision, answers);
  }
  return {answers.size(), std::move(linkage.review), std::move(linkage.clusters),
          std::move(linkage.estimate)};
}

void LiveReview::learn(std::span<const Answer> answers) {
  const OnThisThread alone;
  answers_.assign(answers.begin(), answers.end());
  constraints_ = whole_.constraints(with_answers({}, answers));
  model_.inside = batch_.saved().head.model.inside;
  model_.across = batch_.saved().head.model.across;
  model_.inside = train_correction(scorer_, {}, false);
  model_.across = train_correction(scorer_, {}, true);
}

void LiveReview::follow(const Round& round) {
  round_ = round;
  first_odds_.clear();
  for (const PairToAsk& pair : round_.questions)
    first_odds_.push_back(log_odds(make_pair_key(pair.a, pair.b)));
}

Pair LiveReview::numbers_of(Pair records) const {
  return unordered_pair(whole_.number_of(first_of(records)), whole_.number_of(second_of(records)));
}

float LiveReview::log_odds(Pair records) const {
  const Prepared& prepared = whole_.prepared();
  const Pair pair = numbers_of(records);
  const auto [a, b] = std::pair(first_of(pair), second_of(pair));
  const std::size_t block = prepared.block_of(a, b);
  if (model_.mixtures[block].discounts.empty()) return -kCertain / 2;
  const float likeness = record_likeness(prepared.values, a, b);
  const auto pattern = prepared.pattern_of(a, b);
  return scorer_.corrected(block, pattern, scorer_.context_of(block, pair, pattern, likeness));
}

std::optional<Pair> LiveReview::next(const std::set<Pair>& skipped) {
  const auto clusters_of = [&](Pair records) {
    return unordered_pair(round_.clusters[first_of(records)], round_.clusters[second_of(records)]);
  };
  // The round does not know these, and one answer about two clusters is enough.
  std::set<Pair> answered;
  for (std::size_t at = round_.answers; at < answers_.size(); ++at)
    answered.insert(clusters_of(answers_[at].records));
  // Each round lists its questions as if all were to be asked. Going on from the same place keeps
  // the spread of the opening ones, and the turns of the others.
  const std::size_t count = round_.questions.size();
  const std::size_t start =
      answers_.size() < kOpeningQuestions ? answers_.size() : answers_.size() % kEveryRandom;
  for (const bool only_doubtful : {true, false}) {
    for (std::size_t step = 0; step < count; ++step) {
      const std::size_t at = (start + step) % count;
      const PairToAsk& asked = round_.questions[at];
      const Pair records = make_pair_key(asked.a, asked.b);
      const Pair numbers = numbers_of(records);
      if (skipped.contains(records) ||
          constraint_on(constraints_, whole_.prepared().values, first_of(numbers),
                        second_of(numbers)) != Constraint::none)
        continue;
      const bool is_settled = answered.contains(clusters_of(records)) ||
                              std::abs(log_odds(records)) > std::abs(first_odds_[at]) + kSettledBy;
      if (asked.random) drawn_.insert(records);
      if (!only_doubtful || asked.random || !is_settled) return records;
    }
  }
  return std::nullopt;
}

bool LiveReview::is_drawn_by_chance(Pair records) const { return drawn_.contains(records); }

Question LiveReview::question_about(Pair records) const {
  const Pair pair = numbers_of(records);
  const auto [a, b] = std::pair(first_of(pair), second_of(pair));
  const Explainer explainer(scorer_);
  const float now = log_odds(records);
  const Competition& competition = scorer_.scored(whole_.prepared().block_of(a, b)).competition;
  Question question{logistic(competition.log_odds(a, b, now)), explainer.reason(a, b),
                    explainer.breakdown(a, b)};
  question.breakdown.context += bits_of(now - scorer_.score(a, b).log_odds);
  return question;
}

}  // namespace sameish::matching::records
