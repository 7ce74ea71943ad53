#include "match/records/populations.hpp"

#include "match/records/made_up.hpp"

namespace sameish::matching::records {
namespace {

/// Each row goes to one of `count` tables, by chance.
std::vector<MadeTable> dealt(const MadeTable& table, std::size_t count) {
  std::vector<MadeTable> slices(count, MadeTable{table.header, {}});
  Random random(7);
  for (const MadeRow& row : table.rows) slices[random.below(count)].rows.push_back(row);
  return slices;
}

MadeTable mistyped_register(std::size_t first, std::size_t last) {
  MadeTable table = made_people(first, last);
  Random random(first);
  for (MadeRow& row : table.rows) row = mistyped(row, random);
  return table;
}

Labels populations_of(const std::vector<MadeTable>& tables, const Guidance& guidance = {}) {
  const Records records = records_of(tables);
  return find_populations(records, infer_schema(records), guidance, tables.size());
}

TEST(Populations, SlicesOfOneListAreOne) {
  for (const std::size_t count : {2, 5, 30})
    EXPECT_EQ(populations_of(dealt(people_with_copies(900, 600), count)), Labels(count)) << count;
}

TEST(Populations, AShortLastPageIsOneMore) {
  for (const std::size_t rows : {1, 10}) {
    std::vector<MadeTable> pages = dealt(people_with_copies(900, 600), 3);
    MadeTable last{pages[0].header, {}};
    for (; last.rows.size() < rows; pages[0].rows.erase(pages[0].rows.begin() + 200))
      last.rows.push_back(pages[0].rows[200]);
    pages.push_back(last);
    EXPECT_EQ(populations_of(pages), Labels(4)) << rows;
  }
}

TEST(Populations, AListThatIsLookedUpInPagesIsItsOwn) {
  std::vector<MadeTable> tables = dealt(people_with_copies(900, 300), 3);
  tables.push_back(mistyped_register(100, 400));
  EXPECT_EQ(populations_of(tables), (Labels{0, 0, 0, 1}));
}

TEST(Populations, RegistersThatOverlapAreEachTheirOwn) {
  EXPECT_EQ(populations_of({made_people(0, 800), mistyped_register(400, 1200)}), Labels());
  EXPECT_EQ(populations_of(
                {made_people(0, 800), mistyped_register(200, 900), mistyped_register(400, 1200)}),
            Labels());
}

TEST(Populations, TwoListsWithNoSignOfEitherAreTakenForRegisters) {
  EXPECT_EQ(populations_of({made_people(0, 20), made_people(20, 40)}), Labels());
}

TEST(Populations, LikesThatAreNoCopiesDoNotMakeTwoFilesOne) {
  MadeTable loans{{"reader", "book", "shelf", "day"}, {}};
  Random random(3);
  const auto one_of = [&](const std::string& kind, std::size_t count) {
    return kind + std::to_string(random.below(count));
  };
  for (std::size_t loan = 0; loan < 8000; ++loan) {
    loans.rows.push_back(
        {loan, {one_of("r", 500), one_of("b", 50'000), one_of("s", 5000), one_of("d", 5000)}});
  }
  EXPECT_EQ(populations_of(dealt(loans, 2)), Labels());
}

TEST(Populations, ManySmallRegistersAreNotJoinedByChance) {
  const MadeTable people = made_people(0, 150);
  std::vector<MadeTable> registers(20, MadeTable{people.header, {}});
  Random random(5);
  for (MadeTable& table : registers) {
    for (const MadeRow& row : people.rows) {
      if (random.below(7) == 0) table.rows.push_back(row);
    }
  }
  EXPECT_EQ(populations_of(registers), Labels());
}

TEST(Populations, TheSlicesOfTwoRegistersAreTwo) {
  std::vector<MadeTable> tables = dealt(made_people(0, 1600), 4);
  std::ranges::move(dealt(mistyped_register(300, 1900), 4), std::back_inserter(tables));
  EXPECT_EQ(populations_of(tables), (Labels{0, 0, 0, 0, 1, 1, 1, 1}));
}

TEST(Populations, WhatTheUserSaysHolds) {
  const std::vector<MadeTable> slices = dealt(people_with_copies(900, 600), 2);
  Guidance guidance;
  guidance.reference = 0;
  EXPECT_EQ(populations_of(slices, guidance), Labels());
  guidance = {};
  guidance.duplicates = false;
  EXPECT_EQ(populations_of(slices, guidance), Labels());
  guidance.duplicates = true;
  EXPECT_EQ(populations_of({made_people(0, 800), mistyped_register(400, 1200)}, guidance),
            Labels(2));
}

}  // namespace
}  // namespace sameish::matching::records
