#include "match/score/softmax_regression.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace sameish::matching {
namespace {

using Vector = std::vector<double>;

/// L-BFGS, with the usual memory. This many steps end close to the minimum.
constexpr std::size_t kMostSteps = 60;
constexpr std::size_t kMemory = 8;

/// Of the lists whose partner is taken away, about this share still hold one, such as its
/// duplicate. Taken for wrong, those few sure pairs would flatten all the weights.
constexpr double kStillPartnered = 0.04;

double inner(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector plus(Vector a, double scale, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += scale * b[i];
  return a;
}

struct Point {
  Vector at;  ///< Each weight over its deviation, and then the change of `log_alone`.
  Vector gradient;
  double loss = 0;
};

Point evaluate(const Questions& data, std::span<const double> deviations, const Vector& at) {
  Point point{at, at, inner(at, at) / 2};
  Vector log_odds;
  std::size_t begin = 0;
  for (const auto& [end, answer, weight, unlabelled] : data.questions) {
    log_odds.clear();
    double most = 0;
    for (std::size_t option = begin; option < end; ++option) {
      double sum = data.offsets[option];
      for (const auto& [feature, value] : data.features.row(option))
        sum += value * deviations[feature] * at[feature];
      most = std::max(most, log_odds.emplace_back(sum));
    }
    double total = std::exp(-most);
    for (const double one : log_odds) total += std::exp(one - most);
    const double log_total = most + std::log(total);
    double slope = 1;
    double learned = 1;
    if (answer == Questions::kUnlabelled) {
      const double none = std::exp(-log_total);
      const double chance = unlabelled * (1 - none) + none;
      point.loss -= weight * std::log(chance);
      slope = 1 - unlabelled / chance;
    } else if (answer < Questions::kUnlabelled) {
      const double log_chance = (answer < end ? log_odds[answer - begin] : 0) - log_total;
      const double past = answer < end ? data.past_learning : 0;
      if (past > 0) learned = 1 / (1 + past * std::exp(-log_chance));
      point.loss -= weight * (past > 0 ? std::log(std::exp(log_chance) + past) : log_chance);
    } else {
      const double ratio = data.log_alone + at.back() + log_total;
      const double as_found = 1 / (1 + std::exp(-ratio));
      if (answer == Questions::kAsFound) {
        point.loss += weight * (std::max(-ratio, 0.0) + std::log1p(std::exp(-std::abs(ratio))));
        slope = as_found - 1;
      } else {
        const double without = (1 - kStillPartnered) * (1 - as_found);
        point.loss -= weight * std::log(without + kStillPartnered);
        slope = as_found * without / (without + kStillPartnered);
      }
      point.gradient.back() += weight * slope;
    }
    for (std::size_t option = begin; option < end; ++option) {
      const double error =
          slope * std::exp(log_odds[option - begin] - log_total) - (option == answer ? 1 : 0);
      for (const auto& [feature, value] : data.features.row(option))
        point.gradient[feature] += weight * learned * error * value * deviations[feature];
    }
    begin = end;
  }
  return point;
}

struct Step {
  Vector moved;
  Vector turned;  ///< The change of the gradient.
};

/// The gradient times the inverse Hessian, as the latest steps suggest it.
Vector newton_step(Vector gradient, const std::deque<Step>& steps) {
  Vector shares;
  for (const auto& [moved, turned] : steps) {
    shares.push_back(inner(moved, gradient) / inner(moved, turned));
    gradient = plus(std::move(gradient), -shares.back(), turned);
  }
  const double scale = steps.empty() ? 1 / (1 + std::sqrt(inner(gradient, gradient)))
                                     : inner(steps[0].moved, steps[0].turned) /
                                           inner(steps[0].turned, steps[0].turned);
  for (double& value : gradient) value *= scale;
  for (std::size_t i = steps.size(); i-- > 0;) {
    const auto& [moved, turned] = steps[i];
    const double share = shares[i] - inner(turned, gradient) / inner(moved, turned);
    gradient = plus(std::move(gradient), share, moved);
  }
  return gradient;
}

}  // namespace

void Questions::add_option(std::span<const float> inputs, float offset, std::size_t first_column) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] != 0)
      features.entries.push_back({static_cast<std::uint32_t>(first_column + i), inputs[i]});
  }
  features.end_row();
  offsets.push_back(offset);
}

std::vector<double> fit_softmax(const Questions& questions, std::span<const double> deviations) {
  Point point = evaluate(questions, deviations, Vector(deviations.size() + 1));
  std::deque<Step> steps;
  for (std::size_t step = 0; step < kMostSteps; ++step) {
    const Vector direction = newton_step(point.gradient, steps);
    Point next = point;
    for (int halvings = 0; halvings < 20 && next.loss >= point.loss; ++halvings)
      next =
          evaluate(questions, deviations, plus(point.at, -std::ldexp(1.0, -halvings), direction));
    if (!(next.loss < point.loss - 1e-4)) break;
    steps.push_front({plus(next.at, -1, point.at), plus(next.gradient, -1, point.gradient)});
    if (inner(steps[0].moved, steps[0].turned) <= 0) steps.pop_front();
    if (steps.size() > kMemory) steps.pop_back();
    point = std::move(next);
  }
  for (std::size_t i = 0; i < deviations.size(); ++i) point.at[i] *= deviations[i];
  point.at.pop_back();
  return point.at;
}

}  // namespace sameish::matching
