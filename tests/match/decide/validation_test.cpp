#include "match/decide/validation.hpp"

#include <algorithm>

#include "support/support.hpp"

namespace sameish::matching {
namespace {

/// A thousand links at one probability, of which so many in ten are right.
Validation checked_at(float probability, int right_in_ten) {
  Validation validation;
  for (int i = 0; i < 1000; ++i)
    validation.checked.push_back(
        {{{static_cast<Item>(i), 1000, Relation::same_as}, probability}, i % 10 < right_in_ten, 1});
  validation.links = validation.units = validation.weights[0] = 1000;
  return validation;
}

TEST(Calibration, MovesAProbabilityToTheShareThatIsRight) {
  const Validation validation = checked_at(0.9F, 6);
  EXPECT_NEAR(Calibration(validation)(validation.checked[0].candidate), 0.6, 0.02);
  EXPECT_NEAR(Calibration(Validation())(validation.checked[0].candidate), 0.9, 1e-4);
}

TEST(Calibration, AllowsForTrueLinksThatAreNotKnown) {
  Validation validation = checked_at(0.9F, 3);
  validation.completeness = 0.5;
  EXPECT_NEAR(Calibration(validation)(validation.checked[0].candidate), 0.6, 0.03);
}

TEST(Completeness, IsTheShareOfTheSurestLinksThatAreKnown) {
  EXPECT_NEAR(completeness_of(checked_at(0.99F, 5).checked), 0.5, 0.02);
  EXPECT_EQ(completeness_of(checked_at(0.99F, 10).checked), 1);
}

TEST(Calibration, NeverSeesTheLinkThatChecksIt) {
  Validation validation = checked_at(0.9F, 6);
  Validation changed = validation;
  changed.checked[0].right = false;
  cross_calibrate(validation);
  cross_calibrate(changed);
  EXPECT_EQ(validation.checked[0].candidate.probability, changed.checked[0].candidate.probability);
}

}  // namespace
}  // namespace sameish::matching
