// What links that were held out say about the confidences, and about the run as a whole.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "match/decide/pairing.hpp"

namespace sameish::matching {

/// A link that was proposed for a held-out node, and whether the known links bear it out.
struct CheckedLink {
  Candidate candidate;
  bool right;
  float weight;  ///< How many such links it stands for, since wrong ones are seen at another rate.
  bool is_sampled = false;  ///< Whether it is a wrong link of a kind that only a sample shows.
};

/// How many of the run's links the sampled ones stand for.
struct Sampling {
  double per_weight = 1;
  double per_link = 0;  ///< For a usual one, which says what it means to have seen none.
};

struct Validation {
  std::vector<CheckedLink> checked;
  double links = 0;       ///< Held out.
  double candidates = 0;  ///< Those of them that were candidates.
  /// By relation: the summed weight that the links held out would have if all were found.
  std::array<double, kRelations.size()> weights{};
  double units = 0;  ///< The effective number of independent groups or nodes that were held out.
  std::optional<Sampling> sampling;  ///< Only if there were decoys.
  /// The share of true links, among those that could be known, that are.
  double completeness = 1;
};

/// Of the checked links that are likelier right than not.
double held_out_f1(const Validation& validation);

/// That share, as the most probable links show it; 1 if it is nearly that.
double completeness_of(std::span<const CheckedLink> checked);

/// Whether numbers that were read could have been learned. Sums of such numbers stay finite.
template <class Numbers>
bool are_weights(const Numbers& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e6; });
}

/// A logistic curve over a candidate's probability and score, which few checked links leave near
/// the probability itself.
class Calibration {
 public:
  Calibration() = default;
  explicit Calibration(const Validation& validation);

  float operator()(const Candidate& candidate) const;

  bool is_sound() const { return are_weights(weights_); }
  template <class Archive>
  friend void members(Archive& archive, Calibration& calibration) {
    archive(calibration.weights_);
  }

 private:
  std::array<double, 3> weights_{1, 0, 0};
};

/// Returns the calibration that all the checked links give. Each of them is calibrated by the other
/// half alone, so that they still check it.
Calibration cross_calibrate(Validation& validation);

}  // namespace sameish::matching
