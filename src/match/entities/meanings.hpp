// Sentence embeddings of what the targets are called.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/labels.hpp"
#include "core/matrix.hpp"
#include "core/progress.hpp"
#include "core/sparse_rows.hpp"

namespace sameish::matching {

struct Entities;

struct Meanings {
  Matrix vectors;                  ///< A row of length 1 for each distinct text.
  std::vector<std::string> texts;  ///< By row.
  SparseRows<std::uint32_t> rows;  ///< By target.
  Matrix means;                    ///< By target: of length 1, or zeros if it has no text.

  struct Nearest {
    float cosine = 0;
    std::array<std::uint32_t, 2> rows{kNone, kNone};
  };
  /// The nearest two texts of two targets.
  Nearest nearest(std::uint32_t a, std::uint32_t b) const;
  /// For a reason.
  std::string phrase(std::array<std::uint32_t, 2> two_rows) const;
};

/// Whether two of the sources label their targets in different languages.
bool differ_in_language(const Entities& entities);

/// Returns a vector for each text, one after another.
using Encode = std::function<std::vector<float>(std::span<const std::string>)>;

/// Encodes a term's names, a node's label, or a row's words: each distinct text once, in batches.
Meanings encode_names(const Entities& entities, const Encode& encode, const OnProgress& progress);

}  // namespace sameish::matching
