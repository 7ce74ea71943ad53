// Reads the rows that `apply` adds to a model of tables.
#pragma once

#include "core/digest.hpp"
#include "data/nameless_rows.hpp"
#include "data/record_table.hpp"
#include "data/revision.hpp"
#include "jobs/run.hpp"
#include "match/records/saved/batch.hpp"
#include "sameish/apply.hpp"

namespace sameish::jobs {

struct GivenTable {
  std::string name;
  /// As it was read, with the saved source that it joins and the saved cells that its rows keep.
  /// Its rows have no nodes yet.
  data::RecordTable table;
  /// The schema's columns that it lacks.
  std::vector<std::uint32_t> missing;
  bool has_ids = false;
};

/// The rows of one table that have no id, and that the model has not seen.
struct NewNamelessRows {
  std::vector<std::uint32_t> places;  ///< In `GivenRows::rows`.
  std::vector<std::uint64_t> hashes;
};

struct RowQuery {
  std::string cells;  ///< Packed, with none that the row keeps from a saved one.
  std::string name;   ///< Under a heading that stands for a query's text.
};

struct GivenRows {
  std::vector<GivenTable> tables;
  std::vector<matching::records::GivenRow> rows;  ///< Of all tables, in their order.
  /// The model's, with the ids that were made up counted in.
  std::vector<matching::records::SavedSource> sources;
  std::vector<NewNamelessRows> nameless{};
  data::RevisionCounts revisions{};
  Digest digest{};
  std::vector<RowQuery> queries{};  ///< Of each row, under `top`.
};

/// Warns of the columns that are missing or new, and refuses saved ids that are reused.
GivenRows read_given_rows(std::vector<Input> inputs, const ApplyOptions& options,
                          const matching::records::SavedTables& saved, data::NamelessRows& nameless,
                          Run& run);

}  // namespace sameish::jobs
