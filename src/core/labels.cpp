#include "core/labels.hpp"

#include <algorithm>
#include <unordered_map>

namespace sameish::inline core {

Labels renumbered(std::span<const std::uint32_t> labels) {
  // Nearly all labels are places among the items, and need no hashing.
  Labels of_small(labels.size(), kNone);
  std::unordered_map<std::uint32_t, std::uint32_t> of_large;
  std::uint32_t count = 0;
  Labels result;
  result.reserve(labels.size());
  for (const std::uint32_t label : labels) {
    std::uint32_t& number = label < of_small.size()
                                ? of_small[label]
                                : of_large.try_emplace(label, kNone).first->second;
    if (number == kNone) number = count++;
    result.push_back(number);
  }
  return result;
}

SparseRows<std::uint32_t> members_by_label(std::span<const std::uint32_t> labels) {
  const std::size_t count = labels.empty() ? 0 : *std::ranges::max_element(labels) + 1;
  return group_by_row<std::uint32_t>(count, [&](auto add) {
    for (std::uint32_t item = 0; item < labels.size(); ++item) add(labels[item], item);
  });
}

std::vector<std::size_t> count_by_label(std::span<const std::uint32_t> labels) {
  std::vector<std::size_t> counts(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (const std::uint32_t label : labels) ++counts[label];
  return counts;
}

std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices = large_vector<std::uint32_t>(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace sameish::inline core
