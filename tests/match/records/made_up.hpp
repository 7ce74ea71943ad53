// Made-up tables whose true pairs are known.
#pragma once

#include <string>
#include <vector>

#include "match/records/matcher.hpp"
#include "support/support.hpp"

namespace sameish::matching::records {

struct MadeRow {
  std::size_t thing = 0;
  std::vector<std::string> cells;
};

struct MadeTable {
  std::vector<std::string> header;
  std::vector<MadeRow> rows;
};

std::string made_word(Random& random, std::size_t syllables);

/// Things `first` up to `last`: given name, surname, born, street and phone. Each `household` of
/// them shares all but the given name and the birth date.
MadeTable made_people(std::size_t first, std::size_t last, std::size_t household = 1);

/// With one letter changed in one cell.
MadeRow mistyped(MadeRow row, Random& random);

/// Rows `count` onwards are mistyped copies of the first `copies`.
MadeTable people_with_copies(std::size_t count, std::size_t copies, std::size_t household = 1);

/// Borrows the cells.
Records records_of(const std::vector<MadeTable>& tables);

/// A whole run.
struct Matched {
  explicit Matched(std::vector<MadeTable> given, const Guidance& guidance = {},
                   const LinkageOptions& options = {}, const Effort& effort = {});

  std::size_t right() const;
  std::size_t wrong() const { return linkage.links.size() - right(); }
  const ExpectedScore& expected() const;

  std::vector<MadeTable> tables;
  std::vector<std::size_t> things;
  Records records;
  Dataset dataset;
  Model model;
  Scorer scorer;
  Linkage linkage;
};

}  // namespace sameish::matching::records
