#pragma once

#include <vector>

#include "core/parallel.hpp"
#include "core/sparse_rows.hpp"

namespace sameish::matching::records {

/// Appends rows until there are `count`. `fill(row, entries)` is called in parallel, with an empty
/// list. A batch at a time, so that the rows are never all held twice.
template <class Entry, class Fill>
void extend_rows(SparseRows<Entry>& rows, std::size_t count, const Fill& fill) {
  constexpr std::size_t kGrain = 256;
  constexpr std::size_t kBatch = 64 * kGrain;
  const std::size_t first = rows.rows();
  for (std::size_t start = first; start < count; start += kBatch) {
    const std::size_t size = std::min(kBatch, count - start);
    std::vector<SparseRows<Entry>> parts(ceil_div(size, kGrain));
    parallel_ranges(size, kGrain, [&](std::size_t begin, std::size_t end) {
      SparseRows<Entry>& part = parts[begin / kGrain];
      std::vector<Entry> row;
      for (std::size_t at = start + begin; at < start + end; ++at) {
        row.clear();
        fill(at, row);
        part.entries.insert(part.entries.end(), row.begin(), row.end());
        part.end_row();
      }
    });
    if (start == first && count - first > kBatch) {
      // The first batch tells the size of all, which saves the copies of a growing vector.
      std::size_t entries = 0;
      for (const SparseRows<Entry>& part : parts) entries += part.entries.size();
      make_room(rows.entries, (entries + entries / 8) * ceil_div(count - first, kBatch));
      make_room(rows.offsets, count - first);
    }
    for (const SparseRows<Entry>& part : parts) {
      for (std::size_t row = 1; row <= part.rows(); ++row)
        rows.offsets.push_back(rows.entries.size() + part.offsets[row]);
      rows.entries.insert(rows.entries.end(), part.entries.begin(), part.entries.end());
    }
  }
}

}  // namespace sameish::matching::records
