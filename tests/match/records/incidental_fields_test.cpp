#include <fmt/core.h>

#include <functional>

#include "match/records/made_up.hpp"

namespace sameish::matching::records {
namespace {

MadeTable with_drawn_column(MadeTable table, const std::string& heading,
                            const std::function<std::string(Random&)>& cell) {
  Random random(3);
  table.header.push_back(heading);
  for (MadeRow& row : table.rows) row.cells.push_back(cell(random));
  return table;
}

std::string drawn_clerk(Random& random) {
  Random own(random.below(40));
  return made_word(own, 4);
}

std::string drawn_ticket(Random& random) {
  return fmt::format("{} {}", random.below(2) == 0 ? "call" : "letter", random.below(100'000));
}

std::vector<std::string> incidental_in(const Matched& run) {
  std::vector<std::string> names;
  for (const std::uint32_t field : run.scorer.incidental_fields())
    names.push_back(run.model.schema.fields[field].name);
  return names;
}

MadeTable made_works(std::size_t count, std::size_t copies) {
  MadeTable table{{"title"}, {}};
  Random random(1);
  for (std::size_t work = 0; work < count; ++work) {
    std::string title = made_word(random, 3);
    for (int word = 0; word < 3; ++word) title += " " + made_word(random, 3);
    table.rows.insert(table.rows.end(), work < copies ? 2 : 1, {work, {title}});
  }
  return table;
}

TEST(IncidentalFields, CostNoLink) {
  const MadeTable people = people_with_copies(500, 150);
  const Matched run(
      {with_drawn_column(with_drawn_column(people, "clerk", drawn_clerk), "origin", drawn_ticket)});
  EXPECT_THAT(incidental_in(run), testing::ElementsAre("clerk", "origin"));
  EXPECT_GE(run.right() + 2, Matched({people}).right());
  EXPECT_EQ(run.wrong(), 0);
}

TEST(IncidentalFields, ShowInTwentyRows) {
  const Matched run({with_drawn_column(made_works(14, 6), "origin", drawn_ticket)});
  EXPECT_EQ(run.right(), 6);
  EXPECT_EQ(run.wrong(), 0);
}

TEST(IncidentalFields, AreNotTheModelNumbersOfVariants) {
  MadeTable table = made_works(200, 200);
  table.header.emplace_back("model");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    Random series(table.rows[row].thing);
    table.rows[row].cells.push_back(
        fmt::format("{}{}-{}", made_word(series, 1), 1000 + series.below(9000), 20 + row % 2 * 55));
  }
  EXPECT_THAT(incidental_in(Matched({table})), testing::IsEmpty());
}

TEST(IncidentalFields, AreNotWhatTellsSiblingsApart) {
  for (const bool is_numbered : {true, false}) {
    MadeTable table{{"title", "edition"}, {}};
    Random random(2);
    for (const MadeRow& series : made_works(60, 0).rows) {
      for (std::size_t issue = 0; issue < 6; ++issue) {
        const MadeRow row{
            6 * series.thing + issue,
            {series.cells[0], is_numbered ? fmt::format("V{}-{:02}", 1 + series.thing % 3, issue)
                                          : made_word(random, 4)}};
        table.rows.insert(table.rows.end(), row.thing % 11 == 0 ? 2 : 1, row);
      }
    }
    EXPECT_THAT(incidental_in(Matched({table})), testing::IsEmpty());
  }
}

TEST(IncidentalFields, AreNotTheGivenNamesOfAHousehold) {
  const Matched run({made_people(0, 600, 3)});
  EXPECT_THAT(incidental_in(run), testing::IsEmpty());
  EXPECT_EQ(run.wrong(), 0);
}

TEST(IncidentalFields, StillTellThingsApartIfTheUserSaysSo) {
  Guidance guidance;
  guidance.must_agree = {1};
  const Matched run({with_drawn_column(made_works(100, 40), "origin", drawn_ticket)}, guidance);
  EXPECT_THAT(incidental_in(run), testing::IsEmpty());
  EXPECT_THAT(run.linkage.links, testing::IsEmpty());
}

}  // namespace
}  // namespace sameish::matching::records
