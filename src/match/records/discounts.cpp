#include "match/records/discounts.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace sameish::matching::records {
namespace {

/// Products to add up, at most. Wide records make do with fewer pairs.
constexpr std::size_t kMostProducts = 20'000'000;
/// Aspects beyond this many, the least filled, are too sparse to correlate.
constexpr std::size_t kMostAspects = 512;
/// Added to each sum of squares, so that a few pairs cannot make a correlation.
constexpr double kShrinkage = 10;

/// A squared correlation above this is no accident: those of unrelated fields stay below 0.01.
constexpr double kRepeating = 0.05;

struct Moments {
  double pairs = 0;
  double product = 0;
  double square = 0;  ///< Of the first aspect, where both are present.
};

}  // namespace

Correlations find_correlations(const Block& block, const Mixture& mixture,
                               std::span<const float> probabilities) {
  const std::size_t aspects = mixture.matches.levels.size();
  std::vector<double> weights(aspects * kLevels);
  for (Comparison at = 0; at < weights.size(); ++at) {
    weights[at] = std::log(mixture.matches.levels[aspect_of(at)][level_of(at)] /
                           mixture.strangers.levels[aspect_of(at)][level_of(at)]);
  }
  std::vector<std::size_t> strangers;
  std::vector<double> counts(aspects);
  std::vector<double> means(aspects);
  for (std::size_t pair = block.searched, work = 0;
       pair < block.pairs.size() && work < kMostProducts; ++pair) {
    if (probabilities[pair] > 0.5) continue;
    strangers.push_back(pair);
    work += block.pattern(pair).size() * block.pattern(pair).size();
    for (const Comparison comparison : block.pattern(pair)) {
      ++counts[aspect_of(comparison)];
      means[aspect_of(comparison)] += weights[comparison];
    }
  }
  for (Comparison at = 0; at < weights.size(); ++at)
    weights[at] -= means[aspect_of(at)] / std::max(1.0, counts[aspect_of(at)]);

  std::vector<Aspect> kept = indices_below(aspects);
  std::ranges::stable_sort(kept, {}, [&](Aspect aspect) { return -counts[aspect]; });
  kept.resize(std::min(aspects, kMostAspects));
  std::vector<std::uint32_t> place_of(aspects, kNone);
  for (std::uint32_t place = 0; place < kept.size(); ++place) place_of[kept[place]] = place;
  std::vector<Moments> moments(kept.size() * kept.size());
  for (const std::size_t pair : strangers) {
    for (const Comparison first : block.pattern(pair)) {
      for (const Comparison second : block.pattern(pair)) {
        const std::uint32_t row = place_of[aspect_of(first)];
        const std::uint32_t column = place_of[aspect_of(second)];
        if (row == kNone || column == kNone) continue;
        Moments& sums = moments[row * kept.size() + column];
        ++sums.pairs;
        sums.product += weights[first] * weights[second];
        sums.square += weights[first] * weights[first];
      }
    }
  }
  Correlations result{std::vector<double>(aspects, 1), {}};
  for (std::size_t row = 0; row < kept.size(); ++row) {
    double repeats = 1;
    for (std::size_t column = 0; column < kept.size(); ++column) {
      const Moments& sums = moments[row * kept.size() + column];
      if (row == column || sums.product <= 0) continue;
      const double other_square = moments[column * kept.size() + row].square;
      const double squared =
          sums.product * sums.product / (sums.square + kShrinkage) / (other_square + kShrinkage);
      if (squared > kRepeating) result.repeating.push_back(make_pair_key(kept[row], kept[column]));
      repeats += squared * sums.pairs / (counts[kept[row]] + 1);
    }
    result.discounts[kept[row]] = 1 / repeats;
  }
  sort_pairs(result.repeating);
  return result;
}

}  // namespace sameish::matching::records
