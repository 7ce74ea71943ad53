// The constants by which rows vote for their partners, and votes become ties. They are fitted to
// the evaluation sets by bench/fit.py.
#pragma once

namespace sameish::matching::records {

struct TieTuning {
  /// Unrelated rows share 32 bits of their signatures, give or take 4. A vote gains the square of
  /// half the excess over this.
  float bits_by_chance;
  /// Of a key that just one other row has. It falls with the root of their number.
  float vote_of_key;
  /// Of a vote in the voter's own source, beside others. Lowering it keeps a row's lookalikes from
  /// crowding out its partner.
  float share_inside;

  /// A row's best tie counts this many times its votes.
  float lead_of_best;
  /// The summed votes of a firm tie, and of any. Lowering them ties more rows, and so fills the
  /// groups with chains sooner.
  float least_firm;
  float least_tied;
  float most_ties;  ///< Of a row, unless they are firm.
};

inline constexpr TieTuning kFittedTieTuning{
#include "match/records/partition/tie_tuning.inc"
};

}  // namespace sameish::matching::records
