#include "match/decide/problem.hpp"

#include "match/decide/duplicates.hpp"
#include "match/decide/hold_out.hpp"
#include "support/match_tasks.hpp"
#include "support/support.hpp"

namespace sameish::matching {
namespace {

TEST(Problem, KnowsWhatTheLinksSettle) {
  TaskBuilder builder({3, 3});
  builder.link(0, 3);
  builder.link(4, 1, Relation::broad_match);
  Task task = builder.build();
  task.rejected = {{2, 5, Relation::same_as}};
  task.only = {2};
  const Problem problem = pose_problem(task, pools_of_targets(task), Duplicates::estimate);
  EXPECT_THAT(problem.same, ElementsAre(0, 1, 2, 0, 3, 4));
  EXPECT_THAT(problem.cannot_link, ElementsAre(make_pair_key(1, 4), make_pair_key(2, 5)));
  EXPECT_THAT(problem.asked, ElementsAre(false, false, true, false, false, false));
  EXPECT_THAT(problem.too_rare, ElementsAre(Relation::broad_match));
  EXPECT_TRUE(problem.aligns);
  EXPECT_FALSE(problem.relates);
}

TEST(Problem, LeavesSameAsToTheRelationsInsideOneSource) {
  TaskBuilder builder({20});
  for (Item item = 0; item < 10; ++item) builder.link(item, item + 10, Relation::related);
  const Task task = builder.build();
  const Problem problem = pose_problem(task, pools_of_targets(task), Duplicates::estimate);
  EXPECT_TRUE(problem.relates);
  EXPECT_FALSE(problem.aligns);
}

TEST(EstimateDuplicates, FollowsTheUserAndThenTheGroups) {
  const Pairing pairing({0, 0, 1, 1}, 2);
  EXPECT_THAT(estimate_duplicates(pairing, Duplicates::estimate, {0, 1, 0, 1}),
              ElementsAre(false, false));
  EXPECT_THAT(estimate_duplicates(pairing, Duplicates::estimate, {0, 1, 0, 0}),
              ElementsAre(false, true));
  EXPECT_THAT(estimate_duplicates(pairing, Duplicates::no, {0, 1, 0, 0}),
              ElementsAre(false, false));
  EXPECT_THAT(estimate_duplicates(Pairing({0, 0}, 1), Duplicates::estimate, {0, 1}),
              ElementsAre(true));
}

TEST(HiddenGroups, LeaveOneDecoyOfEachUnlessTheyAreFew) {
  Labels same;
  for (std::uint32_t node = 0; node < 60; ++node) same.push_back(node / 3);
  const HiddenGroups hidden(same, {.least = 4}, Random(0));
  EXPECT_EQ(hidden.nodes.size(), 4 * 3);
  EXPECT_EQ(members_by_label(hidden.remaining).rows(), 16 + 12);
  std::vector<int> decoys(20);
  for (const std::uint32_t node : hidden.nodes) decoys[same[node]] += hidden.is_decoy(node) ? 1 : 0;
  EXPECT_EQ(std::ranges::count(decoys, 1), 4);
  EXPECT_EQ(std::ranges::count(hidden.is_absent, true), 8);
  EXPECT_EQ(HiddenGroups(same, {.least = 5}, Random(0)).remaining, same);
}

TEST(HoldOut, KeepsUnitsWholeAndWithinItsLimits) {
  SparseRows<std::uint32_t> twos;
  for (std::uint32_t unit = 0; unit < 50; ++unit) {
    twos.entries.insert(twos.entries.end(), {2 * unit, 2 * unit + 1});
    twos.end_row();
  }
  Random random(0);
  const HoldOut split = hold_out(twos, {}, random);
  EXPECT_EQ(split.held.size(), 20);
  EXPECT_EQ(split.kept.size(), 80);
  for (const std::uint32_t node : split.held) EXPECT_THAT(split.held, testing::Contains(node ^ 1U));
  EXPECT_EQ(hold_out(twos, {.most = 3}, random).held.size(), 6);
  EXPECT_EQ(hold_out(indices_below(4), {.least = 2}, random).held.size(), 2);
}

}  // namespace
}  // namespace sameish::matching
