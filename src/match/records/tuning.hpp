// The constants that neither follow from a definition nor are known of the values. They are fitted
// to all the labelled sets at once by bench/fit.py.
#pragma once

namespace sameish::matching::records {

struct Tuning {
  /// Across sources, the correction before the data has taught it anything. All are log-odds, for
  /// each unit of their `Context`. Raising the first links more, and the others rely more on
  /// theirs.
  float across_constant;
  float across_mixture;
  float across_likeness;
  float across_lead;
  float across_partner_lead;
  float across_replaced;
  /// The most records that the runners-up count as. They are only like records with no partner, so
  /// more of them repeat that error. Raising it lets them move the correction further.
  float most_runners_up;
  /// How many repeats each second record that suits a partner stands for.
  float repeats_per_second;

  /// Inside a source, likewise.
  float inside_constant;
  float inside_mixture;
  /// For the log of how many duplicates a record has. Raising it joins more of the large groups,
  /// whose far members are little alike.
  float inside_per_duplicates;
};

inline constexpr Tuning kFittedTuning{
#include "match/records/tuning.inc"
};

}  // namespace sameish::matching::records
