// How new each record is, by the column that `latest` names.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "data/record_table.hpp"
#include "data/sections.hpp"

namespace sameish::jobs {

inline constexpr double kUndated = -std::numeric_limits<double>::infinity();

/// By node: the date, in seconds, or else the number; `kUndated` where the cell has neither. Empty
/// if `column` is.
std::vector<double> recency_by(const std::string& column,
                               std::span<const data::RecordTable> tables);

/// The same, but it refuses a column that orders nothing, and warns of cells that cannot be read.
std::vector<double> checked_recency_by(const std::string& column,
                                       std::span<const data::RecordTable> tables, Monitor& monitor);

/// A model keeps the column for `apply`.
void save_latest(const std::string& column, data::SectionWriter& writer);
std::string saved_latest(const data::Sections& model);

}  // namespace sameish::jobs
