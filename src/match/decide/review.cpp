#include "match/decide/review.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/random.hpp"

namespace sameish::matching {
namespace {

/// Pairs that are fainter are not worth a person's time, however many hang on them.
constexpr float kFaintestAsked = 1e-6F;

/// The model is surer than it should be, so its odds are flattened first. The pairs of two clusters
/// repeat each other, so they count for less.
double worth_of(double probability, double pairs) {
  const double log_odds = std::log((probability + 1e-7) / (1 - probability + 1e-7));
  return 0.7 * std::log(pairs) - std::abs(log_odds) / 3;
}

/// Of each item: how firmly it sits among its candidates.
std::vector<float> centralities(const ScoredPairs& pairs) {
  /// So that one certain pair does not outweigh many strong ones.
  constexpr float kMostLogOdds = 60;
  std::vector<float> sums(pairs.size());
  pairs.for_each_candidate([&](Pair pair, PairScore score) {
    if (score.probability <= 0.5) return;
    for (const std::uint32_t end : {first_of(pair), second_of(pair)})
      sums[end] += std::min(score.log_odds, kMostLogOdds);
  });
  return sums;
}

/// Questions near the threshold cannot show that it is in the wrong place. So the opening ones are
/// spread over the first `most` of a side, ever more thinly.
void put_spread_first(std::size_t most, std::vector<Doubt>& side) {
  constexpr std::size_t kSteps = kOpeningQuestions / 2 - 1;
  constexpr double kReach = 0.7;
  std::ranges::stable_sort(side, std::greater(), &Doubt::worth);
  const double reach = kReach * static_cast<double>(std::min(side.size(), most));
  const double top = side.empty() ? 0 : side[0].worth;
  for (std::size_t step = 1, place = 0; step <= kSteps + 1 && place < side.size(); ++step) {
    side[place].worth = top + 1.0 / static_cast<double>(step);
    const double share = static_cast<double>(step) / kSteps;
    place = std::max(place + 1, static_cast<std::size_t>(share * share * reach));
  }
}

/// Takes the worthiest of the linked and of the unlinked pairs in turns. `put` may change the pair
/// that is asked about, or return false to pass it over.
std::vector<PairToAsk> take_in_turns(std::array<std::vector<Doubt>, 2> sides,
                                     std::span<const JoinedPair> links, std::size_t count,
                                     std::uint64_t seed, FunctionRef<bool(Doubt&)> put) {
  for (std::vector<Doubt>& side : sides) std::ranges::stable_sort(side, {}, &Doubt::worth);

  std::vector<PairToAsk> review;
  std::unordered_set<Pair> pairs;
  std::unordered_set<Pair> cluster_pairs;
  const auto add = [&](const PairToAsk& pair) {
    return pairs.insert(make_pair_key(pair.a, pair.b)).second && (review.push_back(pair), true);
  };
  Random random(seed);
  for (std::size_t turn = 1; review.size() < count && !(sides[0].empty() && sides[1].empty());
       ++turn) {
    if (turn % kEveryRandom == 0 && !links.empty()) {
      const JoinedPair& link = links[random.below(links.size())];
      add({link.a, link.b, link.probability, true, true});
      continue;
    }
    for (std::vector<Doubt>& side = sides[(turn + turn / kEveryRandom) % 2]; !side.empty();) {
      Doubt doubt = side.back();
      side.pop_back();
      if ((doubt.pair.linked || cluster_pairs.insert(doubt.clusters).second) && put(doubt) &&
          add(doubt.pair))
        break;
    }
  }
  return review;
}

}  // namespace

OpenPairs::OpenPairs(const ScoredPairs& pairs, const Decision& decision,
                     std::span<const Pair> rejected)
    : pairs_(pairs), decision_(decision), sizes_(count_by_label(decision.clusters)) {
  const Labels& clusters = decision.clusters;
  for (const Pair pair : rejected)
    apart_.push_back(unordered_pair(clusters[first_of(pair)], clusters[second_of(pair)]));
  sort_unique(apart_);
}

std::optional<Doubt> OpenPairs::doubt_about(Pair pair, float probability, double chance) const {
  const auto [a, b] = std::pair(first_of(pair), second_of(pair));
  const Pair both = unordered_pair(decision_.clusters[a], decision_.clusters[b]);
  if (chance < kFaintestAsked || std::ranges::binary_search(apart_, both) ||
      pairs_.is_settled(a, b))
    return std::nullopt;
  const auto joined = static_cast<double>(sizes_[first_of(both)] * sizes_[second_of(both)]);
  return Doubt{worth_of(chance, joined), {a, b, probability}, both};
}

std::vector<PairToAsk> choose_review(const ScoredPairs& pairs, const Decision& decision,
                                     std::span<const JoinedPair> links, std::size_t count,
                                     std::uint64_t seed) {
  if (count == 0) return {};
  const std::vector<bool>& asked = decision.asked;
  const MergeRules rules = pairs.rules();

  // The closest pair of two clusters often has a vague item that fits both, and an answer about it
  // settles nothing else. So the question is put about a typical member of each.
  const std::vector<float> centrality = centralities(pairs);
  const auto typical = [&](Members members) {
    return std::ranges::max(members, {}, [&](std::uint32_t one) {
      return std::pair(bool{asked[one]}, centrality[one]);
    });
  };

  std::array<std::vector<Doubt>, 2> sides;
  replay(decision.start, decision.made(), [&](const Merge& merge, Members a, Members b) {
    const Pair pair = unordered_pair(typical(a), typical(b));
    if (!asked[first_of(pair)] && !asked[second_of(pair)]) return;
    sides[0].push_back({worth_of(merge.probability, static_cast<double>(a.size() * b.size())),
                        {first_of(pair), second_of(pair), merge.probability, true, false}});
  });
  sides[1] = pairs.doubts_among(OpenPairs(pairs, decision, rules.rejected));
  if (pairs.answers() < kOpeningQuestions) {
    const std::size_t linked = sides[0].size();
    for (std::vector<Doubt>& side : sides) put_spread_first(linked + 2 * kOpeningQuestions, side);
  }

  const SparseRows<std::uint32_t> members = members_by_label(decision.clusters);
  return take_in_turns(std::move(sides), links, count, seed, [&](Doubt& doubt) {
    auto& [worth, pair, both] = doubt;
    if (!pair.linked) {
      const auto [a, b] = std::minmax(
          {typical(members.row(first_of(both))), typical(members.row(second_of(both)))});
      // An answer about two items of one source teaches nothing about the pairs across.
      const Members sources = rules.sources;
      if (sources[a] != sources[b] || sources[pair.a] == sources[pair.b]) {
        if (const std::optional<PairScore> score = pairs.score(a, b))
          pair = {a, b, score->probability};
      }
    }
    return !pairs.is_settled(pair.a, pair.b);
  });
}

}  // namespace sameish::matching
