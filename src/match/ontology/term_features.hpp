// The features of a pair of terms, whose weighted sum is its log odds.
#pragma once

#include <array>
#include <string_view>

#include "match/ontology/term_evidence.hpp"

namespace sameish::matching::ontology {

struct PairFacts {
  TermComparison terms;
  ContextComparison context;
  bool are_properties = false;
  bool are_concepts = false;
  bool has_encoder = false;
  float usual_cosine = 0;  ///< Of the two terms' meanings with their nearest others.
};

struct NamedValue {
  std::string_view name;
  float value;
};

/// bench/fit.py writes that file. A new feature needs a line there before it can be fitted.
inline constexpr auto kTermWeights = std::to_array<NamedValue>({
#include "match/ontology/term_weights.inc"
});

/// In the order of the weights.
using TermFeatures = std::array<NamedValue, kTermWeights.size()>;
TermFeatures features_of(const PairFacts& facts);

/// The log odds that the two are the same, against that neither has a partner.
float log_odds_of(const TermFeatures& features, const TermFeatures& weights = kTermWeights);

}  // namespace sameish::matching::ontology
