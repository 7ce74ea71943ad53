#include "match/records/partition/grouping.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace sameish::matching::records {
namespace {

/// A group is at most this share of a part, which it can then overfill by no more.
constexpr std::uint32_t kGroupsOfPart = 4;
/// Lesser ties would chain most rows together, so they stop at a group that leaves a part
/// hundreds to be a sample of.
constexpr std::uint32_t kLooseGroupsOfPart = 256;
constexpr std::uint32_t kLeastLooseGroup = 128;
/// The wanted rows are linked more often than others, so they get just this share of a part.
constexpr std::uint32_t kWantedShare = 16;

}  // namespace

RowGroups::RowGroups(std::uint32_t rows, std::uint32_t rows_of_part)
    : sets_(rows), sizes_(rows, 1), rows_of_part_(rows_of_part) {}

std::uint32_t RowGroups::most_loose() const {
  return std::max(kLeastLooseGroup, rows_of_part_ / kLooseGroupsOfPart);
}

std::size_t RowGroups::join(std::span<const Pair> pairs, Tie tie) {
  if (sizes_.size() <= rows_of_part_) return 0;
  const std::uint32_t most = tie <= kLastFirmTie ? rows_of_part_ / kGroupsOfPart : most_loose();
  std::size_t left_out = 0;
  for (const Pair pair : pairs) {
    const std::uint32_t a = sets_.find(first_of(pair));
    const std::uint32_t b = sets_.find(second_of(pair));
    if (a == b) continue;
    if (sizes_[a] + sizes_[b] > most) {
      ++left_out;
    } else {
      sets_.join(a, b);
      sizes_[std::min(a, b)] = sizes_[a] + sizes_[b];
    }
  }
  return left_out;
}

Labels RowGroups::parts(std::span<const std::uint32_t> wanted, Random random) && {
  const auto rows = static_cast<std::uint32_t>(sizes_.size());
  const std::size_t count = ceil_div(rows, rows_of_part_);
  Labels parts(rows, kNone);
  std::uint32_t part = 0;
  std::size_t load = 0;
  std::size_t left = rows;  // For this part and the later ones.
  const auto deal = [&](std::uint32_t root) {
    if (parts[root] != kNone) return;
    if (load * (count - part) >= left) {
      left -= std::exchange(load, 0);
      ++part;
    }
    parts[root] = part;
    load += sizes_[root];
  };
  // The pairs of one large group would outweigh all others in the fit.
  const auto deal_to_first = [&](std::uint32_t root) {
    if (sizes_[root] <= most_loose() && load * count < rows) deal(root);
  };
  for (std::size_t at = 0; at < wanted.size() && at < rows_of_part_ / kWantedShare; ++at) {
    if (load < rows / count / 2) deal_to_first(sets_.find(wanted[at]));
  }
  std::vector<std::uint32_t> roots;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (sets_.find(row) == row) roots.push_back(row);
  }
  random.shuffle(roots);
  std::ranges::for_each(roots, deal_to_first);
  std::ranges::for_each(roots, deal);
  for (std::uint32_t row = 0; row < rows; ++row) parts[row] = parts[sets_.find(row)];
  return parts;
}

}  // namespace sameish::matching::records
