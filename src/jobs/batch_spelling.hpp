// A model reads each column with one order of day and month, and one decimal mark. New rows that
// have others are written as the saved ones are, before they are compared or saved.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/monitor.hpp"
#include "data/record_table.hpp"
#include "match/records/schema.hpp"

namespace sameish::jobs {

/// Enough to show how a column is spelled, and the range of its years.
inline constexpr std::size_t kCellsOfSample = 100;

struct SavedColumn {
  std::size_t given = 0;  ///< The column of the new rows that joins it.
  matching::records::ColumnFormat format;
  std::vector<std::string_view> sample;  ///< Of its cells.
};

/// The new rows' own values settle how they are read, and the model does where they cannot. Warns
/// of dates whose order neither shows. `name` is that of the input.
void spell_as_saved(data::RecordTable& rows, std::span<const SavedColumn> columns,
                    std::string_view name, Monitor& monitor);

}  // namespace sameish::jobs
