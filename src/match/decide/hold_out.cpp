#include "match/decide/hold_out.hpp"

#include <algorithm>

namespace sameish::matching {

HoldOut hold_out(const SparseRows<std::uint32_t>& units, HoldOutSize size, Random& random) {
  std::vector<std::uint32_t> order = indices_below(units.rows());
  random.shuffle(order);
  const std::size_t count = std::clamp(order.size() / size.one_in, size.least, size.most);
  HoldOut split;
  for (std::size_t i = 0; i < order.size(); ++i)
    std::ranges::copy(units.row(order[i]), std::back_inserter(i < count ? split.held : split.kept));
  return split;
}

HoldOut hold_out(std::span<const std::uint32_t> nodes, HoldOutSize size, Random& random) {
  SparseRows<std::uint32_t> units;
  for (const std::uint32_t node : nodes) {
    units.entries.push_back(node);
    units.end_row();
  }
  return hold_out(units, size, random);
}

SparseRows<std::uint32_t> groups_of_several(const Labels& groups) {
  const SparseRows<std::uint32_t> members = members_by_label(groups);
  SparseRows<std::uint32_t> units;
  for (std::size_t group = 0; group < members.rows(); ++group) {
    if (members.row(group).size() < 2) continue;
    std::ranges::copy(members.row(group), std::back_inserter(units.entries));
    units.end_row();
  }
  return units;
}

HiddenGroups::HiddenGroups(const Labels& same, HoldOutSize size, Random random)
    : known(same), remaining(same), is_hidden(same.size()) {
  const SparseRows<std::uint32_t> units = groups_of_several(same);
  if (units.rows() / size.one_in >= size.least) nodes = hold_out(units, size, random).held;
  auto label = static_cast<std::uint32_t>(same.size());
  for (const std::uint32_t node : nodes) {
    is_hidden[node] = true;
    remaining[node] = label++;
  }
  if (!nodes.empty()) remaining = renumbered(remaining);
  is_absent = is_hidden;
  const SparseRows<std::uint32_t> members = members_by_label(same);
  for (std::size_t at = 0; at < nodes.size();) {
    const auto group = members.row(same[nodes[at]]);
    is_absent[group[random.below(group.size())]] = false;
    at += group.size();
  }
}

}  // namespace sameish::matching
