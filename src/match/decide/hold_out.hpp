// Sets known links aside, to judge a model on. They are held out by node, since the nodes that a
// user wants matched have no links either.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/labels.hpp"
#include "core/random.hpp"
#include "core/sparse_rows.hpp"

namespace sameish::matching {

/// How many units are held out.
struct HoldOutSize {
  std::size_t one_in = 5;  ///< As in one fold of the usual five.
  std::size_t least = 0;
  std::size_t most = std::numeric_limits<std::size_t>::max();
};

/// The nodes on each side: unit by unit, and the units in a random order.
struct HoldOut {
  std::vector<std::uint32_t> held;
  std::vector<std::uint32_t> kept;
};

/// A unit is a row of nodes that stay on one side.
HoldOut hold_out(const SparseRows<std::uint32_t>& units, HoldOutSize size, Random& random);
/// The same, with each node a unit.
HoldOut hold_out(std::span<const std::uint32_t> nodes, HoldOutSize size, Random& random);

/// The groups that have two nodes or more, as units.
SparseRows<std::uint32_t> groups_of_several(const Labels& groups);

/// Whole groups of known sameAs, hidden from a matcher. Matched again, their nodes show the wrong
/// links of nodes that have a partner. To see those of nodes that have none, one node of each group
/// is matched once more as a decoy, with the rest of its group absent.
struct HiddenGroups {
  /// Hides none if that would be fewer than `size.least`.
  HiddenGroups(const Labels& same, HoldOutSize size, Random random);

  Labels known;  ///< The groups as they were given.
  std::vector<std::uint32_t> nodes;
  Labels remaining;             ///< The known groups, with each of the `nodes` on its own.
  std::vector<bool> is_hidden;  ///< By node, as the next.
  std::vector<bool> is_absent;  ///< Hidden, and no decoy.

  bool is_decoy(std::uint32_t node) const { return is_hidden[node] && !is_absent[node]; }
};

}  // namespace sameish::matching
