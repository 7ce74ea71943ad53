#include "match/records/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "match/records/em.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {
namespace {

/// The share of the links that the screen may cost, as the pilot's mixture counts them. It is less
/// than a change of seed moves F1 by, and a cluster's other links make up for most of it.
constexpr double kMostLoss = 0.002;
/// With a denser sample, the pilot would cost about what it saves.
constexpr std::uint32_t kLeastStride = 8;
/// Either end can find a pair, so each then stands for 32, which is under `kMostWeightOfOne`.
constexpr std::uint32_t kMostStride = 64;
constexpr float kUnfound = -1;
constexpr float kUnreachable = std::numeric_limits<float>::infinity();

std::vector<std::uint32_t> dearest_first(const SearchPlan& plan) {
  std::vector<std::uint32_t> order = indices_below(plan.searches());
  std::rotate(order.begin() + kByConjunction, order.begin() + kByTitle, order.end());
  return order;
}

/// Pairs with their products.
using Finds = std::vector<std::pair<Pair, float>>;

Finds finds_of(Searches& searches, std::span<const Lookup> lookups, std::size_t search) {
  Finds finds;
  for (const Lookup& lookup : lookups) {
    if (lookup.search != search) continue;
    const SparseRows<SparseEntry> best = searches.find(lookup);
    const std::vector<std::uint32_t> askers = lookup.askers();
    for (std::size_t at = 0; at < askers.size(); ++at) {
      for (const auto& [item, product] : best.row(at))
        finds.emplace_back(unordered_pair(askers[at], item), product);
    }
  }
  std::ranges::sort(finds);
  return finds;
}

/// Of each of the sorted pairs: its greatest product among the sorted finds.
std::vector<float> products_of(std::span<const Pair> pairs, const Finds& finds) {
  std::vector<float> products(pairs.size(), kUnfound);
  auto find = finds.begin();
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    for (; find != finds.end() && find->first <= pairs[at]; ++find) {
      if (find->first == pairs[at]) products[at] = find->second;
    }
  }
  return products;
}

/// What the searches found for a sample of the records.
struct Trial {
  std::vector<Pair> pairs;
  std::vector<std::vector<float>> products;  ///< By search and pair.
  std::vector<float> probabilities;
};

Trial search_sample(Searches& searches, std::span<const Lookup> lookups,
                    const OnProgress& progress) {
  std::vector<Finds> finds(searches.plan().searches());
  // The index of conjunctions is kept for the whole search, so the others come and go before it.
  for (const std::size_t search : dearest_first(searches.plan())) {
    progress(0, 0);
    finds[search] = finds_of(searches, lookups, search);
  }
  Trial trial;
  for (const Finds& own : finds) {
    for (const auto& [pair, product] : own) trial.pairs.push_back(pair);
  }
  sort_unique(trial.pairs);
  for (const Finds& own : finds) trial.products.push_back(products_of(trial.pairs, own));
  return trial;
}

/// Under mixtures with no competition, for which a sample lacks the rivals.
std::vector<float> probabilities_of(Prepared& prepared, std::span<const Pair> pairs,
                                    std::span<const double> weights, const OnProgress& progress) {
  const std::vector<Block> empty = prepared.blocks;
  fill_blocks(prepared, {}, pairs, weights);
  compare_blocks(prepared, false, progress);
  const Labels groups = duplicate_groups(prepared, prepared.constraints, {});
  std::vector<float> probabilities(pairs.size());
  for (const Block& block : prepared.blocks) {
    progress(0, 0);
    const FittedBlock fitted = fit_mixture(prepared, prepared.constraints, block, groups, false);
    auto place = pairs.begin();
    for (std::size_t at = 0; at < block.searched; ++at) {
      place = std::find(place, pairs.end(), block.pairs[at]);
      probabilities[place - pairs.begin()] = fitted.probabilities[at];
    }
  }
  prepared.blocks = empty;
  return probabilities;
}

/// Gives up the links of a trial that cost most to find, until they add up to what is allowed. Each
/// search may take half of what is left, and the sieve takes the rest.
class Savings {
 public:
  Savings(Trial& trial, double allowed)
      : trial_(trial), least_(trial.products.size()), allowed_(allowed) {}

  float raise_least_product(std::size_t search) {
    std::vector<std::uint32_t> own = indices_below(trial_.pairs.size());
    std::erase_if(own, [&](std::uint32_t at) {
      return trial_.products[search][at] == kUnfound || is_found(at, search);
    });
    return least_[search] = raise_least(trial_.products[search], own, allowed_ / 2);
  }

  float raise_least_weight(const Sieve& sieve) {
    std::vector<std::uint32_t> found = indices_below(trial_.pairs.size());
    std::erase_if(found, [&](std::uint32_t at) { return !is_found(at, kNone); });
    return raise_least(sieve.weights_of(trial_.pairs), found, allowed_);
  }

 private:
  bool is_found(std::uint32_t at, std::size_t without) const {
    for (std::size_t search = 0; search < least_.size(); ++search) {
      if (search != without && trial_.products[search][at] >= least_[search]) return true;
    }
    return false;
  }

  /// Gives up those of the pairs at `places` that score lowest. Returns the least score left.
  float raise_least(std::span<const float> scores, std::span<const std::uint32_t> places,
                    double share) {
    std::vector<Pair> rising;
    rising.reserve(places.size());
    for (const std::uint32_t at : places)
      rising.push_back(make_pair_key(~falling_key(scores[at]), at));
    sort_pairs(rising);
    for (const Pair key : rising) {
      float& probability = trial_.probabilities[second_of(key)];
      if (probability > share) return scores[second_of(key)];
      share -= probability;
      allowed_ -= std::exchange(probability, 0);
    }
    return kUnreachable;
  }

  Trial& trial_;
  std::vector<float> least_;  ///< By search.
  double allowed_;
};

}  // namespace

std::optional<Screen> run_pilot(Prepared& prepared, Searches& searches,
                                std::span<const Lookup> lookups, std::uint32_t records,
                                const OnProgress& progress) {
  for (std::uint32_t denser = 1;; denser *= 4) {
    const auto stride_in = [&](Stretch source) {
      return std::max(1U, std::min(source.size() / records, kMostStride) / denser);
    };
    std::vector<Lookup> sampled(lookups.begin(), lookups.end());
    for (Lookup& lookup : sampled) lookup.stride = stride_in(lookup.queries);
    if (std::ranges::none_of(sampled, [](const Lookup& one) { return one.stride >= kLeastStride; }))
      return std::nullopt;
    Screen screen;
    for (const Block& block : prepared.blocks) {
      const double missed =
          (1 - 1.0 / stride_in(block.first)) * (1 - 1.0 / stride_in(block.second));
      screen.weights.push_back(1 / (1 - missed));
    }
    Trial trial = search_sample(searches, sampled, progress);
    trial.probabilities = probabilities_of(prepared, trial.pairs, screen.weights, progress);
    // Of the links in all, as many lie below the lowest of a sample as one of the sample stands
    // for.
    const double allowed =
        kMostLoss * std::reduce(trial.probabilities.begin(), trial.probabilities.end(), 0.0) - 1;
    if (allowed < 0) continue;
    screen.sieve.emplace(prepared.values, searches.plan().fields, trial.pairs, trial.probabilities);
    Savings savings(trial, allowed);
    std::vector<float> least(trial.products.size());
    for (const std::size_t search : dearest_first(searches.plan()))
      least[search] = savings.raise_least_product(search);
    screen.least_weight = savings.raise_least_weight(*screen.sieve);
    for (Lookup lookup : lookups) {
      lookup.least = least[lookup.search];
      if (lookup.least != kUnreachable && stride_in(lookup.queries) > 1)
        screen.lookups.push_back(lookup);
    }
    screen.pairs = std::move(trial.pairs);
    return screen;
  }
}

}  // namespace sameish::matching::records
