// Search among sparse rows whose columns are hashed terms. A query walks the postings of its rarest
// terms until a fixed budget is spent, so the time is linear in the rows, whatever hubs there are.
#pragma once

#include <span>
#include <vector>

#include "core/sparse_matrix.hpp"
#include "search/item_sums.hpp"

namespace sameish::search {

/// Also scales the row to length 1.
void keep_heaviest(std::vector<SparseEntry>& row, std::size_t most_terms);
/// Weighs each term by how few rows have it, and then keeps the heaviest of each row.
void weigh_by_rarity(SparseMatrix& rows, std::size_t most_terms);

using kernels::Overlap;
inline Overlap overlap_of(std::span<const SparseEntry> first, std::span<const SparseEntry> second) {
  return kernels::simd::overlap(first, second);
}

/// For each of the `queries`, rows of `asking`, up to k of the `items`, rows of `offered`, with the
/// greatest products: the best first.
SparseRows<std::uint32_t> best_by_terms(const SparseMatrix& asking,
                                        std::span<const std::uint32_t> queries,
                                        const SparseMatrix& offered,
                                        std::span<const std::uint32_t> items,
                                        const TermSearch& search);

/// Gives a row of terms, which it may put together in the empty list that it is lent.
using RowOf = FunctionRef<std::span<const SparseEntry>(std::uint32_t, std::vector<SparseEntry>&)>;

/// The same with the products, for rows that are too many to hold. The items must be in a random
/// order, since a term's postings are kept only as far as one query could walk them.
SparseRows<SparseEntry> best_by_streamed_terms(RowOf rows, std::span<const std::uint32_t> queries,
                                               std::span<const std::uint32_t> items,
                                               const TermSearch& search);

}  // namespace sameish::search
