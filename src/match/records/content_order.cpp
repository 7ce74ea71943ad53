#include "match/records/content_order.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"

namespace sameish::matching::records {

std::vector<std::uint32_t> content_order(const Records& records,
                                         std::span<const std::uint32_t> sources,
                                         std::span<const ColumnFormat> columns) {
  std::vector<std::uint64_t> seeds;
  seeds.reserve(columns.size());
  for (const ColumnFormat& format : columns)
    seeds.push_back(XXH3_64bits(format.column.name.data(), format.column.name.size()));
  std::vector<std::uint64_t> hashes(sources.size());
  parallel_ranges(hashes.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t record = begin; record < end; ++record) {
      for (const auto& [column, text] : records.cells.row(record)) {
        const ColumnFormat& format = columns[column];
        if (format.column.is_id || format.kind == FieldKind::row_number) continue;
        hashes[record] += XXH3_64bits_withSeed(text.data(), text.size(), seeds[column]);
      }
    }
  });
  // The upper halves of the hashes are sorted at speed, and the lower ones settle the few ties.
  SparseRows<Pair> keys =
      group_by_row<Pair>(sources.empty() ? 0 : std::ranges::max(sources) + 1, [&](auto add) {
        for (std::uint32_t record = 0; record < hashes.size(); ++record)
          add(sources[record], make_pair_key(first_of(hashes[record]), record));
      });
  for (std::size_t source = 0; source < keys.rows(); ++source) {
    const std::span<Pair> own = keys.row(source);
    sort_pairs(own);
    for (auto tie = own.begin(), end = tie; tie != own.end(); tie = end) {
      end = std::find_if(tie, own.end(), [&](Pair key) { return first_of(key) != first_of(*tie); });
      if (end - tie > 1)
        std::ranges::sort(tie, end, {},
                          [&](Pair key) { return std::pair(hashes[second_of(key)], key); });
    }
  }
  std::vector<std::uint32_t> order(hashes.size());
  std::ranges::transform(keys.entries, order.begin(), second_of);
  return order;
}

}  // namespace sameish::matching::records
