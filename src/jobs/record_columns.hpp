// The columns of several tables of records, laid side by side in one table that we write.
#pragma once

#include <string>
#include <vector>

#include "data/record_table.hpp"
#include "sameish/match.hpp"

namespace sameish::jobs {

class RecordColumns {
 public:
  /// Columns of one heading become one, and so do those that `fields` makes counterparts. A heading
  /// among `taken` gets " (input)". `keeps_ids` leaves in the columns of ids that are not "id".
  RecordColumns(std::span<const data::RecordTable> tables, std::span<const FieldReport> fields,
                const std::vector<std::string>& taken, bool keeps_ids);

  const std::vector<std::string>& headings() const { return headings_; }

  bool is_record(data::NodeId node) const { return node < rows_.size() && rows_[node] != kNone; }
  /// Empty where the node's table lacks the column, or the node is no record.
  std::string_view cell(data::NodeId node, std::size_t column) const;

 private:
  std::span<const data::RecordTable> record_tables_;
  std::vector<std::string> headings_;
  std::vector<std::vector<std::uint32_t>> own_columns_;  ///< By table and heading; or kNone.
  std::vector<std::uint32_t> tables_;                    ///< By node.
  std::vector<std::uint32_t> rows_;
};

}  // namespace sameish::jobs
