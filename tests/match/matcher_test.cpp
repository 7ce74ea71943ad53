#include "match/matcher.hpp"

#include <algorithm>

#include "support/match_tasks.hpp"
#include "support/support.hpp"

namespace sameish::matching {
namespace {

Matching match_twins(const Task& task, const Parameters& saved = {}) {
  Monitor monitor;
  return match_cohort(task, {}, {}, kernels::Backend::simd, Random(0), monitor, saved);
}

void expect_twins(const Prediction& prediction, std::ptrdiff_t least) {
  const auto right = std::ranges::count_if(
      prediction.links, [](const NewLink& link) { return link.to == link.from + 400; });
  EXPECT_GT(right, least);
  EXPECT_LT(std::ssize(prediction.links) - right, 5);
}

TEST(Matcher, LearnsParametersThatServeAgainWithNoTraining) {
  const Matching fitted = match_twins(twin_graphs(400, 110));
  EXPECT_THAT(fitted.diagnostics.evidence, testing::IsSupersetOf({"neighbours", "propagation"}));
  expect_twins(fitted.prediction, 280);
  EXPECT_EQ(fitted.prediction.estimate.held_out_links, 22);

  const Matching applied = match_twins(twin_graphs(400, 300), fitted.parameters);
  expect_twins(applied.prediction, 95);
  EXPECT_EQ(applied.prediction.estimate.held_out_links, 0);

  Parameters outdated = fitted.parameters;
  outdated.identity.value().features.back() = "a feature of another release";
  EXPECT_EQ(match_twins(twin_graphs(400, 300), outdated).prediction.estimate.held_out_links, 60);
}

}  // namespace
}  // namespace sameish::matching
