// Gives terms their places in another source, many to one and one to many, each with its relation.
#pragma once

#include "core/progress.hpp"
#include "match/decide/validation.hpp"
#include "match/ontology/placing/place_model.hpp"

namespace sameish::matching::ontology {

/// What the user wants beside sameAs, and what there is to start from.
struct PlacingTask {
  const Task& task;
  const Problem& problem;
  data::RelationSet wanted;
  bool follows_patterns;  ///< Whether the `patterns` are links before known links bear them out.
  const BroaderLinks& patterns;
  /// The sameAs candidates, sorted; and those that there would be if no link were known.
  std::span<const Candidate> same;
  std::span<const Candidate> same_if_unknown;
  const PlacingModel* saved = nullptr;  ///< With one, nothing is learned or validated.
};

class Placing {
 public:
  Placing(const PlacingTask& given, kernels::Backend backend, const OnProgress& progress);

  /// Whether the pair's candidate, if any, takes the place of its sameAs candidate.
  bool has_weighed(Item a, Item b) const { return find(a, b) != nullptr; }
  /// Of a pair that it has weighed: whether the first is the term, and the second its place.
  bool places(Item term, Item place) const { return find(term, place)->term == term; }
  void explain(Item a, Item b, std::vector<Phrase>& phrases) const;

  /// The likeliest relation of each pair that no known link or rejection settles.
  std::vector<Candidate> candidates;
  /// With a reference: the best of those for each term that is looked up and has no link yet.
  std::vector<Candidate> best_places;
  /// By cross-validation over the terms with known links. It has no links if none is known.
  Validation validation;
  PlacingModel model;

 private:
  const Place* find(Item a, Item b) const;

  const Task& task_;
  TermTexts texts_;
  SparseRows<Place> places_;
  std::vector<std::pair<Pair, const Place*>> by_pair_;  ///< Sorted.
};

}  // namespace sameish::matching::ontology
