#include "match/records/discounts.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace sameish::matching::records {
namespace {

/// Products to add up, at most. Wide records make do with fewer pairs.
constexpr std::size_t kMostProducts = 20'000'000;
/// Features beyond this many, the least filled, are too sparse to correlate.
constexpr std::size_t kMostFeatures = 512;
/// Added to each sum of squares, so that a few pairs cannot make a correlation.
constexpr double kShrinkage = 10;

struct Moments {
  double pairs = 0;
  double product = 0;
  double square = 0;  ///< Of the first feature, where both are present.
};

}  // namespace

std::vector<double> find_discounts(const Prepared& prepared, const Block& block,
                                   const Mixture& mixture, std::span<const float> probabilities) {
  const std::size_t features = mixture.matches.levels.size();
  std::vector<double> weights(features * kLevels);
  for (Comparison at = 0; at < weights.size(); ++at) {
    weights[at] = std::log(mixture.matches.levels[feature_of(at)][level_of(at)] /
                           mixture.unrelated.levels[feature_of(at)][level_of(at)]);
  }
  std::vector<std::size_t> unrelated;
  std::vector<double> counts(features);
  std::vector<double> means(features);
  for (std::size_t pair = block.searched, work = 0;
       pair < block.pairs.size() && work < kMostProducts; ++pair) {
    if (probabilities[pair] > 0.5 || prepared.weight_of(block.pairs[pair]) < 0.5) continue;
    unrelated.push_back(pair);
    work += block.pattern(pair).size() * block.pattern(pair).size();
    for (const Comparison comparison : block.pattern(pair)) {
      ++counts[feature_of(comparison)];
      means[feature_of(comparison)] += weights[comparison];
    }
  }
  for (Comparison at = 0; at < weights.size(); ++at)
    weights[at] -= means[feature_of(at)] / std::max(1.0, counts[feature_of(at)]);

  std::vector<Feature> kept = indices_below(features);
  std::ranges::stable_sort(kept, {}, [&](Feature feature) { return -counts[feature]; });
  kept.resize(std::min(features, kMostFeatures));
  const auto place_of = places_among(kept, features);
  std::vector<Moments> moments(kept.size() * kept.size());
  for (const std::size_t pair : unrelated) {
    for (const Comparison first : block.pattern(pair)) {
      for (const Comparison second : block.pattern(pair)) {
        const std::uint32_t row = place_of[feature_of(first)];
        const std::uint32_t column = place_of[feature_of(second)];
        if (row == kNone || column == kNone) continue;
        Moments& sums = moments[row * kept.size() + column];
        ++sums.pairs;
        sums.product += weights[first] * weights[second];
        sums.square += weights[first] * weights[first];
      }
    }
  }
  std::vector<double> discounts(features, 1);
  for (std::size_t row = 0; row < kept.size(); ++row) {
    double repeats = 1;
    for (std::size_t column = 0; column < kept.size(); ++column) {
      const Moments& sums = moments[row * kept.size() + column];
      if (row == column || sums.product <= 0) continue;
      const double other_square = moments[column * kept.size() + row].square;
      const double squared =
          sums.product * sums.product / (sums.square + kShrinkage) / (other_square + kShrinkage);
      repeats += squared * sums.pairs / (counts[kept[row]] + 1);
    }
    discounts[kept[row]] = 1 / repeats;
  }
  return discounts;
}

}  // namespace sameish::matching::records
