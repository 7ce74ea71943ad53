#include "match/records/saved/batch.hpp"

#include <tuple>

#include "core/disjoint_sets.hpp"
#include "match/records/saved/packed_row.hpp"

namespace sameish::matching::records {

void sort_records(std::vector<std::uint32_t>& records) {
  std::ranges::sort(records);
  records.erase(std::unique(records.begin(), records.end()), records.end());
}

void unpack_cells(std::string_view packed, const SavedSource& source, std::vector<Cell>& cells) {
  for (const std::uint32_t column : source.columns) {
    const std::string_view cell = take_cell(packed);
    if (column != kNone && !cell.empty()) cells.push_back({column, cell});
  }
}

std::vector<Pair> both_ways(std::span<const Pair> pairs) {
  std::vector<Pair> all;
  for (const Pair pair : pairs) {
    if (pair != swapped(pair)) all.insert(all.end(), {pair, swapped(pair)});
  }
  sort_unique(all);
  return all;
}

Batch::Batch(const SavedTables& saved, std::vector<GivenRow> rows)
    : saved_(saved), rows_(std::move(rows)), size_(saved.size()) {
  // New rows are numbered by their content, so that their order changes nothing.
  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::size_t>> fresh;
  for (const auto& [source, packed, reuses_id, of_query] : rows_) {
    const std::uint32_t record = given_.emplace_back(saved.find(source, id_in(packed)));
    if (record != kNone) continue;
    std::string_view cells = cells_in(packed);
    std::uint32_t hash = 0;
    for (const std::uint32_t column : saved.head.sources[source].columns) {
      const std::string_view cell = take_cell(cells);
      if (column != kNone) hash = mixed_key(hash, text::hash_of(cell));
    }
    fresh.emplace_back(source, hash, given_.size() - 1);
  }
  std::ranges::sort(fresh);
  for (const auto& [source, hash, place] : fresh) given_[place] = size_++;
  for (std::size_t place = 0; place < rows_.size(); ++place) {
    places_.emplace(given_[place], place);
    if (is_new(given_[place]) || changes_evidence(given_[place], rows_[place]))
      unplaced_.push_back(given_[place]);
  }
  sort_records(unplaced_);
  fresh_ = unplaced_;
}

bool Batch::changes_evidence(std::uint32_t record, const GivenRow& row) const {
  std::string_view before = cells_in(saved_.row(record));
  std::string_view after = cells_in(row.packed);
  for (const std::uint32_t column : saved_.head.sources[row.source].columns) {
    if (take_cell(before) != take_cell(after) && column != kNone) return true;
  }
  return false;
}

void Batch::remove(std::vector<std::uint32_t> records) {
  sort_records(removed_ = std::move(records));
  std::vector<std::uint32_t> clusters;
  clusters.reserve(removed_.size());
  for (const std::uint32_t record : removed_) clusters.push_back(saved_.record(record).cluster);
  sort_records(clusters);
  for (const std::uint32_t cluster : clusters)
    std::ranges::copy(members(cluster), std::back_inserter(unplaced_));
  sort_records(unplaced_);
}

std::vector<std::uint32_t> Batch::next_numbers() const {
  std::vector<std::uint32_t> numbers(size_);
  for (std::uint32_t record = 0, next = 0; record < size_; ++record)
    numbers[record] = is_removed(record) ? kNone : next++;
  return numbers;
}

std::vector<std::uint32_t> Batch::members(std::uint32_t cluster) const {
  std::vector<std::uint32_t> left;
  std::ranges::remove_copy_if(saved_.members(cluster), std::back_inserter(left),
                              [&](std::uint32_t record) { return is_removed(record); });
  return left;
}

bool Batch::keeps(Pair decision) const {
  return std::ranges::none_of(
      std::array{first_of(decision), second_of(decision)},
      [&](std::uint32_t record) { return reuses_id(record) || is_removed(record); });
}

void Batch::decide(std::span<const Pair> known, std::span<const Pair> rejected) {
  known_ = both_ways(known);
  rejected_ = both_ways(rejected);
  std::erase_if(known_, [&](Pair pair) { return std::ranges::binary_search(rejected_, pair); });
  for (auto* pairs : {&known_, &rejected_}) {
    std::erase_if(*pairs, [&](Pair pair) {
      return is_removed(first_of(pair)) || is_removed(second_of(pair));
    });
  }
  unplace_contradicted();
}

/// A saved cluster is dissolved if it has a rejected pair in it, or would have once the known links
/// had joined it to others.
void Batch::unplace_contradicted() {
  const auto group_of = [&](std::uint32_t record) {
    return is_new(record) ? saved_.clusters() + record : saved_.record(record).cluster;
  };
  std::vector<std::uint32_t> groups;
  for (const auto* pairs : {&known_, &rejected_}) {
    for (const Pair pair : *pairs) groups.push_back(group_of(first_of(pair)));
  }
  sort_records(groups);
  const auto place_of = [&](std::uint32_t record) {
    const auto found = std::ranges::lower_bound(groups, group_of(record));
    return found == groups.end() || *found != group_of(record)
               ? kNone
               : static_cast<std::uint32_t>(found - groups.begin());
  };
  DisjointSets joined(groups.size());
  for (const Pair pair : known_) joined.join(place_of(first_of(pair)), place_of(second_of(pair)));
  std::vector<bool> is_contradicted(groups.size());
  const auto check = [&](std::uint32_t record, std::uint32_t root) {
    for (const std::uint32_t other : partners(record, false)) {
      if (place_of(other) != kNone && joined.find(place_of(other)) == root)
        is_contradicted[root] = true;
    }
  };
  for (std::uint32_t place = 0; place < groups.size(); ++place) {
    if (groups[place] >= saved_.clusters()) {
      check(groups[place] - saved_.clusters(), joined.find(place));
    } else {
      for (const std::uint32_t member : members(groups[place])) check(member, joined.find(place));
    }
  }
  for (std::uint32_t place = 0; place < groups.size(); ++place) {
    if (groups[place] < saved_.clusters() && is_contradicted[joined.find(place)])
      std::ranges::copy(members(groups[place]), std::back_inserter(unplaced_));
  }
  sort_records(unplaced_);
}

void Batch::regroup(std::map<std::uint32_t, Placement> placements,
                    std::vector<PairToAsk> questions) {
  regrouped_ = std::move(placements);
  if (given_.empty()) questions_ = std::move(questions);
  std::erase_if(unplaced_, [&](std::uint32_t record) { return regrouped_.contains(record); });
}

std::uint32_t Batch::group_of(std::uint32_t record) const {
  const auto found = regrouped_.find(record);
  return found == regrouped_.end() ? saved_.record(record).cluster
                                   : saved_.clusters() + found->second.group;
}

std::vector<std::uint32_t> Batch::listed() const {
  std::vector<std::uint32_t> records = given_;
  records.insert(records.end(), unplaced_.begin(), unplaced_.end());
  for (const auto& [record, placement] : regrouped_) records.push_back(record);
  for (std::uint32_t record = 0; lists_all_ && record < size_; ++record) {
    if (!is_removed(record)) records.push_back(record);
  }
  return records;
}

std::vector<Pair> Batch::kept(bool same) const {
  std::vector<Pair> pairs;
  for (const Pair pair : (same ? saved_.known : saved_.rejected).all()) {
    if (keeps(make_pair_key(saved_.checked(first_of(pair)), saved_.checked(second_of(pair)))))
      pairs.push_back(pair);
  }
  return pairs;
}

std::vector<Pair> Batch::decisions(bool same) const {
  std::vector<Pair> pairs = same ? known_ : rejected_;
  for (const Pair pair : kept(same)) {
    if (!std::ranges::binary_search(same ? rejected_ : known_, pair)) pairs.push_back(pair);
  }
  sort_unique(pairs);
  return pairs;
}

bool Batch::reuses_id(std::uint32_t record) const {
  const auto place = places_.find(record);
  return place != places_.end() && rows_[place->second].reuses_id;
}

std::uint32_t Batch::source_of(std::uint32_t record) const {
  return is_new(record) ? rows_[places_.at(record)].source : saved_.record(record).source;
}

std::string_view Batch::row_of(std::uint32_t record) const {
  const auto place = places_.find(record);
  return place == places_.end() ? saved_.row(record) : rows_[place->second].packed;
}

void Batch::add_cells(std::uint32_t record, SparseRows<Cell>& cells) const {
  unpack_cells(cells_in(row_of(record)), saved_.head.sources[source_of(record)], cells.entries);
  if (is_new(record))
    std::ranges::copy(rows_[places_.at(record)].cells, std::back_inserter(cells.entries));
  cells.end_row();
}

Records Batch::records_of(std::span<const std::uint32_t> records) const {
  Records whole;
  for (const ColumnFormat& format : saved_.head.model.schema.columns) {
    if (!format.is_part) whole.columns.push_back(format.column);
  }
  for (const std::uint32_t record : records) {
    whole.sources.push_back(source_of(record));
    add_cells(record, whole.cells);
  }
  return whole;
}

std::vector<std::uint32_t> Batch::partners(std::uint32_t record, bool same) const {
  std::vector<std::uint32_t> found = saved_.partners(same ? saved_.known : saved_.rejected, record);
  std::erase_if(found, [&](std::uint32_t other) {
    const Pair pair = make_pair_key(record, other);
    return !keeps(pair) || std::ranges::binary_search(same ? rejected_ : known_, pair);
  });
  for (const Pair pair : std::ranges::equal_range(same ? known_ : rejected_, record, {}, first_of))
    found.push_back(second_of(pair));
  return found;
}

}  // namespace sameish::matching::records
