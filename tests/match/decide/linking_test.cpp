#include "match/decide/linking.hpp"

#include "support/match_tasks.hpp"
#include "support/support.hpp"

namespace sameish::matching {
namespace {

Candidate same_as(Item a, Item b, float probability) {
  return {{a, b, Relation::same_as}, probability};
}

Problem problem_of(const std::vector<std::size_t>& source_sizes) {
  const Task task = TaskBuilder(source_sizes).build();
  return pose_problem(task, pools_of_targets(task), Duplicates::estimate);
}

Choice choose(const Problem& problem, const std::vector<Candidate>& candidates) {
  return choose_links(candidates, problem, 0.5);
}

Prediction predict(const Problem& problem, const std::vector<Candidate>& candidates,
                   const LinkOptions& options = {}) {
  return link_candidates(problem, candidates, {}, {}, options, 0, ignore_progress);
}

TEST(ChooseLinks, GivesANodeOnePartnerInASourceWithoutDuplicates) {
  const Choice choice = choose(problem_of({2, 2}), {same_as(0, 3, 0.6F), same_as(0, 2, 0.9F)});
  EXPECT_THAT(choice.groups, ElementsAre(0, 1, 0, 2));
}

TEST(ChooseLinks, NeverJoinsARejectedPairThroughAThirdNode) {
  Problem problem = problem_of({3});
  problem.cannot_link = {make_pair_key(0, 2)};
  EXPECT_THAT(choose(problem, {same_as(0, 1, 0.9F), same_as(1, 2, 0.8F)}).groups,
              ElementsAre(0, 0, 1));
}

TEST(ChooseLinks, JoinsNoTwoGroupsOverOneBridge) {
  const std::vector<Candidate> candidates{same_as(0, 1, 1), same_as(2, 3, 1), same_as(1, 2, 0.9F)};
  EXPECT_THAT(choose(problem_of({4}), candidates).groups, ElementsAre(0, 0, 1, 1));
}

TEST(ChooseLinks, GivesAnImpliedLinkItsOwnProbability) {
  const Choice choice =
      choose(problem_of({3}), {same_as(0, 1, 1), same_as(1, 2, 1), same_as(0, 2, 0.4F)});
  ASSERT_EQ(choice.implied.size(), 1);
  EXPECT_EQ(ends_of(choice.implied[0].link), make_pair_key(0, 2));
  EXPECT_LT(choice.implied[0].probability, choice.links.back().probability);
}

TEST(LinkCandidates, SaysThatALinkIsImpliedAndHowCoherentItsClusterIs) {
  const Prediction found =
      predict(problem_of({3}), {same_as(0, 1, 1), same_as(0, 2, 0.4F), same_as(1, 2, 1)});
  EXPECT_THAT(found.links.at(2).reason, testing::StartsWith("follows from other sameAs links"));
  EXPECT_FLOAT_EQ(found.cluster_coherence[0], 0.8F);
}

TEST(LinkCandidates, AsksOnceAboutTwoClusters) {
  const Prediction found =
      predict(problem_of({4}), {same_as(0, 1, 1), same_as(0, 2, 0.3F), same_as(1, 2, 0.3F),
                                same_as(1, 3, 0.2F), same_as(2, 3, 1)});
  EXPECT_EQ(std::ranges::count_if(
                found.review, [](const ReviewPair& pair) { return pair.from < 2 && pair.to >= 2; }),
            1);
}

TEST(LinkCandidates, AsksAboutNoPairThatAKeyJoins) {
  Problem problem = problem_of({4});
  problem.keyed = {make_pair_key(0, 1)};
  const Prediction found = predict(problem, {same_as(0, 1, 0.6F), same_as(2, 3, 0.6F)});
  ASSERT_EQ(found.review.size(), 1);
  EXPECT_EQ(found.review[0].from, 2);
}

TEST(LinkCandidates, WritesEveryPairOfALargeGroup) {
  // Two halves that are joined last have 4,900 pairs between them, and one of those is a candidate.
  Problem problem = problem_of({140});
  problem.by_literals = [](Item /*a*/, Item /*b*/) { return 0.9F; };
  std::vector<Candidate> candidates;
  for (Item item = 1; item < 140; ++item)
    candidates.push_back(same_as(item - 1, item, item == 70 ? 0.6F : 0.9F));
  EXPECT_EQ(predict(problem, candidates).links.size(), 140 * 139 / 2);
}

TEST(ChooseLinks, LetsCopiesShareTheirPartner) {
  Problem problem = problem_of({1, 2});
  problem.pairing.originals = {0, 1, 1};
  EXPECT_EQ(
      choose(problem, {same_as(0, 1, 0.9F), same_as(0, 2, 0.9F), same_as(1, 2, 1)}).links.size(),
      3);
}

TEST(ChooseLinks, JoinsWhatAKeyJoinsUnlessItClashes) {
  Problem problem = problem_of({4});
  problem.keyed = {make_pair_key(0, 1), make_pair_key(1, 2)};
  problem.clash = [](Item a, Item b) { return unordered_pair(a, b) == make_pair_key(0, 2); };
  const Choice choice = choose(problem, {same_as(0, 1, 0.01F)});
  EXPECT_THAT(choice.groups, ElementsAre(0, 0, 1, 2));
  EXPECT_EQ(choice.links.at(0).probability, 1);
}

TEST(BestOfEachPair, KeepsTheLikeliestRelationOfAskedPairs) {
  Problem problem = problem_of({4});
  problem.asked = {true, false, false, false};
  const std::vector<Candidate> candidates{
      same_as(0, 1, 0.3F), {{1, 0, Relation::broad_match}, 0.6F}, same_as(2, 3, 1)};
  const std::vector<Candidate> best = best_of_each_pair(problem, candidates);
  ASSERT_EQ(best.size(), 1);
  EXPECT_EQ(best[0].link, candidates[1].link);
}

TEST(LinkCandidates, AddsWhatFollowsFromKnownLinks) {
  TaskBuilder builder({3});
  builder.link(0, 1);
  builder.link(1, 2);
  const Task task = builder.build();
  const std::vector<NewLink> links =
      predict(pose_problem(task, pools_of_targets(task), Duplicates::estimate), {}).links;
  ASSERT_EQ(links.size(), 1);
  EXPECT_EQ(std::pair(links[0].from, links[0].to), std::pair(0U, 2U));
  EXPECT_EQ(links[0].reason, "follows from known sameAs links");
}

TEST(RankCandidates, PutsTheLinkFirst) {
  const std::vector<Candidate> candidates{same_as(0, 1, 0.7F), same_as(0, 2, 0.6F)};
  const std::vector<NewLink> links{{0, 2, Relation::same_as, 0.6F, ""}};
  const std::vector<RankedCandidate> ranked =
      rank_candidates(problem_of({1, 2}), candidates, links, 1);
  ASSERT_EQ(ranked.size(), 3);
  EXPECT_EQ(ranked[0].candidate, 2);
}

TEST(LinkCandidates, ClustersAlongTheChosenRelationsAndSaysHowSure) {
  Problem problem = problem_of({5});
  problem.known = {{0, 1, Relation::close_match}};
  const std::vector<Candidate> candidates{same_as(2, 3, 0.75F), same_as(3, 4, 0.25F)};
  EXPECT_THAT(predict(problem, candidates).clusters, ElementsAre(0, 1, 2, 2, 3));
  const Prediction wide = predict(problem, candidates, {.cluster_by = {Relation::close_match}});
  EXPECT_THAT(wide.clusters, ElementsAre(0, 0, 1, 1, 2));
  EXPECT_THAT(wide.cluster_confidence, ElementsAre(1, 1, 0.75F, 0.75F, 0.75F));
}

}  // namespace
}  // namespace sameish::matching
