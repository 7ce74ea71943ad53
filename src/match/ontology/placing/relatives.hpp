// Where a term's siblings, cousins, parents and children go in the other source.
#pragma once

#include <array>

#include "core/sparse_matrix.hpp"
#include "match/entities/entities.hpp"
#include "match/entities/match_graph.hpp"

namespace sameish::matching::ontology {

/// Each is a share of the relatives, from 0 to 1. The term's own place never counts.
struct Votes {
  float siblings = 0;  ///< Go to this place.
  float near = 0;      ///< Siblings and cousins that go to it or to its siblings.
  float far = 0;       ///< The same, with its cousins too.
  float lineal = 0;    ///< Parents that go to it or over it, or children to it or under it.
};

class Relatives {
 public:
  /// `places` has a row for each target, with the chance of each of its places.
  Relatives(const Entities& entities, SparseMatrix places);

  Votes votes(Item term, Item place) const;
  /// Appends the places that its relatives suggest.
  void propose(Item term, std::vector<Item>& places) const;

 private:
  /// The places of each family of terms, added up by area.
  struct Tally {
    Tally(const SparseMatrix& families, const SparseMatrix& areas, const SparseMatrix& places);
    /// Of the other members of the term's families, in the place's areas.
    float share(Item term, Item place) const;

    SparseMatrix families;    ///< By term.
    SparseMatrix areas;       ///< By place.
    SparseMatrix own;         ///< By term, over the areas.
    SparseMatrix sums;        ///< By family, over the areas.
    SparseMatrix favourites;  ///< The greatest few of each row of those.
    std::vector<float> sizes;
  };

  SparseMatrix places_;
  SparseMatrix parents_;  ///< Each row adds up to 1, or is empty.
  SparseMatrix children_;
  SparseMatrix grandparents_;  ///< The parents, of a term that has none.
  Tally siblings_;
  Tally near_;
  Tally far_;
};

}  // namespace sameish::matching::ontology
