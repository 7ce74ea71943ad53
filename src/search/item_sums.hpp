// The search by terms, whatever holds the postings: which of them one query walks, what it adds
// up, and the best items of those that it meets.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/labels.hpp"
#include "core/parallel.hpp"
#include "core/sort.hpp"
#include "core/sparse_matrix.hpp"
#include "kernels/texts.hpp"

namespace sameish::search {

struct TermSearch {
  std::size_t k;
  std::size_t postings;  ///< More find more of the neighbours that share only common terms.
  float least = 0;       ///< An item with a lower product is not found.
};

/// A hash table, which stays in the cache however many items there are.
class ItemSums {
 public:
  /// Items are below `items`, and one query adds at most `postings` amounts.
  ItemSums(std::size_t items, std::size_t postings)
      : slots_(std::bit_ceil(std::min(items, kSlotsPerPosting * postings)), kEmpty),
        met_(postings + 1) {}

  /// Takes a query's lists of postings, the shortest first, until the budget is spent. Of the
  /// shortest a part is taken if it is too long. `add_list(number, most)` is to `add` no more than
  /// the `most` of that list.
  template <class Length, class AddList>
  void walk(std::size_t lists, const Length& length_of, const AddList& add_list) {
    const auto bits = static_cast<int>(std::bit_width(lists));
    order_.resize(lists);
    for (std::uint32_t at = 0; at < lists; ++at) {
      const std::size_t length = std::min<std::size_t>(length_of(at), kNone >> bits);
      order_[at] = static_cast<std::uint32_t>(length) << bits | at;
    }
    kernels::simd::sort_distinct(order_);

    std::size_t budget = met_.size() - 1;
    for (const std::uint32_t key : order_) {
      const std::size_t number = key & ((1U << bits) - 1);
      const std::size_t length = length_of(number);
      if (length > budget) {
        if (count_ == 0) add_list(number, budget);
        return;
      }
      add_list(number, length);
      budget -= length;
    }
  }

  /// `posting(at)` gives an item and its amount, for each number below `count`.
  template <class Posting>
  void add(std::size_t count, const Posting& posting) {
    const auto mask = static_cast<std::uint32_t>(slots_.size() - 1);
    std::size_t met = count_;
    for (std::size_t number = 0; number < count; ++number) {
      const auto [item, amount] = posting(number);
      std::uint32_t at = item & mask;
      // One test for both a new item and an old one, which come in no order.
      while (std::min(slots_[at].column ^ item, ~slots_[at].column) != 0)
        at = (at + (item * kGoldenRatio >> 8 | 1)) & mask;
      met_[met] = at;
      met += slots_[at].column == kNone ? 1 : 0;
      slots_[at] = {item, slots_[at].value + amount};
    }
    count_ = met;
  }

  /// Appends the best items with their products, the best first, and starts anew.
  /// `product_of(item, sum)` is at most the sum, and negative for an item to pass over. Ties go by
  /// `tie_breaker`: with a new one for each query, none of a crowd of equals becomes a hub.
  template <class Product>
  void take_best(const TermSearch& search, std::uint32_t tie_breaker, const Product& product_of,
                 std::vector<SparseEntry>& best) {
    float floor = search.least;
    heap_.clear();
    for (const std::uint32_t at : std::span(met_).first(std::exchange(count_, 0))) {
      const auto [item, sum] = std::exchange(slots_[at], kEmpty);
      if (sum < floor || search.k == 0) continue;
      const float product = product_of(item, sum);
      if (product < floor) continue;
      const Pair key = make_pair_key(falling_key(product), item ^ tie_breaker);
      if (heap_.size() == search.k) {
        if (key > heap_.front()) continue;
        std::ranges::pop_heap(heap_);
        heap_.pop_back();
      }
      heap_.push_back(key);
      std::ranges::push_heap(heap_);
      if (heap_.size() == search.k) floor = product_in(heap_.front());
    }
    std::ranges::sort(heap_);
    for (const Pair key : heap_) best.push_back({second_of(key) ^ tie_breaker, product_in(key)});
  }

 private:
  static constexpr std::size_t kSlotsPerPosting = 16;
  static constexpr std::uint32_t kGoldenRatio = 0x9e3779b9;
  static constexpr SparseEntry kEmpty{kNone, 0};

  /// `falling_key` is its own inverse.
  static float product_in(Pair key) {
    return std::bit_cast<float>(falling_key(std::bit_cast<float>(first_of(key))));
  }

  std::vector<SparseEntry> slots_;
  std::vector<std::uint32_t> met_;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> order_;
  std::vector<Pair> heap_;
};

/// A row for each query. `make_finder()` gives a function for one thread, which takes a query's
/// number and appends what it finds.
template <class MakeFinder>
SparseRows<SparseEntry> find_for_each(std::size_t queries, const MakeFinder& make_finder) {
  constexpr std::size_t kGrain = 256;
  std::vector<SparseRows<SparseEntry>> parts(ceil_div(queries, kGrain));
  parallel_ranges(queries, kGrain, [&](std::size_t begin, std::size_t end) {
    auto find = make_finder();
    SparseRows<SparseEntry>& part = parts[begin / kGrain];
    for (std::size_t query = begin; query < end; ++query) {
      find(query, part.entries);
      part.end_row();
    }
  });
  return concatenated(std::move(parts));
}

}  // namespace sameish::search
