#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/sparse_rows.hpp"

namespace sameish::inline core {

/// Stands for "no such node, row or cluster".
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// The cluster of each item.
using Labels = std::vector<std::uint32_t>;

/// The same clusters, numbered from 0 in order of first appearance.
Labels renumbered(std::span<const std::uint32_t> labels);

/// The items of each cluster, in rising order. The labels must be small, as `renumbered` gives.
SparseRows<std::uint32_t> members_by_label(std::span<const std::uint32_t> labels);

/// How many items have each label, up to the greatest.
std::vector<std::size_t> count_by_label(std::span<const std::uint32_t> labels);

/// 0, 1, ..., count - 1.
std::vector<std::uint32_t> indices_below(std::size_t count);

/// For each number below `count`: its place among the `members`, or kNone.
inline std::vector<std::uint32_t> places_among(std::span<const std::uint32_t> members,
                                               std::size_t count) {
  std::vector<std::uint32_t> places(count, kNone);
  for (std::uint32_t place = 0; place < members.size(); ++place) places[members[place]] = place;
  return places;
}

/// values[index] for each index.
template <class Value>
std::vector<Value> select(const std::vector<Value>& values,
                          std::span<const std::uint32_t> indices) {
  std::vector<Value> result;
  result.reserve(indices.size());
  for (const std::uint32_t index : indices) result.push_back(values[index]);
  return result;
}

}  // namespace sameish::inline core
