// Judges what a matcher says of the items of hidden groups, whichever model has scored them.
#pragma once

#include <span>
#include <vector>

#include "match/decide/decision.hpp"
#include "match/decide/hold_out.hpp"
#include "match/decide/validation.hpp"

namespace sameish::matching {

/// A decision that was made with the hidden groups broken up.
struct Retrial {
  Decision decision;
  std::vector<float> log_odds;   ///< Of the candidate of each merge that is made.
  double hidden_candidates = 0;  ///< The hidden links that were candidates.
};

/// `least` is the probability down to which links are checked.
Retrial retry(const ScoredPairs& pairs, std::vector<bool> asked, double least,
              const HiddenGroups& hidden);

struct JudgedItems {
  const Pairing& pairing;
  std::span<const std::uint32_t> degrees;  ///< Empty if there is no graph.
  /// Whether a known group has every partner of its items, so that any other link of one is wrong.
  bool groups_are_whole = false;
};

/// The checked links are weighted to stand for those of all the items that are asked for.
Validation judge_hidden(const HiddenGroups& hidden, const JudgedItems& items,
                        const Retrial& with_partners, const Retrial& as_decoys);

}  // namespace sameish::matching
