#include <tuple>

#include "core/parallel.hpp"
#include "match/records/candidates.hpp"
#include "match/records/made_up.hpp"
#include "match/records/prepared.hpp"
#include "match/records/sieve.hpp"

namespace sameish::matching::records {
namespace {

/// Small enough that a few thousand rows are a large table.
const Effort kScreened{.screens = true, .pilot_records = 600};

std::vector<std::tuple<std::uint32_t, std::uint32_t, float>> links_of(const Matched& run) {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, float>> links;
  links.reserve(run.linkage.links.size());
  for (const JoinedPair& link : run.linkage.links)
    links.emplace_back(link.a, link.b, link.probability);
  return links;
}

MadeTable mistyped_people(std::size_t first, std::size_t last) {
  MadeTable table = made_people(first, last, 2);
  Random random(5);
  for (MadeRow& row : table.rows) row = mistyped(row, random);
  return table;
}

TEST(Pilot, DropsMostCandidatesAndHardlyALink) {
  for (const auto& tables : {std::vector{people_with_copies(2500, 2500, 2)},
                             std::vector{made_people(0, 5000, 2), mistyped_people(4000, 5100)}}) {
    const Matched whole(tables);
    const Matched screened(tables, {}, {}, kScreened);
    EXPECT_LT(2 * screened.linkage.candidates, whole.linkage.candidates);
    EXPECT_GE(100 * screened.right(), 99 * whole.right());
    EXPECT_GT(whole.right(), 950);
    EXPECT_LE(screened.wrong(), whole.wrong());
  }
}

TEST(Pilot, DropsNothingWhereItSeesFewLinks) {
  const Matched whole({people_with_copies(5000, 20)});
  const Matched screened(whole.tables, {}, {}, kScreened);
  EXPECT_EQ(screened.linkage.candidates, whole.linkage.candidates);
  EXPECT_EQ(links_of(screened), links_of(whole));
}

TEST(Pilot, DoesNotDependOnTheThreads) {
  const std::vector tables{people_with_copies(2500, 2500)};
  const auto expected = links_of(Matched(tables, {}, {}, kScreened));
  with_threads(1, [&] { EXPECT_EQ(links_of(Matched(tables, {}, {}, kScreened)), expected); });
}

TEST(Sieve, KeepsMistypedCopiesAndDropsHouseholds) {
  constexpr std::uint32_t kPeople = 1000;
  const Matched run({people_with_copies(kPeople, kPeople, 2)});
  const Values& values = run.dataset.prepared().values;
  std::vector<Pair> pairs;
  std::vector<float> is_copy;
  for (std::uint32_t row = 0; row < kPeople; ++row) {
    for (const std::uint32_t other : {row + kPeople, row ^ 1U}) {
      pairs.push_back(unordered_pair(values.numbers[row], values.numbers[other]));
      is_copy.push_back(other >= kPeople ? 1 : 0);
    }
  }
  const Sieve sieve(values, plan_searches(values).fields, std::span(pairs).first(kPeople), is_copy);
  std::vector<Pair> copies;
  for (std::size_t at = kPeople; at < pairs.size(); at += 2) copies.push_back(pairs[at]);
  std::vector<Pair> unseen(pairs.begin() + kPeople, pairs.end());
  sieve.sift(unseen, 0);
  EXPECT_EQ(unseen, copies);
}

TEST(RecordMatcher, GivesTheSameLinksAmongBlankRows) {
  MadeTable table = people_with_copies(12, 1);
  table.rows.insert(table.rows.end(), 30'000, {99, std::vector<std::string>(table.header.size())});
  const Matched run({table});
  ASSERT_EQ(run.linkage.links.size(), 1);
  EXPECT_EQ(make_pair_key(run.linkage.links[0].a, run.linkage.links[0].b), make_pair_key(0, 12));
  EXPECT_GT(run.linkage.links[0].probability, 0.9);
}

TEST(RecordMatcher, LinksEveryPairOfManyEqualRowsAlike) {
  MadeTable table = people_with_copies(300, 30);
  table.rows.insert(table.rows.end(), 400, table.rows[299]);
  const Matched run({table});
  EXPECT_EQ(run.right(), 30 + 401 * 400 / 2);
  EXPECT_EQ(run.wrong(), 0);
  const std::vector pairs{make_pair_key(299, 400), make_pair_key(298, 400),
                          make_pair_key(500, 600)};
  std::vector<std::string> reasons(pairs.size());
  run.scorer.for_each_reason(pairs, ignore_progress,
                             [&](std::size_t at, const std::string& one) { reasons[at] = one; });
  EXPECT_EQ(reasons, (std::vector{run.scorer.reason(299, 400), run.scorer.reason(298, 400),
                                  run.scorer.reason(299, 400)}));
  EXPECT_NE(reasons[0], reasons[1]);
}

}  // namespace
}  // namespace sameish::matching::records
