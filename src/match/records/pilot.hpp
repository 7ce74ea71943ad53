// In a large table, nearly all candidates are unrelated, and some searches add no link. A pilot
// asks about a sample of the records, fits a mixture to what it finds, and learns from that how far
// each search must go, and what its finds must look like, for the links to be among them.
#pragma once

#include <optional>
#include <vector>

#include "match/records/prepared.hpp"
#include "match/records/sieve.hpp"

namespace sameish::matching::records {

struct Screen {
  /// Those that are still worth running, each with its least product.
  std::vector<Lookup> lookups;
  /// All that the pilot found. Those that the lookups do not find stand for the ones dropped.
  std::vector<Pair> pairs;
  /// Of each block: how many pairs each of those stands for.
  std::vector<double> weights;
  /// What the lookups find is worth comparing if it weighs so much there.
  std::optional<Sieve> sieve{};
  float least_weight = 0;
};

/// Nothing if a sample would be most of the table, or shows too few links to go by. The blocks must
/// be laid out and empty, and are left so.
std::optional<Screen> run_pilot(Prepared& prepared, Searches& searches,
                                std::span<const Lookup> lookups, std::uint32_t records,
                                const OnProgress& progress);

}  // namespace sameish::matching::records
