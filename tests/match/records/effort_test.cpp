#include <tuple>

#include "core/parallel.hpp"
#include "match/records/made_up.hpp"
#include "sameish/error.hpp"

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

std::vector<std::string> score_each(std::string_view shared,
                                    const std::vector<std::string>& requests) {
  std::vector<std::string> replies;
  replies.reserve(requests.size());
  for (const std::string& request : requests) replies.push_back(score_part(shared, request, 1));
  return replies;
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

TEST(Pilot, DependsOnNeitherThreadsNorWorkers) {
  const std::vector tables{people_with_copies(2500, 2500)};
  const auto expected = links_of(Matched(tables, {}, {}, kScreened));
  Effort spread = kScreened;
  spread.elsewhere = score_each;
  with_threads(1, [&] { EXPECT_EQ(links_of(Matched(tables, {}, {}, spread)), expected); });
}

TEST(Elsewhere, GivesWhatOneProcessDoes) {
  std::vector tables{made_people(0, 300, 2), mistyped_people(100, 400)};
  for (MadeTable& table : tables) {
    table.header.emplace_back("title");
    for (MadeRow& row : table.rows) {
      Random own(row.thing);
      row.cells.push_back(made_word(own, 3) + " desk lamp 40w type x" + std::to_string(row.thing));
    }
  }
  const Matched here(tables);
  const Matched spread(tables, {}, {}, {.elsewhere = score_each});
  EXPECT_GT(here.right(), 190);
  EXPECT_EQ(links_of(spread), links_of(here));
  EXPECT_EQ(spread.linkage.confidence, here.linkage.confidence);
}

TEST(Elsewhere, RefusesWhatIsLostOrOfAnotherVersion) {
  const auto refusal_when = [](const auto& spoil) {
    const Effort effort{.elsewhere = [&](std::string_view shared, const auto& requests) {
      std::vector<std::string> replies = score_each(shared, requests);
      spoil(replies);
      return replies;
    }};
    try {
      const Matched run({made_people(0, 50)}, {}, {}, effort);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_THAT(refusal_when([](auto& replies) { replies.pop_back(); }), HasSubstr("one for each"));
  EXPECT_THAT(refusal_when([](auto& replies) { replies[0].pop_back(); }), HasSubstr("cut short"));
  EXPECT_THAT(refusal_when([](auto& replies) { replies[0][sizeof(std::size_t)] = 'v'; }),
              HasSubstr("same version"));
}

TEST(RecordMatcher, LinksEveryPairOfManyEqualRowsAlike) {
  MadeTable table = people_with_copies(300, 30);
  table.rows.insert(table.rows.end(), 400, table.rows[299]);
  const Matched run({table});
  EXPECT_EQ(run.right(), 30 + 401 * 400 / 2);
  EXPECT_EQ(run.wrong(), 0);
  EXPECT_TRUE(run.scorer.are_alike(make_pair_key(299, 400), make_pair_key(500, 600)));
  EXPECT_FALSE(run.scorer.are_alike(make_pair_key(298, 400), make_pair_key(500, 600)));
}

}  // namespace
}  // namespace sameish::matching::records
