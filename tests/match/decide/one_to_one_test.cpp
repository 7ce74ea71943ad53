#include "match/decide/one_to_one.hpp"
#include "match/decide/candidate_pairs.hpp"
#include "support/match_tasks.hpp"
#include "support/support.hpp"

namespace sameish::matching {
namespace {

TEST(OneToOne, SharesANodeBetweenEqualCandidatesAndLeavesRoomForNone) {
  const Pairing pairing({0, 0, 0, 1, 1, 1, 1}, 2);
  const auto scored = [](Item a, Item b, float score) {
    return Candidate{{a, b, Relation::same_as}, 0, score};
  };
  std::vector<Candidate> candidates{scored(0, 3, 10), scored(0, 4, 10), scored(1, 5, 10),
                                    scored(2, 6, -10)};
  assign_probabilities(pairing, std::vector<bool>(pairing.slots()), std::vector<bool>(7, true),
                       candidates);
  EXPECT_NEAR(candidates[0].probability, 0.5, 0.01);
  EXPECT_NEAR(candidates[1].probability, 0.5, 0.01);
  EXPECT_GT(candidates[2].probability, 0.99);
  EXPECT_LT(candidates[3].probability, 0.01);
}

TEST(OneToOne, LetsCopiesCompeteAsOne) {
  Pairing pairing({0, 1, 1}, 2);
  pairing.originals = {0, 1, 1};
  std::vector<Candidate> candidates{{{0, 1, Relation::same_as}, 0, 10},
                                    {{0, 2, Relation::same_as}, 0, 10}};
  assign_probabilities(pairing, std::vector<bool>(pairing.slots()), std::vector<bool>(3, true),
                       candidates);
  EXPECT_GT(candidates[0].probability, 0.99);
  EXPECT_GT(candidates[1].probability, 0.99);
}

TEST(JudgeCandidates, SeesTheWrongLinksOfNodesThatHaveNoPartner) {
  // Of 2,000 nodes a side, 500 have a known partner and 500 an unknown one. Every node has a
  // lookalike too, which wins where there is no partner; for one in four, that makes a wrong link.
  TaskBuilder builder({2000, 2000});
  for (Item item = 0; item < 500; ++item) builder.link(item, item + 2000);
  const Task task = builder.build();
  const Problem problem = pose_problem(task, pools_of_targets(task), Duplicates::no);
  const HiddenGroups held(problem.same, {}, Random(0));
  Problem shown = problem;
  shown.same = held.remaining;
  std::vector<Candidate> candidates;
  for (Item item = 0; item < 2000; ++item) {
    if (item < 1000 && shown.same[item] != shown.same[item + 2000])
      candidates.push_back({{item, item + 2000, Relation::same_as}, 0, 15});
    if (item % 4 != 0) continue;
    const Item lookalike = item < 500 ? 1001 + item : item;
    if (item < 500) candidates.push_back({{lookalike, item + 2000, Relation::same_as}, 0, 6});
    if (item < 500 || item >= 1000)
      candidates.push_back({{item, lookalike + 2000, Relation::same_as}, 0, 6});
  }
  assign_probabilities(shown.pairing, taken_slots(shown.pairing, shown.same), shown.asked,
                       candidates);
  double right = 0;
  double all = 0;
  for (const CheckedLink& link : judge_candidates(held, shown, candidates).checked) {
    all += link.candidate.probability > 0.5F ? link.weight : 0;
    right += link.candidate.probability > 0.5F && link.right ? link.weight : 0;
  }
  EXPECT_NEAR(right / all, 500.0 / (500 + 250), 0.12);
}

TEST(JudgeCandidates, SeesFewerOfTheWrongLinksAmongDuplicates) {
  TaskBuilder builder({2000, 2000});
  for (Item item = 0; item < 500; ++item) builder.link(item, item + 2000);
  const Task task = builder.build();
  const auto links_per_sampled = [&](Duplicates duplicates) {
    Problem shown = pose_problem(task, pools_of_targets(task), duplicates);
    const HiddenGroups held(shown.same, {}, Random(0));
    shown.same = held.remaining;
    return judge_candidates(held, shown, {}).sampling.value_or(Sampling()).per_link;
  };
  // Only a link to one of the known quarter of the nodes can be told to be wrong.
  EXPECT_GT(links_per_sampled(Duplicates::no), 1);
  EXPECT_GT(links_per_sampled(Duplicates::yes), 2 * links_per_sampled(Duplicates::no));
}

TEST(HiddenGroups, BreakUpAFifthOfTheGroupsUnlessTheyAreFew) {
  Labels same;
  for (std::uint32_t item = 0; item < 200; ++item) same.push_back(item / 2);
  const HiddenGroups held(same, {.least = 8}, Random(0));
  EXPECT_EQ(held.nodes.size(), 40);
  EXPECT_EQ(members_by_label(held.remaining).rows(), 80 + 40);
  same.resize(20);
  EXPECT_TRUE(HiddenGroups(same, {.least = 8}, Random(0)).nodes.empty());
}

}  // namespace
}  // namespace sameish::matching
