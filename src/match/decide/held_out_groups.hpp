// Judges what the aligner says of the nodes of hidden groups.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "match/decide/hold_out.hpp"
#include "match/decide/problem.hpp"
#include "match/decide/validation.hpp"

namespace sameish::matching {

class HeldOutGroups {
 public:
  /// Holds out a fifth of the groups, up to `most_groups`; none if they are too few to tell
  /// anything.
  HeldOutGroups(const Labels& same, std::size_t most_groups, Random random);

  bool is_empty() const { return hidden_.nodes.empty(); }
  std::span<const Item> held_out() const { return hidden_.nodes; }
  /// The known groups, with those held out broken up.
  const Labels& remaining() const { return hidden_.remaining; }

  /// `shown` is the problem that the `candidates` were found for, which has the `remaining` groups.
  /// The checked links are weighted to stand for those of all the nodes that are asked for.
  Validation judge(const Problem& shown, const std::vector<Candidate>& candidates) const;

 private:
  /// In a source with duplicates, a link is surely wrong only if its other end is in another known
  /// group. Those are a sample of all the targets, so each such link stands for this many.
  double targets_per_linked(const Pairing& pairing) const;
  /// How many wrong links this one of a held-out item stands for: 0 if it may be right after all.
  double wrong_weight(const Pairing& pairing, Item item, Item other) const;
  std::vector<Candidate> decoy_links(const Problem& shown, std::vector<Candidate> candidates) const;

  const Labels& same_;
  SparseRows<Item> groups_;
  HiddenGroups hidden_;
  double linked_ = 0;  ///< The items that have a known partner.
};

}  // namespace sameish::matching
