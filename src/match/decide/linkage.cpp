#include "match/decide/linkage.hpp"

#include <algorithm>
#include <tuple>

#include "core/parallel.hpp"
#include "match/decide/pairing.hpp"

namespace sameish::matching {

Linkage link_pairs(const ScoredPairs& pairs, const LinkageOptions& options, Estimator estimate,
                   const OnProgress& progress) {
  Decision decision = decide(pairs, asked_items(pairs.size(), options.only), options.threshold);
  progress(1, 4);

  Linkage linkage;
  JoinedPairs joined;
  Findings findings;
  side_by_side([&] { joined = joined_pairs(pairs, decision, options.links_per_item); },
               [&] {
                 findings = unmade_links(pairs, decision);
                 linkage.confidence = confidence_of_items(pairs, decision);
               });
  std::ranges::copy(findings.tallies, std::back_inserter(joined.tallies));
  findings.tallies = std::move(joined.tallies);
  progress(2, 4);

  side_by_side(
      [&] {
        if (options.reviews_links || joined.links.empty())
          linkage.review =
              choose_review(pairs, decision, joined.links, options.review, options.seed);
      },
      [&] { linkage.estimate = estimate(decision, std::move(findings)); });
  progress(3, 4);

  linkage.links = std::move(joined.links);
  linkage.coherence = std::move(joined.coherence);
  linkage.clusters = std::move(decision.clusters);
  return linkage;
}

void sort_links(std::vector<JoinedPair>& links) {
  std::ranges::sort(links, {}, [](const JoinedPair& link) {
    return std::tuple(-link.probability, link.a, link.b);
  });
}

std::vector<bool> asked_items(std::size_t items, std::span<const std::uint32_t> only) {
  std::vector<bool> asked(items, only.empty());
  for (const std::uint32_t item : only) asked[item] = true;
  return asked;
}

std::vector<RankedCandidate> best_candidates(const std::vector<bool>& asked,
                                             FunctionRef<void(VisitCandidate)> for_each_candidate,
                                             std::vector<Pair> linked, std::size_t top) {
  struct Ranked {
    PairScore score;
    std::uint32_t other;
    bool is_linked;
  };
  std::vector<RankedCandidate> ranked;
  if (top == 0) return ranked;

  sort_pairs(linked);
  auto lists = group_by_row<Ranked>(asked.size(), [&](auto add) {
    for_each_candidate([&](Pair pair, PairScore score) {
      const bool is_linked = std::ranges::binary_search(linked, pair);
      if (asked[first_of(pair)]) add(first_of(pair), {score, second_of(pair), is_linked});
      if (asked[second_of(pair)]) add(second_of(pair), {score, first_of(pair), is_linked});
    });
  });
  for (std::uint32_t item = 0; item < lists.rows(); ++item) {
    const auto list = lists.row(item);
    std::ranges::stable_sort(list, std::greater(), [](const Ranked& one) {
      // Very low probabilities mostly reflect the rivals, so such candidates go by their odds.
      const float probability =
          one.score.probability < kLeastProbability ? 0 : one.score.probability;
      return std::tuple(one.is_linked, probability, one.score.log_odds);
    });
    for (const Ranked& one : list.first(std::min(top, list.size())))
      ranked.push_back({item, one.other, one.score.probability});
  }
  return ranked;
}

}  // namespace sameish::matching
