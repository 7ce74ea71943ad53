#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/matrix.hpp"
#include "core/sparse_rows.hpp"

namespace sameish::inline core {

struct SparseEntry {
  std::uint32_t column;
  float value;

  friend bool operator==(const SparseEntry&, const SparseEntry&) = default;
};

/// Each row's columns rise. An undirected graph is a symmetric one with an empty diagonal.
using SparseMatrix = SparseRows<SparseEntry>;

inline float value_at(std::span<const SparseEntry> row, std::uint32_t column, float if_absent = 0) {
  const auto found = std::ranges::lower_bound(row, column, {}, &SparseEntry::column);
  return found != row.end() && found->column == column ? found->value : if_absent;
}

/// Sorts each row by column, adds up the entries of one column, and drops those that are zero.
void combine_repeats(SparseMatrix& matrix);

/// Calls `fill(row, entries)` in parallel, to append each row's entries.
SparseMatrix build_rows(std::size_t rows,
                        FunctionRef<void(std::size_t, std::vector<SparseEntry>&)> fill);

SparseMatrix transposed(const SparseMatrix& matrix, std::size_t columns);
/// A + Aᵀ, of a square matrix.
SparseMatrix plus_transposed(const SparseMatrix& matrix);
std::vector<float> row_sums(const SparseMatrix& matrix);
Matrix to_dense(const SparseMatrix& matrix, std::size_t columns);
SparseMatrix to_sparse(const Matrix& matrix);

/// `weight` · diag(`scale`) · `matrix` · diag(`scale`).
struct ScaledTerm {
  const SparseMatrix* matrix;
  std::span<const float> scale;
  float weight;
};
/// The terms have one size, and there is at least one.
SparseMatrix scaled_sum(std::span<const ScaledTerm> terms);

}  // namespace sameish::inline core
