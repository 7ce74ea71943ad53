// Across two sources, a thing seldom has more than one partner, so its candidates compete for that
// place. The records of one group, which are duplicates in their source, are one thing and do not
// compete with each other.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "match/decide/assignment.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {

class Competition {
 public:
  /// Nothing competes.
  Competition() = default;
  /// `log_odds` are those of `pairs`. `groups` and `prepared` must outlive this.
  Competition(const Prepared& prepared, const Labels& groups, std::array<double, 2> sharing,
              std::span<const Pair> pairs, std::span<const float> log_odds);

  /// The log of the chance that `a` has no other partner where `b` is, and the other way round.
  /// Their sum adds to the pair's log-odds.
  struct Freedom {
    float of_a = 0;
    float of_b = 0;
  };
  Freedom freedom(std::uint32_t a, std::uint32_t b) const;
  float log_odds(std::uint32_t a, std::uint32_t b, float alone) const;

 private:
  /// The place of a record's group for a partner in another's source; kNone if nothing claims it.
  std::uint32_t slot_of(std::uint32_t record, std::uint32_t other) const;

  const Prepared* prepared_ = nullptr;
  const Labels* groups_ = nullptr;
  SparseRows<Pair> pooled_slots_;       ///< By group: each source in which it bids, and its slot.
  SparseRows<std::uint32_t> partners_;  ///< By slot of a: the slots of b, in the order of `bids_`.
  std::vector<Bid> bids_;
  Assignment assignment_;
};

}  // namespace sameish::matching::records
