#include "search/term_search.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/sort.hpp"

namespace sameish::search {
namespace {

/// Numbers the distinct terms in order of arrival.
class TermNumbers {
 public:
  /// The number of a term, from 1; 0 if it was never added.
  std::uint32_t find(std::uint32_t term) const { return second_of(slots_[slot_for(term)]); }

  std::uint32_t add(std::uint32_t term) {
    if (2 * size_ >= slots_.size()) {
      for (const Pair slot : std::exchange(slots_, std::vector<Pair>(4 * slots_.size()))) {
        if (slot != 0) slots_[slot_for(first_of(slot))] = slot;
      }
    }
    Pair& slot = slots_[slot_for(term)];
    if (slot == 0) slot = make_pair_key(term, static_cast<std::uint32_t>(++size_));
    return second_of(slot);
  }
  std::size_t size() const { return size_; }

 private:
  std::size_t slot_for(std::uint32_t term) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = (term * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (slots_[at] != 0 && first_of(slots_[at]) != term) at = (at + 1) & mask;
    return at;
  }

  std::vector<Pair> slots_ = std::vector<Pair>(64);
  std::size_t size_ = 0;
};

/// The items that have each term, by their places among the items.
class TermIndex {
 public:
  /// Keeps the first `most_kept` postings of a term.
  TermIndex(RowOf rows, std::span<const std::uint32_t> items, std::size_t most_kept)
      : items_(items) {
    constexpr std::size_t kBatch = 1024;
    SparseMatrix numbered;
    const auto take = [&](const SparseMatrix& batch) {
      for (std::size_t row = 0; row < batch.rows(); ++row) {
        for (const auto& [term, weight] : batch.row(row)) {
          const std::uint32_t number = numbers_.add(term);
          if (number == counts_.size()) counts_.push_back(0);
          if (++counts_[number] <= most_kept) numbered.entries.push_back({number, weight});
        }
        numbered.end_row();
      }
    };
    parallel_pipeline([&]() -> PipelineItem {
      if (items.empty()) return {};
      const auto some = items.first(std::min(kBatch, items.size()));
      items = items.subspan(some.size());
      const auto batch = std::make_shared<SparseMatrix>();
      return {[rows, some, batch] { *batch = copy_of(rows, some); }, [&, batch] { take(*batch); }};
    });
    postings_ = group_by_row<SparseEntry>(counts_.size(), [&](auto add) {
      for (std::uint32_t place = 0; place < numbered.rows(); ++place) {
        for (const auto& [number, weight] : numbered.row(place)) add(number, {place, weight});
      }
    });
  }

  SparseRows<SparseEntry> find(RowOf rows, std::span<const std::uint32_t> queries,
                               const TermSearch& search) const {
    SparseRows<SparseEntry> found = find_for_each(queries.size(), [&] {
      return [&, scratch = Scratch{{items_.size(), search.postings}}](
                 std::size_t at, std::vector<SparseEntry>& best) mutable {
        Random random(queries[at]);
        const auto tie_breaker = static_cast<std::uint32_t>(random.next());
        scratch.row.clear();
        walk(rows(queries[at], scratch.row), random, scratch);
        const auto unless_self = [&](std::uint32_t place, float sum) {
          return items_[place] == queries[at] ? -1 : sum;
        };
        scratch.sums.take_best(search, tie_breaker, unless_self, best);
      };
    });
    for (SparseEntry& item : found.entries) item.column = items_[item.column];
    return found;
  }

 private:
  struct Scratch {
    ItemSums sums;
    std::vector<SparseEntry> row{};
    std::vector<SparseEntry> terms{};  ///< By their numbers.
  };

  static SparseMatrix copy_of(RowOf rows, std::span<const std::uint32_t> items) {
    SparseMatrix copy;
    std::vector<SparseEntry> lent;
    for (const std::uint32_t item : items) {
      lent.clear();
      const auto row = rows(item, lent);
      copy.entries.insert(copy.entries.end(), row.begin(), row.end());
      copy.end_row();
    }
    return copy;
  }

  void walk(std::span<const SparseEntry> query, Random random, Scratch& scratch) const {
    std::vector<SparseEntry>& terms = scratch.terms;
    terms.clear();
    for (const auto& [term, weight] : query) {
      if (const std::uint32_t number = numbers_.find(term)) terms.push_back({number, weight});
    }
    const auto length_of = [&](std::size_t at) { return counts_[terms[at].column]; };
    scratch.sums.walk(terms.size(), length_of, [&](std::size_t at, std::size_t most) {
      const SparseEntry term = terms[at];
      auto list = postings_.row(term.column);
      if (length_of(at) > most) list = list.subspan(random.below(list.size() - most), most);
      scratch.sums.add(list.size(), [&](std::size_t posting) {
        return SparseEntry{list[posting].column, term.value * list[posting].value};
      });
    });
  }

  std::span<const std::uint32_t> items_;
  TermNumbers numbers_;
  std::vector<std::uint32_t> counts_{0};  ///< By a term's number, as the next.
  SparseMatrix postings_;
};

}  // namespace

void keep_heaviest(std::vector<SparseEntry>& row, std::size_t most_terms) {
  if (row.size() > most_terms) {
    std::ranges::nth_element(
        row, row.begin() + static_cast<std::ptrdiff_t>(most_terms), {},
        [](const SparseEntry& term) { return std::pair(-term.value, term.column); });
    row.resize(most_terms);
    std::ranges::sort(row, {}, &SparseEntry::column);
  }
  float squares = 0;
  for (const SparseEntry& term : row) squares += term.value * term.value;
  const float length = std::sqrt(squares);
  for (SparseEntry& term : row) term.value /= length;
}

void weigh_by_rarity(SparseMatrix& rows, std::size_t most_terms) {
  TermNumbers numbers;
  std::vector<float> rarity(1);
  for (const SparseEntry& entry : rows.entries) {
    const std::uint32_t number = numbers.add(entry.column);
    rarity.resize(numbers.size() + 1);
    ++rarity[number];
  }
  for (float& count : rarity) count = std::log(static_cast<float>(rows.rows() + 1) / count);
  rows = build_rows(rows.rows(), [&](std::size_t row, std::vector<SparseEntry>& entries) {
    std::vector<SparseEntry> kept(rows.row(row).begin(), rows.row(row).end());
    for (auto& [term, weight] : kept) weight *= rarity[numbers.find(term)];
    keep_heaviest(kept, most_terms);
    entries.insert(entries.end(), kept.begin(), kept.end());
  });
}

SparseRows<std::uint32_t> best_by_terms(const SparseMatrix& asking,
                                        std::span<const std::uint32_t> queries,
                                        const SparseMatrix& offered,
                                        std::span<const std::uint32_t> items,
                                        const TermSearch& search) {
  const auto rows_of = [](const SparseMatrix& matrix) {
    return [&](std::uint32_t row, std::vector<SparseEntry>& /*lent*/) { return matrix.row(row); };
  };
  SparseRows<SparseEntry> found =
      TermIndex(rows_of(offered), items, SIZE_MAX).find(rows_of(asking), queries, search);
  SparseRows<std::uint32_t> best{std::move(found.offsets),
                                 std::vector<std::uint32_t>(found.entries.size())};
  std::ranges::transform(found.entries, best.entries.begin(), &SparseEntry::column);
  return best;
}

SparseRows<SparseEntry> best_by_streamed_terms(RowOf rows, std::span<const std::uint32_t> queries,
                                               std::span<const std::uint32_t> items,
                                               const TermSearch& search) {
  return TermIndex(rows, items, search.postings).find(rows, queries, search);
}

}  // namespace sameish::search
