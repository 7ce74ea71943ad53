// Compares the rows that have the id of a saved one with their saved selves.
#pragma once

#include "data/revision.hpp"
#include "match/records/saved/saved_tables.hpp"

namespace sameish::matching::records {

struct RevisedRow {
  std::uint32_t record = 0;
  std::string_view cells;  ///< Packed, without the id.
};

/// All rows are of `source`. Only the cells that a row and its saved self both fill are compared.
std::vector<data::Revision> compare_with_saved(const SavedTables& saved, std::uint32_t source,
                                               std::span<const RevisedRow> rows);

/// Records of the source from all over the model, in an order that spreads evenly.
std::vector<std::uint32_t> spread_records(const SavedTables& saved, std::uint32_t source,
                                          std::size_t most);

}  // namespace sameish::matching::records
