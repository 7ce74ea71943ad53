// A model and its scores, in terms that a person can check.
#pragma once

#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include "match/records/breakdown.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

constexpr float bits_of(double log_odds) {
  return static_cast<float>(log_odds / std::numbers::ln2);
}

/// Records are numbered as in `Values`, and `a` is before `b`. The scorer must outlive it.
class Explainer {
 public:
  explicit Explainer(const PairScorer& scorer);

  Breakdown breakdown(std::uint32_t a, std::uint32_t b) const;
  std::string reason(std::uint32_t a, std::uint32_t b) const;
  std::vector<FieldWeight> field_weights() const;

 private:
  std::vector<FieldScore> field_scores(std::uint32_t a, std::uint32_t b, bool name_levels) const;

  const PairScorer& scorer_;
  const Prepared& prepared_;
  std::vector<std::vector<float>> bits_;  ///< By block and comparison.
};

}  // namespace sameish::matching::records
