#pragma once

#include "core/labels.hpp"
#include "core/random.hpp"
#include "core/sparse_matrix.hpp"

namespace sameish {

/// Node i is in block i mod `blocks`.
inline Labels block_labels(std::size_t nodes, std::size_t blocks) {
  Labels labels = indices_below(nodes);
  for (std::uint32_t& label : labels) label %= blocks;
  return labels;
}

/// Joins two nodes with chance `inside` in one of `block_labels`' blocks, and `across` otherwise.
inline SparseMatrix block_graph(std::size_t nodes, std::size_t blocks, double inside, double across,
                                Random& random) {
  SparseMatrix lower;
  for (std::uint32_t i = 0; i < nodes; ++i) {
    for (std::uint32_t j = 0; j < i; ++j) {
      if (!random.chance(i % blocks == j % blocks ? inside : across)) continue;
      lower.entries.push_back({j, static_cast<float>(0.5 + random.uniform())});
    }
    lower.end_row();
  }
  return plus_transposed(lower);
}

}  // namespace sameish
