#include <tuple>

#include "core/parallel.hpp"
#include "match/records/made_up.hpp"

namespace sameish::matching::records {
namespace {

/// Small enough that a few thousand rows are a large table.
const Effort kScreened{.screens = true, .pilot_records = 600};

std::vector<std::tuple<std::uint32_t, std::uint32_t, float>> links_of(const Matched& run) {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, float>> links;
  links.reserve(run.linkage.links.size());
  for (const RecordLink& link : run.linkage.links)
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
