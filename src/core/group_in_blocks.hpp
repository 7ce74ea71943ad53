#pragma once

#include <cstdint>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/sparse_rows.hpp"

namespace sameish {

/// As `group_by_row`, for more rows than the cache holds, at the price of a copy of the entries.
/// They stream into blocks of rows first, and each block is then sorted inside the cache.
template <class Entry, class Produce>
SparseRows<Entry> group_in_blocks(std::size_t rows, const Produce& produce) {
  constexpr std::size_t kBlockRows = 4096;
  const std::size_t blocks = ceil_div(rows, kBlockRows);
  std::vector<std::size_t> starts(blocks + 2);
  produce([&](std::size_t row, const Entry&) { ++starts[row / kBlockRows + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<Entry> staged(starts.back());
  Buffer<std::uint16_t> staged_rows(starts.back());
  produce([&](std::size_t row, const Entry& entry) {
    const std::size_t at = starts[row / kBlockRows + 1]++;
    staged[at] = entry;
    staged_rows[at] = static_cast<std::uint16_t>(row % kBlockRows);
  });

  SparseRows<Entry> result{large_vector<std::size_t>(rows + 1), large_vector<Entry>(staged.size())};
  parallel_ranges(rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
    const std::size_t first = starts[begin / kBlockRows];
    const std::size_t last = starts[begin / kBlockRows + 1];
    // Each row's cursor ends up at the start of the next.
    const std::span cursors(result.offsets.data() + begin + 1, end - begin);
    for (std::size_t at = first; at < last; ++at) ++cursors[staged_rows[at]];
    std::size_t next = first;
    for (std::size_t& cursor : cursors) next += std::exchange(cursor, next);
    for (std::size_t at = first; at < last; ++at)
      result.entries[cursors[staged_rows[at]]++] = staged[at];
  });
  return result;
}

}  // namespace sameish
