// The records that share each conjunction. A table has some fifty for each record, and most are
// that record's alone, or too common to walk. So they are sorted, and only the rest are kept.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "match/records/candidates.hpp"

namespace sameish::matching::records {

class ConjunctionIndex {
 public:
  /// Keeps the terms that at most `postings` records of some source have; of all, if `pooled`.
  ConjunctionIndex(const Values& values, std::span<const std::uint32_t> fields, bool pooled,
                   std::size_t postings);

  /// As `Searches::find`. The product is the shared terms' squared rarity, as a share of what the
  /// two records' terms would have if no other record had any.
  SparseRows<SparseEntry> find(std::span<const std::uint32_t> queries, Stretch items,
                               const search::TermSearch& effort) const;

 private:
  class Finder;
  float squared_rarity(std::size_t holders) const;

  /// Of each record: the first of its source with the same terms. Only that one is in the lists.
  Labels firsts_;
  std::vector<std::uint8_t> term_counts_;
  std::vector<float> squared_rarities_{1};  ///< By the number of holders, for the usual ones.
  SparseRows<std::uint32_t> holders_;       ///< Of each kept term, rising.
  SparseRows<std::uint32_t> terms_of_;      ///< Of each record: its rows of `holders_`.
};

}  // namespace sameish::matching::records
