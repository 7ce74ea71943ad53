#include "match/records/comparer.hpp"
#include "match/records/level_counts.hpp"
#include "match/records/made_up.hpp"
#include "match/records/terms.hpp"

namespace sameish::matching::records {
namespace {

FieldKind kind_of_cells(const std::vector<std::string>& cells, const std::string& name = "x") {
  std::vector<MadeTable> tables{{{name}, {}}};
  for (const std::string& cell : cells) tables[0].rows.push_back({0, {cell}});
  return infer_schema(records_of(tables)).fields[0].kind;
}

TEST(RecordSchema, TellsKindsFromValues) {
  EXPECT_EQ(kind_of_cells({"19900307", "19851225", "unknown"}), FieldKind::date);
  EXPECT_EQ(kind_of_cells({"$12", "-3.5", "40"}), FieldKind::amount);
  EXPECT_EQ(kind_of_cells({"7", "112", "30"}), FieldKind::number);
  EXPECT_EQ(kind_of_cells({"01 23 45 67 88", "(415) 555-1234"}), FieldKind::code);
  EXPECT_EQ(kind_of_cells({"NE-7280", "TA-3383"}), FieldKind::code);
  EXPECT_EQ(kind_of_cells({"12 Main Street", "7 Elm Road"}), FieldKind::text);
  EXPECT_EQ(kind_of_cells({std::string(150, 'a') + " b"}), FieldKind::prose);
}

TEST(RecordSchema, TellsRowNumbersFromIdentifiers) {
  EXPECT_EQ(kind_of_cells({"2", "0", "1"}), FieldKind::row_number);
  EXPECT_EQ(kind_of_cells({"row-1007", "row-1003", "row-1001"}, "id"), FieldKind::row_number);
  EXPECT_EQ(kind_of_cells({"1851", "1852", "1853"}), FieldKind::number);
  EXPECT_EQ(kind_of_cells({"9780306406157", "9781861972712"}, "id"), FieldKind::code);
}

TEST(RecordSchema, PairsColumnsByTheValuesOfAlikeRecords) {
  // Only the rows show which of two columns of dates is which.
  std::vector<MadeTable> tables{made_people(0, 100), made_people(0, 100)};
  const MadeTable others = made_people(100, 200);
  tables[0].header.emplace_back("died");
  tables[1].header = {"a", "b", "c", "d", "e", "f"};
  for (std::size_t row = 0; row < 100; ++row) {
    for (MadeTable& table : tables) table.rows[row].cells.push_back(others.rows[row].cells[2]);
    std::ranges::reverse(tables[1].rows[row].cells);
  }
  const Schema schema = infer_schema(records_of(tables));
  for (std::uint32_t column = 0; column < 6; ++column)
    EXPECT_THAT(schema.fields[column].columns, ElementsAre(column, 11 - column));
}

TEST(RecordSchema, TakesTheMeaningThatMostNamesakesShow) {
  const MadeTable lists{{"x"}, {{0, {"oak; ash"}}, {1, {"elm; yew"}}, {2, {"fir; box"}}}};
  const MadeTable plain{{"x"}, {{3, {"oak table"}}, {4, {"elm stool"}}, {5, {"fir shelf"}}}};
  const MadeTable empty{{"x", "y"}, {{6, {"", "pine"}}}};
  const auto meaning_in = [](const std::vector<MadeTable>& tables) {
    return infer_schema(records_of(tables)).fields[0].meaning;
  };
  EXPECT_EQ(meaning_in({plain, lists}), Meaning::list);
  EXPECT_EQ(meaning_in({lists, plain, plain}), Meaning::unknown);
  EXPECT_EQ(meaning_in({empty, empty, lists}), Meaning::list);
}

TEST(RecordSchema, ATitleWithTheNameOfItsSiteIsNoList) {
  const std::vector<MadeTable> titles{
      {{"x"},
       {{0, {"Folding oak table for six, with two drawers and brass hinges | Woodyard"}},
        {1, {"Three-legged elm stool, oiled by hand, in two heights | Woodyard"}}}}};
  EXPECT_EQ(infer_schema(records_of(titles)).fields[0].meaning, Meaning::unknown);
}

/// The level of the first two rows in the first column.
int level_of_rows(const std::vector<std::vector<std::string>>& rows) {
  std::vector<MadeTable> tables{{{"x", "y"}, {}}};
  for (const auto& cells : rows) tables[0].rows.push_back({0, cells});
  const Records records = records_of(tables);
  Schema schema = infer_schema(records);
  Values values = read_values(records, schema);
  add_terms(schema, {}, values);
  std::vector<Comparison> pattern;
  const Pair pair = unordered_pair(values.numbers[0], values.numbers[1]);
  compare_records(values, find_inner_codes(values), first_of(pair), second_of(pair), pattern);
  return level_in(pattern, 0);
}

TEST(ComparisonLevels, FollowWhatTheValuesAre) {
  EXPECT_EQ(level_of_rows({{"Łódź"}, {"LODZ"}, {"Oslo"}}), kExact);
  EXPECT_EQ(level_of_rows({{"Martha"}, {"Marhta"}}), kOneEdit);
  EXPECT_EQ(level_of_rows({{"12.5"}, {"-12.5"}}), 0);
  EXPECT_EQ(level_of_rows({{"100.0"}, {"100.1"}, {"7.5"}, {"900"}}), 9);
  EXPECT_EQ(level_of_rows({{"31/12/1999"}, {"1 Jan 2000"}}), 9);
  EXPECT_EQ(level_of_rows({{"07/03/35"}, {"1935-03-07"}, {"25/03/61"}}), kExact);
  EXPECT_EQ(level_of_rows({{"Ella", "Crouch"}, {"Crouch", "Ella"}}), kOneEdit);
  EXPECT_EQ(level_of_rows({{"Ella", "Crouch"}, {"Crouch", "Tom"}}), 0);
}

TEST(ComparisonLevels, LeaveOutPlaceholdersAndGarbledText) {
  EXPECT_EQ(level_of_rows({{"unknown"}, {"unknown"}, {"Ann"}, {"Bob"}}), -1);
  EXPECT_EQ(level_of_rows({{"ï¿½ï¿½"}, {"ï¿½ï¿½"}, {"Ann"}, {"Bob"}}), -1);
}

}  // namespace
}  // namespace sameish::matching::records
