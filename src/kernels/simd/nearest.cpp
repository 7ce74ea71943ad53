// Ranks items by q·x - |x|²/2, a matrix product. That loses the last digits of near pairs, so a few
// more than k are kept, and these are ordered by their true distances.
#include "kernels/nearest.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/parallel.hpp"
#include "core/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/nearest.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace sameish::kernels::simd::HWY_NAMESPACE {
namespace {

/// The queries that share each pass over the items.
constexpr std::size_t kQueriesPerTask = 64;
/// Scores are rounded, so this many more than k are kept and measured exactly.
constexpr std::size_t kSpare = 8;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// The items, centred, in panels of kWideColumns: a row for each dimension, then -|x|²/2.
struct Panels {
  std::vector<float> centre;
  Matrix values;
};

Panels pack(const Matrix& items) {
  const std::size_t depth = items.columns();
  Panels panels{std::vector<float>(depth),
                Matrix(ceil_div(items.rows(), kWideColumns) * (depth + 1), kWideColumns)};
  for (std::size_t item = 0; item < items.rows(); ++item) {
    for (std::size_t d = 0; d < depth; ++d)
      panels.centre[d] += items(item, d) / static_cast<float>(items.rows());
  }
  for (std::size_t item = 0; item < round_up(items.rows(), kWideColumns); ++item) {
    const std::size_t top = item / kWideColumns * (depth + 1);
    float& bias = panels.values(top + depth, item % kWideColumns);
    if (item >= items.rows()) bias = -kInfinity;
    for (std::size_t d = 0; d < depth && item < items.rows(); ++d) {
      const float value = panels.values(top + d, item % kWideColumns) =
          items(item, d) - panels.centre[d];
      bias -= value * value / 2;
    }
  }
  return panels;
}

/// The best items so far, in their order, and some that have since been passed. A heap would take a
/// branch that cannot be foreseen at each step.
class Shortlist {
 public:
  explicit Shortlist(std::size_t capacity)
      : capacity_(capacity),
        scores_(2 * capacity + kWideColumns + kLanes),
        items_(scores_.size()) {}

  float threshold() const { return threshold_; }

  /// Takes the scores of one panel's items, from `first` on.
  void offer(const float* scores, std::size_t first) {
    const hn::RebindToUnsigned<Floats> numbers;
    for (std::size_t at = 0; at < kWideColumns; at += kLanes) {
      const Vector score = load(scores + at);
      const auto is_better = hn::Gt(score, splat(threshold_));
      const auto items = hn::Iota(numbers, static_cast<std::uint32_t>(first + at));
      hn::StoreU(hn::Compress(score, is_better), Floats(), &scores_[size_]);
      hn::StoreU(hn::Compress(items, hn::RebindMask(numbers, is_better)), numbers, &items_[size_]);
      size_ += hn::CountTrue(Floats(), is_better);
    }
    if (size_ >= 2 * capacity_) prune();
  }

  std::span<const std::uint32_t> best() {
    if (size_ > capacity_) prune();
    return {items_.data(), size_};
  }

 private:
  std::size_t count_above(float score) const {
    std::size_t count = 0;
    for (std::size_t at = 0; at < size_; at += kLanes)
      count += hn::CountTrue(Floats(), hn::Gt(load(&scores_[at]), splat(score)));
    return count;
  }

  /// Keeps as many as its capacity. Of equals, the earliest stay.
  void prune() {
    hn::StoreU(splat(-kInfinity), Floats(), &scores_[size_]);
    // The last score to keep lies between these, and each score that does too narrows them.
    float low = -kInfinity;
    threshold_ = kInfinity;
    for (std::size_t at = 0; at < size_; ++at) {
      const float score = scores_[at];
      if (score > low && score < threshold_)
        (count_above(score) < capacity_ ? threshold_ : low) = score;
    }
    std::size_t ties = capacity_ - count_above(threshold_);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < size_; ++at) {
      const float score = scores_[kept] = scores_[at];
      items_[kept] = items_[at];
      const bool is_kept_tie = score == threshold_ && ties > 0;
      ties -= is_kept_tie ? 1 : 0;
      kept += static_cast<std::size_t>(score > threshold_) + (is_kept_tie ? 1 : 0);
    }
    size_ = kept;
  }

  std::size_t capacity_;
  std::vector<float> scores_;
  std::vector<std::uint32_t> items_;
  std::size_t size_ = 0;
  float threshold_ = -kInfinity;
};

/// Summed in double precision, so that every back end rounds to the same float.
float distance_between(std::span<const float> a, std::span<const float> b) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> floats;
  const std::size_t lanes = hn::Lanes(doubles);
  auto sum = hn::Zero(doubles);
  std::size_t at = 0;
  for (; at + lanes <= a.size(); at += lanes) {
    const auto difference = hn::Sub(hn::PromoteTo(doubles, hn::LoadU(floats, &a[at])),
                                    hn::PromoteTo(doubles, hn::LoadU(floats, &b[at])));
    sum = hn::MulAdd(difference, difference, sum);
  }
  return static_cast<float>(hn::GetLane(hn::SumOfLanes(doubles, sum)) +
                            squared_distance(a.subspan(at), b.subspan(at)));
}

/// The keys are the bits of a distance, which rise with it, and an item. Each key's place is
/// counted, since sorting so few would go to branches that cannot be foreseen.
void write_nearest(std::span<const Pair> keys, std::span<Neighbour> nearest) {
  for (const Pair key : keys) {
    std::size_t place = 0;
    for (const Pair other : keys) place += other < key ? 1 : 0;
    if (place < nearest.size())
      nearest[place] = {std::bit_cast<float>(first_of(key)), second_of(key)};
  }
}

void scan(const Matrix& queries, const Panels& panels, std::span<Shortlist> lists) {
  const std::size_t depth = queries.columns();
  for (std::size_t panel = 0; panel * (depth + 1) < panels.values.rows(); ++panel) {
    const float* values = panels.values.row(panel * (depth + 1)).data();
    for (std::size_t first = 0; first < queries.rows(); first += 4) {
      WideTile scores;
      scores.read(values + depth * kWideColumns, 0);
      scores.add_product(queries.row(first).data(), depth, 1, values, kWideColumns, depth);
      Vector excess = splat(-kInfinity);
      scores.each([&](std::size_t row, std::size_t, Vector& score) HWY_ATTR {
        excess = hn::Max(
            excess, hn::Sub(hn::Max(score, splat(-3e38F)), splat(lists[first + row].threshold())));
      });
      if (hn::AllFalse(Floats(), hn::Gt(excess, zero()))) continue;
      float spilled[4 * kWideColumns];
      scores.write(spilled, kWideColumns);
      for (std::size_t row = 0; row < 4; ++row)
        lists[first + row].offer(spilled + row * kWideColumns, panel * kWideColumns);
    }
  }
}

}  // namespace

void nearest_rows(const Matrix& queries, const Matrix& items, std::size_t k, Neighbour* found) {
  const Panels panels = pack(items);
  parallel_ranges(queries.rows(), kQueriesPerTask, [&](std::size_t begin, std::size_t end) {
    Matrix centred(round_up(end - begin, 4), queries.columns());
    for (std::size_t query = begin; query < end; ++query) {
      std::ranges::transform(queries.row(query), panels.centre, centred.row(query - begin).begin(),
                             std::minus());
    }
    std::vector<Shortlist> lists(centred.rows(), Shortlist(k + kSpare));
    scan(centred, panels, lists);
    std::vector<Pair> kept;
    for (std::size_t query = begin; query < end; ++query) {
      kept.clear();
      for (const std::uint32_t item : lists[query - begin].best()) {
        const float distance = distance_between(queries.row(query), items.row(item));
        kept.push_back(make_pair_key(std::bit_cast<std::uint32_t>(distance), item));
      }
      write_nearest(kept, {found + query * k, k});
    }
  });
}

}  // namespace sameish::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sameish::kernels::simd {

HWY_EXPORT(nearest_rows);

void nearest_rows(const Matrix& queries, const Matrix& items, std::size_t k, Neighbour* found) {
  HWY_DYNAMIC_DISPATCH(nearest_rows)(queries, items, k, found);
}

}  // namespace sameish::kernels::simd
#endif
