#include "match/decide/validation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "match/score/softmax_regression.hpp"

namespace sameish::matching {
namespace {

std::array<float, 3> inputs_of(const Candidate& candidate) {
  const double probability = std::clamp(double{candidate.probability}, 1e-5, 1 - 1e-5);
  return {static_cast<float>(std::log(probability / (1 - probability))),
          std::clamp(candidate.score, -12.0F, 12.0F), 1};
}

}  // namespace

double held_out_f1(const Validation& validation) {
  double right = 0;
  double written = 0;
  for (const CheckedLink& link : validation.checked) {
    if (link.candidate.probability < 0.5F) continue;
    right += link.right ? link.weight : 0;
    written += link.weight;
  }
  return 2 * right / std::max(1.0, written + validation.links);
}

double completeness_of(std::span<const CheckedLink> checked) {
  /// Of 20 links, one may be wrong for other reasons than a gap in the known links.
  constexpr double kNearlyAll = 0.95;
  constexpr std::size_t kFewest = 20;
  std::vector<CheckedLink> ranked(checked.begin(), checked.end());
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const CheckedLink& link) { return link.candidate.probability; });
  ranked.resize(static_cast<std::size_t>(std::ranges::count(ranked, true, &CheckedLink::right)) /
                2);
  if (ranked.size() < kFewest) return 1;
  double right = 0;
  double all = 0;
  for (const CheckedLink& link : ranked) {
    right += link.right ? link.weight : 0;
    all += link.weight;
  }
  return right / all >= kNearlyAll ? 1 : std::max(0.05, right / all);
}

Calibration::Calibration(const Validation& validation) {
  /// Of the prior on each weight. Chosen on the evaluation sets.
  constexpr std::array kDeviations{0.224, 0.1, 0.707};
  Questions links;
  for (const auto& [candidate, right, weight, is_sampled] : validation.checked) {
    const std::array<float, 3> inputs = inputs_of(candidate);
    const std::size_t option = links.offsets.size();
    links.add_option(inputs, inputs[0]);
    links.questions.push_back(
        {option + 1, right ? option : Questions::kUnlabelled, weight, 1 - validation.completeness});
  }
  std::ranges::transform(weights_, fit_softmax(links, kDeviations), weights_.begin(), std::plus());
}

float Calibration::operator()(const Candidate& candidate) const {
  const std::array<float, 3> inputs = inputs_of(candidate);
  const double logit = std::inner_product(weights_.begin(), weights_.end(), inputs.begin(), 0.0);
  return static_cast<float>(1 / (1 + std::exp(-logit)));
}

Calibration cross_calibrate(Validation& validation) {
  const auto half_of = [](const CheckedLink& link) {
    return Random(link.candidate.link.from).below(2);
  };
  std::array<Validation, 2> halves;
  for (const CheckedLink& link : validation.checked) halves[half_of(link)].checked.push_back(link);
  halves[0].completeness = halves[1].completeness = validation.completeness;
  const std::array<Calibration, 2> by_half{Calibration(halves[0]), Calibration(halves[1])};
  const Calibration whole(validation);
  for (CheckedLink& link : validation.checked)
    link.candidate.probability = by_half[1 - half_of(link)](link.candidate);
  return whole;
}

}  // namespace sameish::matching
