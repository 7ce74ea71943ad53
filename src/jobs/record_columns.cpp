#include "jobs/record_columns.hpp"

#include <algorithm>

#include "core/labels.hpp"
#include "core/strings.hpp"

namespace sameish::jobs {
namespace {

/// The heading of the first of a column's counterparts, or else its own.
std::string shared_heading(const data::RecordTable& table, std::size_t column,
                           std::span<const FieldReport> fields) {
  const auto own = std::ranges::find_if(fields, [&](const FieldReport& field) {
    return field.source == table.source && field.name == table.header[column];
  });
  if (own == fields.end() || own->counterparts.empty()) return table.header[column];
  const FieldReport& first = fields[std::ranges::min(own->counterparts)];
  return first.source < table.source ? first.name : own->name;
}

}  // namespace

RecordColumns::RecordColumns(std::span<const data::RecordTable> tables,
                             std::span<const FieldReport> fields,
                             const std::vector<std::string>& taken, bool keeps_ids)
    : record_tables_(tables) {
  tables_.resize(data::node_bound(tables));
  rows_.resize(tables_.size(), kNone);
  for (const data::RecordTable& table : tables) {
    for (std::uint32_t row = 0; row < table.rows.size(); ++row) {
      tables_[table.rows[row]] = static_cast<std::uint32_t>(own_columns_.size());
      rows_[table.rows[row]] = row;
    }
    std::vector<std::uint32_t>& own = own_columns_.emplace_back(headings_.size(), kNone);
    for (std::uint32_t column = 0; column < table.header.size(); ++column) {
      if (column == table.id_column && (!keeps_ids || ascii_lower(table.header[column]) == "id"))
        continue;
      std::string heading = shared_heading(table, column, fields);
      const auto place = [&] {
        return static_cast<std::size_t>(std::ranges::find(headings_, heading) - headings_.begin());
      };
      // A table may have one heading twice.
      while (std::ranges::count(taken, heading) > 0 ||
             (place() < own.size() && own[place()] != kNone))
        heading += " (input)";
      if (place() == headings_.size()) headings_.push_back(heading);
      own.resize(headings_.size(), kNone);
      own[place()] = column;
    }
  }
  for (std::vector<std::uint32_t>& own : own_columns_) own.resize(headings_.size(), kNone);
}

std::string_view RecordColumns::cell(data::NodeId node, std::size_t column) const {
  if (!is_record(node)) return {};
  const std::uint32_t own = own_columns_[tables_[node]][column];
  return own == kNone ? std::string_view() : record_tables_[tables_[node]].cell(rows_[node], own);
}

}  // namespace sameish::jobs
