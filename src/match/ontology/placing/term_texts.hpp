// All that a term says, as vectors whose products compare two terms.
#pragma once

#include <string>
#include <vector>

#include "core/sparse_matrix.hpp"
#include "match/entities/entities.hpp"

namespace sameish::matching::ontology {

/// Each is from 0 to 1.
struct TextLikeness {
  float labels = 0;
  float words = 0;
  float names = 0;
  /// The share of each one's label that the other's has. A narrower term's has more of a broader's.
  std::array<float, 2> covered{};
};

/// Each matrix has a row for each target, weighed by rarity, of length 1.
class TermTexts {
 public:
  /// The task must outlive it.
  explicit TermTexts(const Entities& entities);

  TextLikeness compare(std::uint32_t a, std::uint32_t b) const;
  /// The few that count most, as the first writes them.
  std::vector<std::string> shared_words(std::uint32_t a, std::uint32_t b) const;

  SparseMatrix labels;  ///< The n-grams of its labels, in all languages.
  SparseMatrix words;   ///< The stems of its names and its definition.
  SparseMatrix names;   ///< Its labels and synonyms, each as a whole.

 private:
  const Entities& entities_;
};

}  // namespace sameish::matching::ontology
