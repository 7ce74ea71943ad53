// What the fast forms of the soft-nearest-neighbour loss share.
//
// Points are centred and scaled so that a pair's score, x·y - |x|²/2 - |y|²/2, is log2 of its
// weight exp(-d²/T). A first pass sums each point's weights, and a second gives the gradient. No
// score is above 0, so the sums can only underflow. A point whose partners are all so far that they
// do is summed again, relative to its best scores.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/labels.hpp"
#include "kernels/anywhere.hpp"

namespace sameish {

/// The score of a padding point, and of a pair that is left out.
inline constexpr float kNoScore = -1e30F;
/// A point is far if the weights of its partners sum to less.
inline constexpr float kFarWeight = 1e-18F;

SAMEISH_ANYWHERE inline float score_scale(float inverse_temperature) {
  return sqrtf(2 * 1.442695041F * inverse_temperature);
}

/// One point's weights: 2^(score - shift), summed over its partners and over the other points.
struct PointSums {
  float partners;
  float others;
  float partner_shift = 0;
  float other_shift = 0;  ///< At least `partner_shift`.

  SAMEISH_ANYWHERE float total() const {
    return others + partners * exp2f(partner_shift - other_shift);
  }
  SAMEISH_ANYWHERE float loss() const {
    if (partner_shift == other_shift) return log1pf(others / partners);
    return logf(total() / partners) + (other_shift - partner_shift) * 0.693147181F;
  }
  /// The loss's slope in the natural logarithm of a pair's weight, per unit of shifted weight.
  SAMEISH_ANYWHERE float partner_slope() const { return -others / total() / partners; }
  SAMEISH_ANYWHERE float other_slope() const { return 1 / total(); }
};

/// Labels as the kernels take them.
struct LossLabels {
  /// Pads to `size` points, which share a label with no real one.
  LossLabels(std::span<const std::uint32_t> labels, std::size_t size)
      : values(size, -1), has_partner(size) {
    const Labels dense = renumbered(labels);
    const auto members = members_by_label(dense);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      values[i] = static_cast<std::int32_t>(dense[i]);
      has_partner[i] = members.row(dense[i]).size() > 1 ? 1 : 0;
      anchors += has_partner[i];
    }
  }

  std::vector<std::int32_t> values;
  std::vector<std::uint8_t> has_partner;
  std::size_t anchors = 0;  ///< The points that have a partner, over which the loss is a mean.
};

}  // namespace sameish
