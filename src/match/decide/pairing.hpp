#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "data/links.hpp"
#include "match/entities/match_graph.hpp"

namespace sameish::matching {

/// A link that the matcher has weighed.
struct Candidate {
  data::Link link;  ///< Canonical.
  float probability;
  float score = 0;  ///< Of sameAs: the log odds before the pair competes with others.
};

/// Candidates below this probability are neither calibrated nor checked, which saves time: they are
/// most of the candidates, and hold few of the links.
inline constexpr float kLeastProbability = 0.02F;

inline Pair ends_of(const data::Link& link) { return unordered_pair(link.from, link.to); }

/// Of the sameAs of two items among sorted candidates; 0 if it is not there.
inline float probability_among(std::span<const Candidate> sorted, Item a, Item b) {
  const data::Link link = data::canonical({a, b, Relation::same_as});
  const auto found = std::ranges::lower_bound(sorted, link, {}, &Candidate::link);
  return found != sorted.end() && found->link == link ? found->probability : 0;
}

/// Stable, the greatest first.
void sort_by(float Candidate::*field, std::vector<Candidate>& candidates);

/// Which items may be paired, and how many partners each may have.
class Pairing {
 public:
  /// `pools` has the pool of each item. A lone source starts with duplicates, and others without.
  Pairing(std::vector<Pool> pools, std::size_t sources);

  std::size_t pools() const { return members_.rows(); }
  Pool pool_of(Item item) const { return pools_[item]; }
  std::span<const Item> members(Pool pool) const { return members_.row(pool); }

  /// Targets go with targets and helpers with helpers, and inside a source only if it has
  /// duplicates.
  bool allows(Pool a, Pool b) const {
    const std::size_t sources = has_duplicates.size();
    if (a == kNone || b == kNone || a / sources != b / sources) return false;
    return a != b || (a < sources && has_duplicates[a]);
  }
  /// Likewise for two items. Copies of each other may always be linked.
  bool may_link(Item a, Item b) const {
    return allows(pools_[a], pools_[b]) || originals[a] == originals[b];
  }
  /// Whether a node has at most one sameAs partner there.
  bool is_exclusive(Pool pool) const { return !has_duplicates[pool % has_duplicates.size()]; }
  /// Numbers the place that an item has for partners from a pool.
  std::size_t slot(Item item, Pool pool) const {
    return item * has_duplicates.size() + pool % has_duplicates.size();
  }
  /// The one that it has for the pool of `other`.
  std::size_t slot_for(Item item, Item other) const { return slot(item, pools_[other]); }
  std::size_t slots() const { return pools_.size() * has_duplicates.size(); }
  std::size_t items() const { return pools_.size(); }

  std::vector<bool> has_duplicates;  ///< By source.
  std::uint32_t reference = kNone;   ///< The source that the user says holds each thing once.
  /// By item: the one that stands for it and its copies. In a source without duplicates a few nodes
  /// may still have copies, which count as one thing and share their partner.
  Labels originals;

 private:
  std::vector<Pool> pools_;
  SparseRows<Item> members_;
};

}  // namespace sameish::matching
