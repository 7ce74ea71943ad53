#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/parallel.hpp"
#include "match/records/made_up.hpp"

namespace sameish::matching::records {
namespace {

TEST(RecordMatcher, FindsAFewDuplicates) {
  const Matched run({people_with_copies(500, 15)});
  EXPECT_EQ(run.right(), 15);
  EXPECT_EQ(run.wrong(), 0);
}

TEST(RecordMatcher, FindsNothingWhereNothingIs) {
  for (const auto& tables : {std::vector{made_people(0, 300, 3)},
                             std::vector{made_people(0, 200), made_people(200, 400)}}) {
    const Matched run(tables);
    EXPECT_THAT(run.linkage.links, testing::IsEmpty());
    EXPECT_TRUE(run.linkage.estimate.can_tell);
  }
}

TEST(RecordMatcher, LinksNothingByCategoriesAlone) {
  MadeTable table{{"a", "b", "c", "d"}, {}};
  Random random(1);
  for (std::size_t row = 0; row < 300; ++row) {
    MadeRow& added = table.rows.emplace_back(MadeRow{row, {}});
    for (int column = 0; column < 4; ++column)
      added.cells.emplace_back(random.chance(0.5) ? "yes" : "no");
  }
  EXPECT_THAT(Matched({table}).linkage.links, testing::IsEmpty());
}

TEST(RecordMatcher, KeepsHouseholdsApart) {
  const Matched run({people_with_copies(600, 60, 3)});
  EXPECT_GE(run.right(), 58);
  EXPECT_EQ(run.wrong(), 0);
}

TEST(RecordMatcher, FollowsPeopleWhoMovedBetweenTables) {
  MadeTable later = made_people(0, 400, 2);
  const MadeTable homes = made_people(1000, 1100);
  for (std::size_t row = 0; row < 100; ++row)
    std::copy_n(homes.rows[row].cells.begin() + 3, 2, later.rows[4 * row].cells.begin() + 3);
  const Matched run({made_people(0, 500, 2), later});
  EXPECT_GE(run.right(), 395);
  EXPECT_EQ(run.wrong(), 0);
}

TEST(RecordMatcher, GivesEveryCopyItsPartner) {
  MadeTable second = made_people(0, 200);
  Random random(1);
  for (std::size_t copy = 0; copy < 30; ++copy)
    second.rows.push_back(mistyped(second.rows[0], random));
  second.rows.push_back(second.rows[1]);
  const Matched run({made_people(0, 200), second});
  EXPECT_EQ(run.right(), 198 + 32 * 31 / 2 + 3);
  EXPECT_EQ(run.wrong(), 0);
  EXPECT_THAT(run.scorer.duplicate_shares(), ElementsAre(0, testing::Gt(0.1)));
}

TEST(RecordMatcher, MatchesAnyNumberOfSources) {
  for (const std::size_t sources : {3, 9}) {
    const Matched run(std::vector(sources, made_people(0, 40)));
    EXPECT_EQ(run.right(), 40 * sources * (sources - 1) / 2);
    EXPECT_EQ(run.wrong(), 0);
  }
}

TEST(RecordMatcher, TakesARealIdAsEvidenceButNoRowNumber) {
  const auto tables_with = [](bool real) {
    std::vector<MadeTable> tables(2, {{"id", "shelf"}, {}});
    for (std::size_t row = 0; row < 200; ++row) {
      const std::size_t id =
          real ? 9'780'000'000'000 + Random(row % 100).below(999'999'999) : row % 100;
      tables[row / 100].rows.push_back(
          {row % 100, {std::to_string(id), row % 2 == 0 ? "top" : "low"}});
    }
    return tables;
  };
  const Matched real(tables_with(true));
  EXPECT_EQ(real.right(), 100);
  EXPECT_EQ(real.wrong(), 0);
  EXPECT_THAT(Matched(tables_with(false)).linkage.links, testing::IsEmpty());
}

TEST(RecordMatcher, JoinsNoTwoGroupsByOneBridge) {
  MadeTable table = people_with_copies(200, 100);
  table.rows[1].cells[1] = table.rows[201].cells[1] = table.rows[0].cells[1];
  for (std::size_t copy = 0; copy < 8; ++copy) table.rows.push_back(table.rows[copy % 2]);
  MadeRow bridge = table.rows[0];
  std::copy_n(table.rows[1].cells.begin() + 3, 2, bridge.cells.begin() + 3);
  table.rows.push_back(bridge);
  const Matched run({table});
  EXPECT_NE(run.linkage.clusters[0], run.linkage.clusters[1]);
  EXPECT_EQ(run.linkage.clusters[0], run.linkage.clusters[300]);
}

TEST(RecordMatcher, ObeysGuidance) {
  MadeTable table = people_with_copies(200, 0);
  for (std::size_t row = 0; row < 40; ++row) table.rows.push_back(table.rows[row]);
  table.rows[201].cells[2] = "1929-01-02";
  table.rows[51].cells[4] = table.rows[50].cells[4];
  table.rows[51].cells[2] = table.rows[50].cells[2];
  const Matched run({table}, {.known = {make_pair_key(61, 60)},
                              .rejected = {make_pair_key(0, 200)},
                              .keys = {4},
                              .must_agree = {2},
                              .duplicates = {}});
  const Labels& clusters = run.linkage.clusters;
  EXPECT_NE(clusters[0], clusters[200]);
  EXPECT_NE(clusters[1], clusters[201]);
  EXPECT_EQ(clusters[50], clusters[51]);
  EXPECT_EQ(clusters[60], clusters[61]);
  EXPECT_EQ(run.linkage.links.size(), 38 + 1);
}

TEST(RecordMatcher, JoinsWholeClustersByOneKnownLink) {
  MadeTable table = people_with_copies(200, 50);
  for (std::size_t copy = 0; copy < 10; ++copy) table.rows.push_back(table.rows[copy % 2]);
  Guidance guidance;
  guidance.known = {make_pair_key(0, 1)};
  const Labels clusters = Matched({table}, guidance).linkage.clusters;
  EXPECT_EQ(std::ranges::count(clusters, clusters[0]), 14);
}

TEST(RecordMatcher, SeeksOnlyWhatIsAsked) {
  const Matched run({people_with_copies(200, 50)}, {}, {.only = {203, 100}, .top = 2});
  ASSERT_EQ(run.linkage.links.size(), 1);
  EXPECT_EQ(run.linkage.links[0].a, 3);
  ASSERT_EQ(run.linkage.top.size(), 4);
  EXPECT_EQ(run.linkage.top[2].candidate, 3);
}

TEST(RecordMatcher, DependsOnNeitherRowOrderNorThreads) {
  const auto links_of = [](const MadeTable& table, std::size_t threads) {
    std::multiset<std::tuple<std::size_t, std::size_t, float>> links;
    with_threads(threads, [&] {
      const Matched run({table}, {}, {.threshold = 0.01, .only = {}});
      for (const JoinedPair& link : run.linkage.links)
        links.emplace(std::min(run.things[link.a], run.things[link.b]),
                      std::max(run.things[link.a], run.things[link.b]), link.probability);
    });
    return links;
  };
  MadeTable table = people_with_copies(900, 200, 2);
  const auto first = links_of(table, 1);
  Random(1).shuffle(table.rows);
  EXPECT_EQ(links_of(table, 3), first);
}

TEST(RecordMatcher, ChecksItselfOnKnownLinksThatItHides) {
  Guidance guidance;
  for (std::uint32_t row = 0; row < 90; ++row)
    guidance.known.push_back(make_pair_key(row, 600 + row));
  const Matched run({people_with_copies(600, 300)}, guidance);
  EXPECT_THAT(run.linkage.estimate.rests_on, testing::HasSubstr("did not see"));
  EXPECT_EQ(run.linkage.estimate.held_out_links, 30);
  EXPECT_EQ(run.right(), 210);
  EXPECT_GT(run.expected().precision.value, 0.95);
  EXPECT_LT(run.expected().precision.low, run.expected().precision.value);
}

TEST(RecordMatcher, ExplainsAPair) {
  MadeTable table = people_with_copies(200, 50);
  table.rows[200] = table.rows[0];
  table.rows[200].cells[0] += 'x';
  table.rows[200].cells[4] = "0987654321";
  const Matched run({table});
  EXPECT_THAT(
      run.scorer.reason(200, 0),
      AllOf(testing::StartsWith("same "), testing::EndsWith("; similar given; different phone")));
  const Breakdown parts = run.scorer.breakdown(0, 200);
  float sum = parts.prior + parts.context;
  for (const FieldScore& field : parts.fields) sum += field.bits;
  EXPECT_NEAR(sum, run.scorer.score(0, 200).match_weight, 1e-3);
  const FieldWeight surname = run.scorer.field_weights()[1];
  EXPECT_GT(surname.agreeing, 0);
  EXPECT_LT(surname.differing, 0);
}

TEST(RecordMatcher, OffersBothSidesForReview) {
  const Matched run({people_with_copies(300, 100, 2)}, {}, {.only = {}, .review = 30});
  const std::vector<PairToAsk>& review = run.linkage.review;
  ASSERT_EQ(review.size(), 30);
  EXPECT_GE(std::ranges::count(review, true, &PairToAsk::linked), 10);
  EXPECT_GE(std::ranges::count(review, false, &PairToAsk::linked), 10);
  EXPECT_GE(std::ranges::count(review, true, &PairToAsk::random), 1);
}

}  // namespace
}  // namespace sameish::matching::records
