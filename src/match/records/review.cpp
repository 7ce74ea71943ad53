#include "match/records/review.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/random.hpp"

namespace sameish::matching::records {
namespace {

/// Pairs that are fainter are not worth a person's time, however many hang on them.
constexpr float kFaintestAsked = 1e-6F;

/// The chance, at most, that a pair that is taken for lookalikes is wanted as a match.
constexpr double kLookalikeDoubt = 0.05;
/// Of one block: a hundred for each pair of a review, since many join the same two clusters.
constexpr std::size_t kMostWeighed = 20'000;

/// Of each record: how firmly it sits among its candidates.
std::vector<float> centralities(const PairScorer& scorer) {
  std::vector<float> sums(scorer.prepared().values.size());
  for (std::size_t number = 0; number < scorer.prepared().blocks.size(); ++number) {
    const Block& block = scorer.prepared().blocks[number];
    for (std::size_t at = 0; at < block.candidates; ++at) {
      const float probability = scorer.scored(number).probabilities[at];
      for (const std::uint32_t end : {first_of(block.pairs[at]), second_of(block.pairs[at])})
        sums[end] +=
            probability > 0.5 ? std::min(scorer.scored(number).log_odds[at], kCertain / 10) : 0;
    }
  }
  return sums;
}

std::vector<Doubt> unlinked_doubts(const PairScorer& scorer, const Labels& clusters,
                                   const std::vector<bool>& asked) {
  const Prepared& prepared = scorer.prepared();
  std::vector<double> sizes(clusters.size());
  for (const std::uint32_t cluster : clusters) ++sizes[cluster];
  std::vector<Pair> settled;
  for (const Pair pair : scorer.constraints().rejected)
    settled.push_back(unordered_pair(clusters[first_of(pair)], clusters[second_of(pair)]));
  sort_unique(settled);
  const auto doubt_about = [&](std::size_t number, std::size_t at, float likeness) {
    const Block& block = prepared.blocks[number];
    const PairScorer::ScoredBlock& scored = scorer.scored(number);
    // A probable pair that its clusters overruled is as much in doubt as any.
    const double doubt = std::min(scored.probabilities[at], 0.5F);
    if (prepared.sources.size() > 1 && !block.across) return doubt / 10;
    if (likeness <= 0.5) return doubt;
    // Only the user knows whether lookalikes, such as two editions, count as one thing.
    const auto [of_a, of_b] =
        scored.competition.freedom(first_of(block.pairs[at]), second_of(block.pairs[at]));
    return std::max<double>(
        doubt, kLookalikeDoubt * likeness *
                   logistic(scored.weights.odds_of(block.pattern(at)).match + of_a + of_b) *
                   std::exp(of_a + of_b));
  };
  std::vector<Doubt> doubts;
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    const Block& block = prepared.blocks[number];
    const auto doubt_at = [&](std::size_t at, float likeness) -> std::optional<Doubt> {
      const std::uint32_t a = first_of(block.pairs[at]);
      const std::uint32_t b = second_of(block.pairs[at]);
      if (clusters[a] == clusters[b] || !(asked[a] || asked[b])) return std::nullopt;
      const double doubt = doubt_about(number, at, likeness);
      const Pair both = unordered_pair(clusters[a], clusters[b]);
      if (doubt < kFaintestAsked || std::ranges::binary_search(settled, both) ||
          constraint_on(scorer.constraints(), prepared.values, a, b) != Constraint::none)
        return std::nullopt;
      return Doubt{worth_of(doubt, sizes[clusters[a]] * sizes[clusters[b]]),
                   {a, b, scorer.scored(number).probabilities[at], false, false},
                   both};
    };
    // Likeness may have to be worked out, so only the pairs that could be worth most are weighed.
    std::vector<float> at_most(block.candidates);
    parallel_each(block.candidates, [&](std::size_t at) {
      const auto doubt = doubt_at(at, block.likeness.empty() ? 1 : block.likeness[at]);
      at_most[at] = doubt ? static_cast<float>(doubt->worth) : NAN;
    });
    std::vector<std::size_t> shortlist;
    for (std::size_t at = 0; at < at_most.size(); ++at) {
      if (!std::isnan(at_most[at])) shortlist.push_back(at);
    }
    if (shortlist.size() > kMostWeighed) {
      std::ranges::nth_element(shortlist, shortlist.begin() + kMostWeighed, {},
                               [&](std::size_t at) { return std::pair(-at_most[at], at); });
      shortlist.resize(kMostWeighed);
      std::ranges::sort(shortlist);
    }
    for (const std::size_t at : shortlist) {
      if (const auto doubt = doubt_at(at, prepared.likeness_of(block, at)))
        doubts.push_back(*doubt);
    }
  }
  return doubts;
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

}  // namespace

double worth_of(double probability, double pairs) {
  const double log_odds = std::log((probability + 1e-7) / (1 - probability + 1e-7));
  return 0.7 * std::log(pairs) - std::abs(log_odds) / 3;
}

std::vector<ReviewPair> choose_review(const PairScorer& scorer, std::span<const Merge> merges,
                                      std::span<const RecordLink> links,
                                      const std::vector<bool>& asked, std::size_t count,
                                      std::uint64_t seed) {
  // The closest pair of two clusters is often a vague record that fits both, and an answer about it
  // settles nothing else. So the question is put about a typical member of each.
  const std::vector<float> centrality = centralities(scorer);
  const auto typical = [&](Members members) {
    return std::ranges::max(members, {}, [&](std::uint32_t one) {
      return std::pair(bool{asked[one]}, centrality[one]);
    });
  };
  std::array<std::vector<Doubt>, 2> sides;
  const Labels clusters =
      replay(scorer.constraints(), merges, [&](const Merge& merge, Members a, Members b) {
        const Pair pair = unordered_pair(typical(a), typical(b));
        if (!asked[first_of(pair)] && !asked[second_of(pair)]) return;
        sides[0].push_back({worth_of(merge.probability, static_cast<double>(a.size() * b.size())),
                            {first_of(pair), second_of(pair), merge.probability, true, false}});
      });
  sides[1] = unlinked_doubts(scorer, clusters, asked);
  if (scorer.constraints().known.size() + scorer.constraints().rejected.size() <
      kOpeningQuestions) {
    const std::size_t linked = sides[0].size();
    for (std::vector<Doubt>& side : sides) put_spread_first(linked + 2 * kOpeningQuestions, side);
  }
  const SparseRows<std::uint32_t> members = members_by_label(clusters);
  return take_in_turns(std::move(sides), links, count, seed, [&](Doubt& doubt) {
    auto& [worth, pair, both] = doubt;
    if (!pair.linked) {
      const Pair ends = unordered_pair(typical(members.row(first_of(both))),
                                       typical(members.row(second_of(both))));
      // An answer about two rows of one source teaches nothing about the pairs across.
      const std::vector<std::uint32_t>& sources = scorer.prepared().values.sources;
      if (sources[first_of(ends)] != sources[second_of(ends)] || sources[pair.a] == sources[pair.b])
        pair = {first_of(ends), second_of(ends),
                scorer.score(first_of(ends), second_of(ends)).probability};
    }
    return constraint_on(scorer.constraints(), scorer.prepared().values, pair.a, pair.b) ==
           Constraint::none;
  });
}

std::vector<ReviewPair> take_in_turns(std::array<std::vector<Doubt>, 2> sides,
                                      std::span<const RecordLink> links, std::size_t count,
                                      std::uint64_t seed, FunctionRef<bool(Doubt&)> put) {
  for (std::vector<Doubt>& side : sides) std::ranges::stable_sort(side, {}, &Doubt::worth);

  std::vector<ReviewPair> review;
  std::unordered_set<Pair> pairs;
  std::unordered_set<Pair> cluster_pairs;
  const auto add = [&](const ReviewPair& pair) {
    return pairs.insert(make_pair_key(pair.a, pair.b)).second && (review.push_back(pair), true);
  };
  Random random(seed);
  for (std::size_t turn = 1; review.size() < count && !(sides[0].empty() && sides[1].empty());
       ++turn) {
    if (turn % kEveryRandom == 0 && !links.empty()) {
      const RecordLink& link = links[random.below(links.size())];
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

}  // namespace sameish::matching::records
