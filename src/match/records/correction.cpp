#include "match/records/correction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/statistics.hpp"
#include "match/records/lesson.hpp"

namespace sameish::matching::records {
namespace {

/// Wrong options below this have nothing to teach.
constexpr float kLeastTaught = -12;
/// Enough for a few hundred weights. Beyond it, the rest of a block, which is random, is left out.
constexpr std::size_t kMostOptionsOfBlock = 50'000;
/// An answer that the mixture rules out is more likely a slip, or a fault that no weight mends.
constexpr float kMostSurprise = 15;
/// So many rejections, with no known link, count half. One then moves the log-odds of like pairs by
/// about 1, and the fifty of a review count almost in full.
constexpr double kDoubtedRejections = 4;
/// The share of their usual leeway that the slopes of the contexts have under answers alone.
constexpr double kSlopesOfAnswers = 0.4;

/// Below these log-odds a pair is almost surely no match, so the lack of a known link teaches
/// nothing.
constexpr float kLeastUnlabelled = -5;
/// Of the strong pairs that leave a known group, most are the model's errors. This share is the
/// group's missing links.
constexpr double kMissingAmongLeaving = 0.3;
/// The pairs of a large group are correlated, so each one's weight is divided by the group's size
/// to this power.
constexpr double kRepetition = 0.75;
/// As `Questions::past_learning`: a known link that is much less probable is taken for an alias.
constexpr double kPastLearning = 0.01;
/// With more duplicates than this, a record often has several partners, so its pairs are learned
/// one by one and not as a choice of one.
constexpr double kMostRepeatsOfChoice = 0.1;

class QuestionWriter {
 public:
  QuestionWriter(const PairScorer& scorer, const KnownSample& sample)
      : scorer_(scorer), constraints_(scorer.constraints()), sample_(sample), lesson_(scorer) {}

  void add_block(std::size_t number) {
    number_ = number;
    block_ = &scorer_.prepared().blocks[number];
    const Mixture& mixture = scorer_.model().mixtures[number];
    const std::size_t asker = mixture.roles.asker;
    shortfall_ = sample_.fairness > 0 ? static_cast<float>(std::min(0.0, usual_known_odds())) : 0;
    add_answers();
    if (sample_.fairness == 0) return;
    if (block_->across || scorer_.prepared().sources.size() == 1)
      lesson_.questions.past_learning = kPastLearning * std::exp(double{shortfall_});
    if (competes(mixture) && mixture.roles.repeats[1 - asker] < kMostRepeatsOfChoice &&
        !scorer_.prepared().pooled) {
      add_choices(asker == 0);
    } else {
      add_sample();
    }
  }

  const Lesson& lesson() const { return lesson_; }

 private:
  /// Of each record: how many records of its source are taken for the same thing, less the one that
  /// an answer may have added.
  std::vector<std::uint32_t> group_sizes() const {
    std::vector<std::uint32_t> sizes(scorer_.groups().size());
    for (const std::uint32_t group : scorer_.groups()) ++sizes[group];
    for (std::uint32_t& size : sizes) size = std::max(size, 2U) - 1;
    return select(sizes, scorer_.groups());
  }

  double usual_known_odds() const {
    std::vector<double> log_odds;
    for (const Pair pair : constraints_.known) {
      if (scorer_.prepared().block_of(first_of(pair), second_of(pair)) != number_) continue;
      if (const auto place = block_->find(pair))
        log_odds.push_back(scorer_.scored(number_).log_odds[*place]);
    }
    return log_odds.empty() ? 0 : median(log_odds);
  }

  /// Returns the option's place.
  std::size_t add_pair(std::size_t at) {
    const auto [of_a, of_b] = scorer_.scored(number_).competition.freedom(
        first_of(block_->pairs[at]), second_of(block_->pairs[at]));
    lesson_.add_option(number_, at, of_a + of_b);
    float& offset = lesson_.questions.offsets.back();
    offset = std::clamp(offset, shortfall_ - kMostSurprise, kMostSurprise);
    return lesson_.options() - 1;
  }

  /// The answers of a review, each as yes or no. Known links with no rejection are taken for no
  /// review.
  void add_answers() {
    const std::vector<std::uint32_t> copies = group_sizes();
    for (const bool same : {true, false}) {
      if (same && (sample_.fairness > 0 || constraints_.rejected.empty())) continue;
      for (const Pair pair : same ? constraints_.known : constraints_.rejected) {
        const auto [a, b] = std::pair(first_of(pair), second_of(pair));
        if (scorer_.prepared().block_of(a, b) != number_) continue;
        const auto place = block_->find(pair);
        if (!place) continue;
        // An answer about two members of large clusters was asked for the clusters' sake, and the
        // pair's own levels do not show why it was in doubt. It says less about those levels.
        lesson_.ask(add_pair(*place) + (same ? 0 : 1), 1 / std::sqrt(1.0 * copies[a] * copies[b]));
      }
    }
  }

  /// Whether each pair is among the known links, as a share of the true ones are.
  void add_sample() {
    const PairScorer::ScoredBlock& scored = scorer_.scored(number_);
    const auto known = static_cast<double>(
        std::ranges::count_if(sample_.sizes, [](auto size) { return size > 1; }));
    // The share of all pairs that touch a known link.
    const double seen = 1 - std::pow(1 - known / static_cast<double>(sample_.sizes.size()), 2);
    const double missing = kMissingAmongLeaving * (1 / sample_.completeness - 1) * sample_.share /
                           std::pow(sample_.redundancy, 3);
    std::vector<double> partners(sample_.sizes.size());
    for (std::size_t at = 0; at < block_->candidates; ++at) {
      for (const std::uint32_t end : {first_of(block_->pairs[at]), second_of(block_->pairs[at])})
        partners[end] += scored.probabilities[at];
    }
    // Links inside one of several sources only follow from those across, and need not be alike.
    const bool are_twins = !block_->across && scorer_.prepared().sources.size() > 1;
    // Random pairs show the far corners of large groups, which the candidates miss.
    const std::size_t count =
        block_->sample_weight <= kMostWeightOfOne ? block_->pairs.size() : block_->candidates;
    const std::size_t limit = lesson_.options() + kMostOptionsOfBlock;
    for (std::size_t at = 0; at < count && lesson_.options() < limit; ++at) {
      const auto [a, b] = std::pair(first_of(block_->pairs[at]), second_of(block_->pairs[at]));
      const std::uint32_t size = std::max(sample_.sizes[a], sample_.sizes[b]);
      const bool is_candidate = at < block_->candidates;
      if ((size == 1 || are_twins) && (!is_candidate || scored.log_odds[at] < kLeastUnlabelled))
        continue;
      const bool same = constraints_.is_known(a, b);
      if (!same && (constraints_.is_rejected(a, b) ||
                    (is_candidate ? scored.log_odds[at] : scorer_.score(a, b).log_odds) <
                        kLeastTaught + shortfall_))
        continue;
      const double weight =
          sample_.fairness * block_->weight_of(at) /
          std::pow(std::max({size - 1.0, partners[a], partners[b], 1.0}), kRepetition);
      const std::size_t option = add_pair(at);
      lesson_.ask(same ? option : Questions::kUnlabelled, weight,
                  size == 1 ? (1 - sample_.share) / (1 - seen) : std::min(1.0, missing / seen));
    }
  }

  /// Which of a record's candidates is its partner.
  void add_choices(bool of_first) {
    const Stretch side = of_first ? block_->first : block_->second;
    const auto ends = [&](std::size_t at) {
      return of_first ? block_->pairs[at] : swapped(block_->pairs[at]);
    };
    const PairScorer::ScoredBlock& scored = scorer_.scored(number_);
    const auto lists = group_by_row<std::size_t>(side.size(), [&](auto add) {
      for (std::size_t at = 0; at < block_->candidates; ++at)
        add(first_of(ends(at)) - side.begin, at);
    });
    const std::size_t limit = lesson_.options() + kMostOptionsOfBlock / 2;
    for (std::uint32_t row = 0; row < side.size() && lesson_.options() < limit; ++row) {
      const std::uint32_t record = side.begin + row;
      const auto list = lists.row(row);
      const auto is_known = [&](std::size_t at) {
        return constraints_.is_known(record, second_of(ends(at)));
      };
      const auto freedom = [&](std::size_t at) {
        const auto [of_a, of_b] =
            scored.competition.freedom(first_of(block_->pairs[at]), second_of(block_->pairs[at]));
        return of_first ? of_b : of_a;
      };
      const auto right = std::ranges::find_if(list, is_known);
      const bool is_labelled = right != list.end();
      if (is_labelled != (sample_.sizes[record] > 1)) continue;
      const std::size_t answer = lesson_.options();
      if (is_labelled)
        lesson_.add_option(number_, *right, std::max(freedom(*right), -kMostSurprise));
      for (const std::size_t at : list) {
        const bool is_copy = is_labelled && scorer_.groups()[second_of(ends(at))] ==
                                                scorer_.groups()[second_of(ends(*right))];
        if (!is_known(at) && !is_copy &&
            scored.log_odds[at] + freedom(at) >
                (is_labelled ? kLeastTaught + shortfall_ : kLeastUnlabelled))
          lesson_.add_option(number_, at, freedom(at));
      }
      if (lesson_.options() > answer)
        lesson_.ask(is_labelled ? answer : Questions::kUnlabelled, sample_.fairness,
                    1 - sample_.share);
    }
  }

  const PairScorer& scorer_;
  const Constraints& constraints_;
  const KnownSample& sample_;
  Lesson lesson_;
  std::size_t number_ = 0;
  const Block* block_ = nullptr;
  /// How far the usual known link is below even odds. The bounds on log-odds fall by as much.
  float shortfall_ = 0;
};

}  // namespace

Correction train_correction(const PairScorer& scorer, const KnownSample& sample, bool across) {
  const Prepared& prepared = scorer.prepared();
  QuestionWriter writer(scorer, sample);
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    const Mixture& mixture = scorer.model().mixtures[number];
    if (prepared.blocks[number].across == across && !mixture.discounts.empty())
      writer.add_block(number);
  }
  Correction correction = across ? scorer.model().across : scorer.model().inside;
  // Each deviation lets its feature, over its usual range, move the log-odds by about 1.
  Leeway leeway{{2, 0.15, 0.15, 2.5, 3, 3, 3, 3}, 0.6, 1};
  // A few rejections alone are faults picked from among right links, and no sample of the links.
  if (scorer.constraints().known.empty()) {
    const auto count = static_cast<double>(writer.lesson().questions.questions.size());
    const double share = std::sqrt(count / (count + kDoubtedRejections));
    for (double& deviation : leeway.by_context) deviation *= share;
    leeway.by_comparison *= share;
  }
  // Answers are about pairs in doubt, and a slope that fits those would be carried to the sure
  // ones.
  for (double& deviation : std::span(leeway.by_context).subspan(kConstant + 1))
    deviation *= std::lerp(kSlopesOfAnswers, 1.0, sample.fairness);
  writer.lesson().teach(leeway, correction);
  return correction;
}

}  // namespace sameish::matching::records
