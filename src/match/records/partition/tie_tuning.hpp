// The constants by which rows vote for their partners, and votes become ties. They are fitted to
// the evaluation sets by bench/fit_parts.py.
#pragma once

namespace sameish::matching::records {

struct TieTuning {
  /// Unrelated rows share 32 bits of their signatures, give or take 4. A vote gains the square of
  /// half the excess over this.
  float bits_by_chance = 40;
  /// Of a key that just one other row has. It falls with the root of their number.
  float vote_of_key = 48;
  /// Of a vote in the voter's own source, beside others. Lowering it keeps a row's lookalikes from
  /// crowding out its partner.
  float share_inside = 0.3F;

  /// A row's best tie counts this many times its votes.
  float lead_of_best = 8;
  /// The summed votes of a firm tie, and of any. Lowering them ties more rows, and so fills the
  /// groups with chains sooner.
  float least_firm = 192;
  float least_tied = 32;
  float most_ties = 4;  ///< Of a row, unless they are firm.
};

}  // namespace sameish::matching::records
