#include <algorithm>
#include <cmath>

#include "core/labels.hpp"
#include "core/parallel.hpp"
#include "search/search_effort.hpp"

namespace sameish::search {
namespace {

/// At an effort of 1, a query visits this many postings. It only sets where the doubling starts.
constexpr std::size_t kPostingsPerEffort = 1024;

struct Index {
  const SparseMatrix& points;
  SparseMatrix postings;  ///< The points that have each feature.
  std::vector<float> squared_lengths;
  std::vector<std::uint32_t>
      shortest;  ///< The nearest points to one that shares nothing with them.
};

Index make_index(const SparseMatrix& points, std::size_t columns, const NeighbourSearch& search) {
  Index index{points, transposed(points, columns), std::vector<float>(points.rows()), {}};
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (const auto& [j, value] : points.row(i)) index.squared_lengths[i] += value * value;
  }
  if (search.disjoint_can_be_neighbours) {
    index.shortest = indices_below(points.rows());
    std::ranges::stable_sort(index.shortest, {}, [&](auto i) { return index.squared_lengths[i]; });
    index.shortest.resize(std::min(points.rows(), search.k + 1));
  }
  return index;
}

/// One thread's working memory.
class Searcher {
 public:
  Searcher(const Index& index, std::size_t k)
      : index_(index),
        k_(k),
        dots_(index.points.rows()),
        seen_(index.points.rows()),
        met_(index.points.rows()) {}

  void find(std::uint32_t query, std::size_t effort, std::vector<kernels::Neighbour>& found) {
    const std::size_t budget = effort == kExactEffort ? SIZE_MAX : effort * kPostingsPerEffort;
    const bool complete = gather(query, budget);
    if (!complete) {
      own_.resize(index_.postings.rows());
      keep_best(query, std::max(4 * k_, budget / 32));
      for (const auto& [j, value] : index_.points.row(query)) own_[j] = value;
      for (kernels::Neighbour& near : candidates_)
        near.squared_distance = distance(query, near.item, dot_with_own(near.item));
      for (const auto& [j, value] : index_.points.row(query)) own_[j] = 0;
    }
    keep_best(query, k_);
    std::sort(candidates_.begin(), candidates_.end());
    found = candidates_;
  }

 private:
  float distance(std::uint32_t a, std::uint32_t b, float dot) const {
    const float lengths = index_.squared_lengths[a] + index_.squared_lengths[b];
    return lengths - 2 * dot > 1e-6F * lengths ? lengths - 2 * dot : 0;
  }

  float dot_with_own(std::uint32_t point) const {
    float sum = 0;
    for (const auto& [j, value] : index_.points.row(point)) sum += own_[j] * value;
    return sum;
  }

  /// Fills the candidates from the query's features, those with most weight for each posting first.
  /// Returns whether the budget covered them all.
  bool gather(std::uint32_t query, std::size_t budget) {
    features_.assign(index_.points.row(query).begin(), index_.points.row(query).end());
    std::ranges::stable_sort(features_, std::greater(), [&](const SparseEntry& feature) {
      return std::abs(feature.value) /
             static_cast<float>(index_.postings.row(feature.column).size());
    });
    std::size_t met = 0;
    seen_[query] = 1;
    // With no branch, since new and old items come in no order.
    const auto meet = [&met, list = met_.data(), seen = seen_.data()](std::uint32_t item) {
      list[met] = item;
      met += 1 - std::exchange(seen[item], 1);
    };
    bool complete = true;
    for (const auto& [j, value] : features_) {
      auto postings = index_.postings.row(j);
      if (postings.size() > budget) {
        postings = postings.subspan(Random(query).below(postings.size() - budget), budget);
        complete = false;
      }
      budget -= postings.size();
      for (const auto& [item, other] : postings) {
        meet(item);
        dots_[item] += value * other;
      }
    }
    for (const std::uint32_t item : index_.shortest) meet(item);
    candidates_.resize(met);
    for (std::size_t at = 0; at < met; ++at) {
      const std::uint32_t item = met_[at];
      candidates_[at] = {distance(query, item, std::exchange(dots_[item], 0)), item};
      seen_[item] = 0;
    }
    dots_[query] = 0;
    seen_[query] = 0;
    return complete;
  }

  /// Ties, which categories give in crowds, are broken anew for each query, so that none of the
  /// crowd becomes a hub.
  void keep_best(std::uint32_t query, std::size_t count) {
    if (candidates_.size() <= count) return;
    const Random tie_breaker(query);
    std::ranges::nth_element(candidates_, candidates_.begin() + static_cast<std::ptrdiff_t>(count),
                             [&](const kernels::Neighbour& a, const kernels::Neighbour& b) {
                               if (a.squared_distance != b.squared_distance)
                                 return a.squared_distance < b.squared_distance;
                               return tie_breaker.fork(a.item).next() <
                                      tie_breaker.fork(b.item).next();
                             });
    candidates_.resize(count);
  }

  const Index& index_;
  std::size_t k_;
  std::vector<float> dots_;
  std::vector<std::uint16_t> seen_;  ///< Bytes could alias all else, which would slow the loop.
  std::vector<std::uint32_t> met_;
  std::vector<float> own_;  ///< The query, with its zeros.
  std::vector<SparseEntry> features_;
  std::vector<kernels::Neighbour> candidates_;
};

}  // namespace

FoundNeighbours find_neighbours(const SparseMatrix& points, std::size_t columns,
                                const NeighbourSearch& search, Random random,
                                const OnProgress& progress) {
  const Index index = make_index(points, columns, search);
  const auto at_effort = [&](std::span<const std::uint32_t> wanted, std::size_t effort) {
    std::vector<std::vector<kernels::Neighbour>> found(wanted.size());
    parallel_ranges(wanted.size(), 128, [&](std::size_t begin, std::size_t end) {
      Searcher searcher(index, search.k);
      for (std::size_t i = begin; i < end; ++i) searcher.find(wanted[i], effort, found[i]);
    });
    SparseRows<kernels::Neighbour> lists;
    for (const auto& list : found) {
      lists.entries.insert(lists.entries.end(), list.begin(), list.end());
      lists.end_row();
    }
    return lists;
  };
  std::size_t most_effort = 0;
  if (points.rows() > search.most_exact_points) {
    std::size_t visits = 0;
    for (const SparseEntry& entry : points.entries)
      visits += index.postings.row(entry.column).size();
    most_effort = visits / points.rows() / kPostingsPerEffort / 2;
  }
  return search_with_enough_effort(points.rows(), most_effort, at_effort, random, progress);
}

}  // namespace sameish::search
