#include "match/records/crowds.hpp"

#include <algorithm>
#include <cmath>

#include "core/disjoint_sets.hpp"

namespace sameish::matching::records {
namespace {

constexpr double kMostShare = 0.05;
/// Five records of one thing are never a crowd.
constexpr double kPairsOfFive = 10;

/// Whether four in five of the fields are equal, or one slip apart.
bool are_near_copies(std::span<const Comparison> pattern, Feature inner_codes) {
  int fields = 0;
  int close = 0;
  for (const Comparison comparison : pattern) {
    if (!is_main(feature_of(comparison)) || feature_of(comparison) == inner_codes) continue;
    ++fields;
    close += level_of(comparison) >= kOneEdit ? 1 : 0;
  }
  return fields > 0 && 5 * close >= 4 * fields;
}

std::vector<double> sizes_by_record(const Prepared& prepared) {
  DisjointSets sets(prepared.values.size());
  const auto inner_codes = static_cast<Feature>(prepared.features() - 2);
  for (const Block& block : prepared.blocks) {
    if (block.across) continue;
    std::vector<bool> is_near(block.patterns.rows());
    for (std::size_t at = 0; at < is_near.size(); ++at)
      is_near[at] = are_near_copies(block.patterns.row(at), inner_codes);
    for (std::size_t at = 0; at < block.pairs.size(); ++at) {
      if (is_near[block.pattern_of[at]])
        sets.join(first_of(block.pairs[at]), second_of(block.pairs[at]));
    }
  }
  const Labels labels = sets.labels();
  std::vector<double> sizes(labels.size());
  for (const std::uint32_t label : labels) ++sizes[label];
  return select(sizes, labels);
}

}  // namespace

std::vector<float> record_weights(const Prepared& prepared) {
  const std::vector<double> sizes = sizes_by_record(prepared);
  const auto pairs_of = [](double size) { return size * (size - 1) / 2; };
  // From below, so that a crowd cannot raise its own bound.
  double most = kPairsOfFive;
  for (int round = 0; round < 4; ++round) {
    double counted = 0;
    for (const double size : sizes) counted += std::min(pairs_of(size), most) / size;
    most = std::max(kPairsOfFive, kMostShare * counted);
  }
  std::vector<float> weights;
  weights.reserve(sizes.size());
  for (const double size : sizes)
    weights.push_back(static_cast<float>(std::sqrt(most / std::max(most, pairs_of(size)))));
  for (std::uint32_t record = 0; record < weights.size(); ++record) {
    if (prepared.values.entries.row(record).empty()) weights[record] = 0;
  }
  return weights;
}

}  // namespace sameish::matching::records
