// The row that stands for a cluster's records in entities.csv.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "jobs/record_columns.hpp"

namespace sameish::jobs {

/// Each thread needs a copy of its own.
class EntityValues {
 public:
  /// `recency` is by node, or empty.
  EntityValues(std::span<const data::RecordTable> tables, const RecordColumns& columns,
               std::span<const double> recency);

  /// A cell for each column. The newest records that have a value decide, by their votes. Columns
  /// that belong together come from one record. The order of the records does not matter.
  std::span<const std::string_view> merged(std::span<const data::NodeId> records);

 private:
  using Group = std::span<const std::size_t>;

  /// What the cluster's records say in one column.
  struct Poll {
    std::string_view agreed;
    /// By record: how many have its value, whatever the case. 0 if it has none.
    std::vector<std::size_t> votes;
  };

  /// By column: whether NA is a code there. Found when it is first needed.
  struct NaCodes {
    std::once_flag once;
    std::vector<bool> columns;
  };

  std::string_view cell(std::size_t record, std::size_t column) const {
    return cells_[record * row_.size() + column];
  }
  double recency(std::size_t record) const {
    return recency_.empty() ? 0 : recency_[records_[record]];
  }
  void take_poll(std::size_t column);
  void rank_records();
  std::string_view lone_value(std::size_t column) const;
  std::size_t record_for(Group group) const;
  bool has_na_as_code(std::size_t column) const;
  std::vector<bool> find_na_codes() const;

  std::span<const data::RecordTable> record_tables_;
  const RecordColumns& columns_;
  std::span<const double> recency_;
  std::vector<std::vector<std::size_t>> groups_;
  std::shared_ptr<NaCodes> na_codes_ = std::make_shared<NaCodes>();

  // Of the cluster at hand:
  std::span<const data::NodeId> records_;
  std::vector<std::string_view> cells_;  ///< Record after record.
  std::vector<Poll> polls_;              ///< By column.
  std::vector<std::size_t> ranking_;     ///< The records, newest first and then the most typical.
  std::vector<std::string_view> row_;
  /// Of the poll at hand: each value in lower case, with its record.
  std::vector<std::pair<std::string, std::size_t>> spellings_;
};

}  // namespace sameish::jobs
