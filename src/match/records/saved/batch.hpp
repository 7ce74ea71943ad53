// The rows and the decisions of one call of `apply`, beside the saved ones.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "match/decide/review.hpp"
#include "match/records/saved/saved_tables.hpp"

namespace sameish::matching::records {

struct GivenRow {
  std::uint32_t source = 0;
  std::string packed{};  ///< As in packed_row.hpp.
  /// It takes the id of a saved row, but neither that row's cluster id nor its decisions.
  bool reuses_id = false;
  std::span<const Cell> cells{};  ///< Of a query, which has these in place of a packed row.
};

/// A row that is given again takes the number of its old self, and new ones follow the saved ones.
class Batch {
 public:
  struct Placement {
    std::uint32_t group = 0;
    float confidence = 0;
  };

  /// No two rows may share a source and an id. `saved` must outlive this.
  Batch(const SavedTables& saved, std::vector<GivenRow> rows);

  /// Takes saved records that are not given. The rest of their clusters are placed anew.
  void remove(std::vector<std::uint32_t> records);
  /// Takes pairs of records, either way round. They overrule earlier decisions on the same pairs.
  void decide(std::span<const Pair> known, std::span<const Pair> rejected);
  /// Puts the records of some whole saved clusters into other groups. The questions are between
  /// records.
  void regroup(std::map<std::uint32_t, Placement> placements, std::vector<PairToAsk> questions);
  void list_all() { lists_all_ = true; }

  const SavedTables& saved() const { return saved_; }
  /// Of all records, saved and new.
  std::uint32_t size() const { return size_; }
  /// The record of each row that was given.
  const std::vector<std::uint32_t>& given() const { return given_; }
  /// The records that are given a cluster anew, sorted: the new ones, those whose values have
  /// changed, and those of a cluster that loses a member or that this call's decisions contradict.
  const std::vector<std::uint32_t>& unplaced() const { return unplaced_; }
  bool is_unplaced(std::uint32_t record) const {
    return std::ranges::binary_search(unplaced_, record);
  }
  bool is_new(std::uint32_t record) const { return record >= saved_.size(); }
  /// Whether it is new, or its values have changed.
  bool is_fresh(std::uint32_t record) const { return std::ranges::binary_search(fresh_, record); }
  bool reuses_id(std::uint32_t record) const;
  const std::map<std::uint32_t, Placement>& regrouped() const { return regrouped_; }
  const std::vector<PairToAsk>& questions() const { return questions_; }
  /// Of a record that is not unplaced: a number that just those have with which it stays.
  std::uint32_t group_of(std::uint32_t record) const;
  /// Those that a result is to list, the given ones first. Some may repeat.
  std::vector<std::uint32_t> listed() const;
  const std::vector<std::uint32_t>& removed() const { return removed_; }  ///< Sorted.
  bool is_removed(std::uint32_t record) const {
    return std::ranges::binary_search(removed_, record);
  }
  /// Of each record: its number in the grown model, or kNone if it is removed.
  std::vector<std::uint32_t> next_numbers() const;
  /// Those of a saved cluster that are not removed.
  std::vector<std::uint32_t> members(std::uint32_t cluster) const;
  /// Whether a saved decision still holds for its two rows.
  bool keeps(Pair decision) const;

  std::uint32_t source_of(std::uint32_t record) const;
  std::uint32_t population_of(std::uint32_t record) const {
    return saved_.head.model.schema.population_of(source_of(record));
  }
  std::string_view row_of(std::uint32_t record) const;
  /// Appends a row of those of the record's cells that are evidence.
  void add_cells(std::uint32_t record, SparseRows<Cell>& cells) const;
  /// As a whole run is given them. The cells are borrowed.
  Records records_of(std::span<const std::uint32_t> records) const;

  /// This call's decisions, sorted, each both ways round.
  const std::vector<Pair>& known() const { return known_; }
  const std::vector<Pair>& rejected() const { return rejected_; }
  /// The saved decisions of one kind whose rows are still there. The next has those that stand
  /// after this call. Both are sorted, each both ways round.
  std::vector<Pair> kept(bool same) const;
  std::vector<Pair> decisions(bool same) const;
  /// Whom a record is known to be the same as, or else not to be, by this call or an earlier one.
  std::vector<std::uint32_t> partners(std::uint32_t record, bool same) const;

 private:
  bool changes_evidence(std::uint32_t record, const GivenRow& row) const;
  void unplace_contradicted();

  const SavedTables& saved_;
  std::vector<GivenRow> rows_;
  std::uint32_t size_;
  std::vector<std::uint32_t> given_;
  std::unordered_map<std::uint32_t, std::size_t> places_;  ///< The inverse of `given_`.
  std::vector<std::uint32_t> unplaced_;
  std::vector<std::uint32_t> fresh_;
  std::vector<std::uint32_t> removed_;
  std::map<std::uint32_t, Placement> regrouped_;
  std::vector<PairToAsk> questions_;
  bool lists_all_ = false;
  std::vector<Pair> known_;
  std::vector<Pair> rejected_;
};

/// Appends those of a row's packed cells that are evidence.
void unpack_cells(std::string_view packed, const SavedSource& source, std::vector<Cell>& cells);

void sort_records(std::vector<std::uint32_t>& records);  ///< And drops repeats.

/// Sorted, with each pair and its reverse.
std::vector<Pair> both_ways(std::span<const Pair> pairs);

}  // namespace sameish::matching::records
