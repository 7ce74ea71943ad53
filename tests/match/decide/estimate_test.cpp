#include "match/decide/estimate.hpp"

#include "match/decide/validation.hpp"
#include "support/support.hpp"

namespace sameish::matching {
namespace {

/// A thousand sameAs links at a probability of 0.9, of which so many are right.
Validation with_right(float right) {
  const Candidate link{{0, 1, Relation::same_as}, 0.9F};
  Validation validation;
  validation.checked = {{link, true, right}, {link, false, 1000 - right}};
  validation.links = validation.units = validation.weights[0] = 1000;
  return validation;
}

TEST(Estimate, CorrectsTheWrittenLinksByTheHoldOutOfTheirRelation) {
  const Validation validation = with_right(600);
  Findings findings{.tallies = {{0.9F, 100}}, .validations = {&validation}};
  const QualityEstimate estimate = estimate_quality(findings, 0.5);
  const auto [threshold, links, precision, recall] = estimate.at(0.5);
  EXPECT_TRUE(estimate.can_tell);
  EXPECT_NEAR(precision.value, 0.6, 0.01);
  EXPECT_NEAR(recall.value, 0.6, 0.01);
  EXPECT_NEAR(precision.low, 0.57, 0.01);
  EXPECT_NEAR(precision.high, 0.63, 0.01);

  findings.tallies.push_back({1, 100, false, Relation::related});
  EXPECT_NEAR(estimate_quality(findings, 0.5).at(0.5).precision.value, 0.8, 0.01);
}

TEST(Estimate, CannotTellWithNothingToCheckBy) {
  const QualityEstimate estimate = estimate_quality({.tallies = {{0.9F, 100}}}, 0.5);
  EXPECT_FALSE(estimate.can_tell);
  EXPECT_NEAR(estimate.at(0.5).precision.value, 0.9, 0.01);
}

TEST(Estimate, AllowsForLookalikesAmongTheDoubtfulLinks) {
  const Findings findings{.tallies = {{1, 5000}, {1, 5000, true}}, .allowance = {0.1, 0.4}};
  const Range precision = estimate_quality(findings, 0.5).at(0.5).precision;
  EXPECT_NEAR(precision.value, 0.95, 0.001);
  EXPECT_NEAR(precision.low, 0.8, 0.01);
}

TEST(Estimate, TrustsASampleWithNoWrongLinkOnlyAsFarAsItCouldHaveShownOne) {
  Validation validation = with_right(1000);
  const auto precision = [&](double links_per_sampled) {
    validation.sampling = {1, links_per_sampled};
    const Findings findings{.tallies = {{0.9F, 2000}}, .validations = {&validation}};
    return estimate_quality(findings, 0.5).at(0.5).precision;
  };
  EXPECT_GT(precision(1).low, 0.99);
  // Of the 200 wrong links that the probabilities foresee, this sample would show one at the most.
  EXPECT_LT(precision(200).value, 0.95);
  EXPECT_LT(precision(200).low, 0.9);
}

}  // namespace
}  // namespace sameish::matching
