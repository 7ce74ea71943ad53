#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "core/memory.hpp"

namespace sameish::inline core {

/// Rows of different lengths: row i is entries[offsets[i]] up to entries[offsets[i + 1]].
template <class Entry>
struct SparseRows {
  std::vector<std::size_t> offsets{0};
  std::vector<Entry> entries;

  std::size_t rows() const { return offsets.size() - 1; }
  std::span<const Entry> row(std::size_t i) const {
    return {entries.data() + offsets[i], offsets[i + 1] - offsets[i]};
  }
  std::span<Entry> row(std::size_t i) {
    return {entries.data() + offsets[i], offsets[i + 1] - offsets[i]};
  }
  /// Closes the row whose entries were just appended.
  void end_row() { offsets.push_back(entries.size()); }
};

template <class Entry>
SparseRows<Entry> joined_rows(const std::vector<std::vector<Entry>>& lists) {
  SparseRows<Entry> result;
  for (const auto& list : lists) {
    result.entries.insert(result.entries.end(), list.begin(), list.end());
    result.end_row();
  }
  return result;
}

/// The rows of all parts. Each is freed once it is copied.
template <class Entry>
SparseRows<Entry> concatenated(std::vector<SparseRows<Entry>> parts) {
  std::size_t rows = 0;
  std::size_t entries = 0;
  for (const SparseRows<Entry>& part : parts) rows += part.rows(), entries += part.entries.size();
  SparseRows<Entry> all;
  make_room(all.offsets, rows);
  make_room(all.entries, entries);
  for (SparseRows<Entry>& part : parts) {
    for (std::size_t row = 1; row <= part.rows(); ++row)
      all.offsets.push_back(all.entries.size() + part.offsets[row]);
    all.entries.insert(all.entries.end(), part.entries.begin(), part.entries.end());
    part = {};
  }
  return all;
}

/// Builds rows by counting sort. `produce(add)` is called twice, and must call `add(row, entry)`
/// for the same entries both times. A row keeps its entries in that order.
template <class Entry, class Produce>
SparseRows<Entry> group_by_row(std::size_t rows, const Produce& produce) {
  SparseRows<Entry> result;
  auto& offsets = result.offsets;
  offsets.assign(rows + 2, 0);
  produce([&](std::size_t row, const Entry&) { ++offsets[row + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  result.entries = large_vector<Entry>(offsets.back());
  produce([&](std::size_t row, const Entry& entry) { result.entries[offsets[row + 1]++] = entry; });
  offsets.pop_back();
  return result;
}

}  // namespace sameish::inline core
