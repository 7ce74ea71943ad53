#include "match/records/correction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "match/records/softmax_regression.hpp"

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

class QuestionWriter {
 public:
  QuestionWriter(const PairScorer& scorer, const KnownSample& sample)
      : scorer_(scorer), constraints_(scorer.constraints()), sample_(sample) {}

  void add_block(std::size_t number) {
    number_ = number;
    block_ = &scorer_.prepared().blocks[number];
    limit_ = data_.offsets.size() + kMostOptionsOfBlock;
    const auto [in_first, in_second] = scorer_.model().mixtures[number].exclusion;
    const bool chooses =
        sample_.is_fair && std::max(in_first, in_second) > 0.5 && !scorer_.prepared().pooled;
    if (chooses && in_second > 0.5) add_choices(true);
    if (chooses && in_first > 0.5) add_choices(false);
    add_verdicts(sample_.is_fair && !chooses, !sample_.is_fair && !constraints_.rejected.empty());
  }

  const Questions& questions() const { return data_; }

 private:
  /// Of each record: how many records of its source are taken for the same thing, less the one that
  /// an answer may have added.
  std::vector<std::uint32_t> group_sizes() const {
    std::vector<std::uint32_t> sizes(scorer_.groups().size());
    for (const std::uint32_t group : scorer_.groups()) ++sizes[group];
    for (std::uint32_t& size : sizes) size = std::max(size, 2U) - 1;
    return select(sizes, scorer_.groups());
  }

  /// Yes or no, for single pairs.
  void add_verdicts(bool from_sample, bool from_known) {
    const auto known = static_cast<double>(
        std::ranges::count_if(sample_.sizes, [](auto size) { return size > 1; }));
    const PairScorer::ScoredBlock& scored = scorer_.scored(number_);
    // A match is seen if its thing is known, and any other pair if either of its ends is.
    const double seen = 1 - std::pow(1 - known / static_cast<double>(sample_.sizes.size()), 2);
    const std::vector<std::uint32_t> copies = group_sizes();
    // Random pairs show the far corners of large groups, which the candidates miss.
    const bool from_random = from_sample && block_->sample_weight <= kMostWeightOfOne;
    const std::size_t count = from_random ? block_->pairs.size() : block_->candidates;
    for (std::size_t at = 0; at < count; ++at) {
      const std::uint32_t a = first_of(block_->pairs[at]);
      const std::uint32_t b = second_of(block_->pairs[at]);
      const bool same = constraints_.is_known(a, b);
      const std::uint32_t size = std::max(sample_.sizes[a], sample_.sizes[b]);
      const bool answered =
          (!same || from_known) &&
          std::ranges::binary_search(same ? constraints_.known : constraints_.rejected,
                                     block_->pairs[at]);
      // An answer about two members of large clusters was asked for the clusters' sake, and the
      // pair's own levels do not show why it was in doubt. It says less about those levels.
      double weight = 1 / std::sqrt(1.0 * copies[a] * copies[b]);
      if (!answered) {
        if (!from_sample || size == 1 || data_.offsets.size() > limit_) continue;
        if (!same && (at < block_->candidates ? scored.log_odds[at]
                                              : scorer_.score(a, b).log_odds) < kLeastTaught)
          continue;
        // The pairs of one large group repeat each other.
        weight = block_->weight_of(at) * (same ? 1 : sample_.share / seen) / (size - 1);
      }
      const auto [of_a, of_b] = scored.competition.freedom(a, b);
      add_option(at, of_a + of_b, kNone);
      data_.offsets.back() = std::clamp(data_.offsets.back(), -kMostSurprise, kMostSurprise);
      data_.questions.push_back(
          {data_.offsets.size(), data_.offsets.size() - (same ? 1 : 0), weight});
    }
  }

  /// Which of a record's candidates is its partner; and, with that one taken away, that none is.
  void add_choices(bool of_first) {
    const Stretch side = of_first ? block_->first : block_->second;
    const auto ends = [&](std::size_t at) {
      return of_first ? block_->pairs[at] : swapped(block_->pairs[at]);
    };
    const PairScorer::ScoredBlock& scored = scorer_.scored(number_);
    const auto lists = group_by_row<std::size_t>(side.size(), [&](auto add) {
      for (std::size_t at = 0; at < block_->candidates; ++at) {
        if (sample_.sizes[first_of(ends(at))] > 1) add(first_of(ends(at)) - side.begin, at);
      }
    });
    const double matched =
        std::reduce(scored.probabilities.begin(), scored.probabilities.end(), 1.0);
    const double alone = std::max(side.size() - matched, 0.01 * matched) / matched;
    const std::size_t limit = data_.offsets.size() + kMostOptionsOfBlock / 2;
    for (std::uint32_t row = 0; row < side.size() && data_.offsets.size() < limit; ++row) {
      const auto list = lists.row(row);
      const auto right = std::ranges::find_if(list, [&](std::size_t at) {
        return constraints_.is_known(side.begin + row, second_of(ends(at)));
      });
      if (right == list.end()) continue;
      const std::uint32_t partner = second_of(ends(*right));
      const auto add = [&](std::size_t at, std::uint32_t gone) {
        const auto [of_a, of_b] =
            scored.competition.freedom(first_of(block_->pairs[at]), second_of(block_->pairs[at]));
        const float freedom = of_first ? of_b : of_a;
        if (at == *right) {
          add_option(at, std::max(freedom, -kMostSurprise), gone);
        } else if (scorer_.groups()[second_of(ends(at))] != scorer_.groups()[partner] &&
                   scored.log_odds[at] + freedom > kLeastTaught) {
          add_option(at, freedom, gone);
        }
      };
      const std::size_t answer = data_.offsets.size();
      for (const std::uint32_t gone : {kNone, partner}) {
        if (gone == kNone) add(*right, gone);
        for (const std::size_t at : list) {
          if (at != *right) add(at, gone);
        }
        // Each link is asked from both its ends.
        data_.questions.push_back({data_.offsets.size(),
                                   gone == kNone ? answer : data_.offsets.size(),
                                   (gone == kNone ? 1 : alone) / 2});
      }
    }
  }

  void add_option(std::size_t at, float freedom, std::uint32_t gone) {
    const Pair pair = block_->pairs[at];
    const float likeness = scorer_.prepared().likeness_of(*block_, at);
    const ContextValues context =
        scorer_.context_of(number_, pair, block_->pattern(at), likeness, gone);
    for (std::uint32_t feature = 0; feature < kContexts; ++feature)
      data_.features.entries.push_back({feature, context[feature]});
    for (const Comparison comparison : block_->pattern(at))
      data_.features.entries.push_back({kContexts + comparison, 1});
    data_.features.end_row();
    data_.offsets.push_back(scorer_.corrected(number_, block_->pattern(at), context) + freedom);
  }

  const PairScorer& scorer_;
  const Constraints& constraints_;
  const KnownSample& sample_;
  Questions data_;
  std::size_t number_ = 0;
  const Block* block_ = nullptr;
  std::size_t limit_ = 0;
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
  if (writer.questions().questions.empty()) return correction;
  // Each deviation lets its feature, over its usual range, move the log-odds by about 1.
  std::vector<double> deviations(kContexts + prepared.aspects() * kLevels, 0.7);
  deviations[kConstant] = 1;
  deviations[kMixtureOdds] = 0.15;
  deviations[kSiblingOdds] = 0.15;
  deviations[kLikeness] = 2;
  deviations[kLead] = 2;
  // A few rejections alone are faults picked from among right links, and no sample of the links.
  if (scorer.constraints().known.empty()) {
    const auto count = static_cast<double>(writer.questions().questions.size());
    for (double& deviation : deviations)
      deviation *= std::sqrt(count / (count + kDoubtedRejections));
  }
  const std::vector<double> weights = fit_softmax(writer.questions(), deviations);
  correction.by_comparison.resize(prepared.aspects() * kLevels);
  for (std::size_t at = 0; at < weights.size(); ++at)
    (at < kContexts ? correction.by_context[at] : correction.by_comparison[at - kContexts]) +=
        static_cast<float>(weights[at]);
  return correction;
}

}  // namespace sameish::matching::records
