#include "match/records/made_up.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sameish::matching::records {

std::string made_word(Random& random, std::size_t syllables) {
  std::string word;
  for (std::size_t i = 0; i < syllables; ++i) {
    word += "bcdghjkmnprstw"[random.below(14)];
    word += "aeiou"[random.below(5)];
  }
  return word;
}

MadeTable made_people(std::size_t first, std::size_t last, std::size_t household) {
  MadeTable table{{"given", "surname", "born", "street", "phone"}, {}};
  for (std::size_t thing = first; thing < last; ++thing) {
    Random own = Random(1).fork(thing);
    Random home = Random(2).fork(thing / household);
    const std::size_t day = own.below(std::size_t{70} * 12 * 28);
    table.rows.push_back(
        {thing,
         {made_word(own, 3), made_word(home, 4),
          fmt::format("{}-{:02}-{:02}", 1930 + day % 70, 1 + day / 70 % 12, 1 + day / 840),
          made_word(home, 3) + " lane",
          fmt::format("0{}", 100'000'000 + home.below(800'000'000))}});
  }
  return table;
}

MadeRow mistyped(MadeRow row, Random& random) {
  std::string& cell = row.cells[random.below(row.cells.size())];
  char& letter = cell[1 + random.below(3)];
  letter = letter > '9' ? 'x' : letter == '9' ? '8' : '9';
  return row;
}

MadeTable people_with_copies(std::size_t count, std::size_t copies, std::size_t household) {
  MadeTable table = made_people(0, count, household);
  Random random(3);
  for (std::size_t row = 0; row < copies; ++row)
    table.rows.push_back(mistyped(table.rows[row], random));
  return table;
}

Records records_of(const std::vector<MadeTable>& tables) {
  Records records;
  for (std::uint32_t source = 0; source < tables.size(); ++source) {
    const auto first = static_cast<std::uint32_t>(records.columns.size());
    for (const std::string& name : tables[source].header)
      records.columns.push_back({source, name, name == "id"});
    for (const MadeRow& row : tables[source].rows) {
      for (std::uint32_t column = 0; column < row.cells.size(); ++column) {
        if (!row.cells[column].empty())
          records.cells.entries.push_back({first + column, row.cells[column]});
      }
      records.cells.end_row();
      records.sources.push_back(source);
    }
  }
  return records;
}

Matched::Matched(std::vector<MadeTable> given, const Guidance& guidance,
                 const LinkageOptions& options, const Effort& effort)
    : tables(std::move(given)),
      records(records_of(tables)),
      dataset(records, infer_schema(records), guidance, effort),
      model(fit(dataset)),
      scorer(dataset, model),
      linkage(apply(scorer, options)) {
  for (const MadeTable& table : tables) {
    for (const MadeRow& row : table.rows) things.push_back(row.thing);
  }
}

std::size_t Matched::right() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      linkage.links, [&](const JoinedPair& link) { return things[link.a] == things[link.b]; }));
}

const ExpectedScore& Matched::expected() const { return linkage.estimate.at(0.5); }

}  // namespace sameish::matching::records
