// The places that each term could have in another source, and their chances before any learning.
#pragma once

#include "kernels/backend.hpp"
#include "match/ontology/placing/relatives.hpp"
#include "match/ontology/placing/term_texts.hpp"
#include "match/ontology/term_features.hpp"

namespace sameish::matching::ontology {

/// How a pair stands among the others of one of its ends.
struct Standing {
  float share = 0;  ///< Of their odds.
  bool is_best = false;
  float other_claims = 0;  ///< How many more terms of the other source would take this end.
};

struct Place {
  Item term;
  Item place;
  TextLikeness texts{};
  float meaning = 0;              ///< The cosine, less the greatest of the term's.
  bool leaf_over_others = false;  ///< Whether the term has no children, and the place has.
  bool in_one_namespace = false;  ///< A lone source may hold several classifications.
  Votes votes{};
  Votes known_votes{};                  ///< Where a relative's known links stand for its chances.
  std::array<Standing, 2> standings{};  ///< For the term, and for the place.
  float crowding = 0;                   ///< The log of its share for the place, by the texts alone.
  float log_odds = 0;
  float chance = 0;  ///< That it is the term's place, if the term has one.

  float known_there = 0;      ///< How many other terms are known to go there.
  float like_known = 0;       ///< How like them the term is.
  Item likest_known = kNone;  ///< The likest of them.
};

/// bench/fit.py writes that file. The first few weights score the texts alone, which tells
/// where the relatives go. The others score the pair.
inline constexpr auto kPlaceWeights = std::to_array<NamedValue>({
#include "match/ontology/placing/place_weights.inc"
});
inline constexpr std::size_t kTextWeights = 5;
using PlaceFeatures = std::array<NamedValue, kPlaceWeights.size()>;
PlaceFeatures features_of_place(const Place& place);

/// Pairs are placed between the sources that `pairing` allows, or with its reference alone. The
/// terms that are placed are those that the curator went through, as the `known` links show, or
/// else those that are looked up. `also` are pairs that other evidence proposes.
///
/// Returns a row for each term and other source, sorted by place. No known link of a term bears on
/// the term's own row.
SparseRows<Place> find_places(const Entities& entities, const Pairing& pairing,
                              const TermTexts& texts, std::span<const data::Link> known,
                              std::vector<Pair> also, kernels::Backend backend,
                              const PlaceFeatures& weights = kPlaceWeights);

}  // namespace sameish::matching::ontology
