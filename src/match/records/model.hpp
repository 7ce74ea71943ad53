// What `fit` learns: plain numbers, with no reference to the records.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/sparse_matrix.hpp"
#include "match/records/levels.hpp"
#include "match/records/schema.hpp"

namespace sameish::matching {
struct Validation;
}

namespace sameish::matching::records {

/// One class of pair: how many there are, and each feature's distribution over the levels.
struct PairClass {
  double size = 0;
  std::vector<ByLevel> levels;
};

/// Pairs that differ in one identifying field and may agree on all else, as a household's members
/// or a product's variants do.
struct Lookalikes {
  std::uint32_t field = 0;
  PairClass pairs;
  /// Whether a pair that lacks the field may be of this class. Not if most pairs lack it: the few
  /// that have it do not stand for those.
  bool if_missing = false;
};

/// What is known of a pair beside its levels.
enum Context : std::uint8_t {
  kConstant,
  kMixtureOdds,
  kLookalikeOdds,
  kLikeness,     ///< Of the whole records.
  kLead,         ///< In that likeness, over the other candidates of the end that is looked up.
  kPartnerLead,  ///< The same at the other end.
  kReplaced,     ///< The share of a name's words for which the other has different ones.
  kAdded,        ///< The share that one name has on top of that.
  kContexts
};

/// What is added to a mixture's log-odds: a linear model.
struct Correction {
  std::array<float, kContexts> by_context{};
  std::vector<float> by_comparison;  ///< Empty until it is trained.
  std::vector<SparseEntry> by_word;  ///< Of words that only one record has, sorted by their hashes.
};

/// The weakest links are this share of all.
inline constexpr double kWeakLinks = 0.25;
/// The repeats that are allowed for where none is seen. The more matches, the fewer.
inline constexpr double kMostUnseenRepeats = 0.01;

/// Of the two sources of a block.
struct Roles {
  /// Of each: how many more records a thing has there, beside its first.
  std::array<double, 2> repeats{};
  /// Of each, from 0 to 1: the odds that one of its records goes to a thing that has one already,
  /// against those that it goes to a thing that has none.
  std::array<double, 2> sharing{1, 1};
  std::uint8_t asker = 0;  ///< The side whose records are looked up in the other.
  double matched = 0;      ///< About how many things that rests on.
};

/// The classes of the pairs inside one source, or across two.
struct Mixture {
  PairClass matches;
  PairClass unrelated;
  std::vector<Lookalikes> lookalikes;
  std::vector<std::uint32_t> identifying;  ///< The fields on which matches must mostly agree.
  /// Of each feature: how much of its evidence counts, since correlated fields repeat each other.
  std::vector<double> discounts;
  /// Inside one of several sources: how far twins at each level are duplicates, as twins.hpp finds.
  /// Empty for in full.
  std::vector<ByLevel> trust;
  Roles roles;
  Correction correction;  ///< What the data has taught with no labels.
  double log_prior = 0;   ///< The log-odds of a match before any field is seen.
};

/// Whether a record's candidates exclude each other.
inline bool competes(const Mixture& mixture) {
  return mixture.roles.sharing[0] + mixture.roles.sharing[1] < 2;
}

struct Model {
  Schema schema;
  /// Inside source 0; across 0 and 1, inside 1; across 0 and 2, and so on. With many sources there
  /// are just two: inside and across.
  std::vector<Mixture> mixtures;
  /// What known and rejected pairs have taught.
  Correction inside;
  Correction across;
  /// How known links fared that were hidden from a fit. Null if none were.
  std::shared_ptr<const Validation> hold_out;
};

}  // namespace sameish::matching::records
