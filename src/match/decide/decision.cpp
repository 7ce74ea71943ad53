#include "match/decide/decision.hpp"

#include <algorithm>
#include <cmath>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "data/link_limit.hpp"

namespace sameish::matching {
namespace {

void keep_asked_merges(Decision& decision) {
  const Labels clusters = decision.clusters_at(decision.threshold);
  std::vector<bool> wanted(clusters.size());
  for (std::size_t item = 0; item < clusters.size(); ++item)
    wanted[clusters[item]] = wanted[clusters[item]] || decision.asked[item];
  std::erase_if(decision.merges, [&](const Merge& merge) {
    return !wanted[clusters[merge.a]] && !wanted[clusters[merge.b]];
  });
}

std::vector<float> surest_merges(const Decision& decision) {
  const std::vector<std::size_t> sizes = count_by_label(decision.start);
  std::vector<float> surest(decision.start.size());
  for (std::size_t item = 0; item < surest.size(); ++item)
    surest[item] = sizes[decision.start[item]] > 1 ? 1 : 0;
  for (const Merge& merge : decision.merges) {
    for (const std::uint32_t end : {merge.a, merge.b})
      surest[end] = std::max(surest[end], merge.probability);
  }
  return surest;
}

/// NaN for a pair that may not be a link.
std::vector<float> probabilities_alone(const ScoredPairs& pairs,
                                       std::span<const JoinedPair> links) {
  const auto ends = [&](std::size_t at) { return make_pair_key(links[at].a, links[at].b); };
  std::vector<float> alone(links.size());
  parallel_ranges(links.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      alone[at] =
          at > begin && pairs.score_alike(ends(at - 1), ends(at))
              ? alone[at - 1]
              : pairs.score(links[at].a, links[at].b).value_or(PairScore{0, NAN}).probability;
    }
  });
  return alone;
}

}  // namespace

Labels Decision::clusters_at(double least) const {
  DisjointSets sets(start.size());
  for (const Merge& merge : merges_from(merges, least)) sets.join(start[merge.a], start[merge.b]);
  return renumbered(select(sets.labels(), start));
}

Decision decide(const ScoredPairs& pairs, std::vector<bool> asked, double threshold) {
  MergeRules rules = pairs.rules();
  rules.probability = [&](std::uint32_t a, std::uint32_t b) {
    const std::optional<PairScore> score = pairs.score(a, b);
    return score ? std::optional(score->probability) : std::nullopt;
  };
  Decision decision;
  decision.asked = std::move(asked);
  decision.threshold = threshold;
  decision.start = pairs.starting_groups();
  decision.merges =
      average_linkage(pairs.proposed_merges(std::min<double>(threshold, kLeastMerge)), rules);
  if (std::ranges::count(decision.asked, false) > 0) keep_asked_merges(decision);
  side_by_side([&] { decision.clusters = decision.clusters_at(threshold); },
               [&] { decision.surest = surest_merges(decision); });
  return decision;
}

void JoinedPair::weigh(float alone) {
  implied = alone < std::min(0.5F, probability);
  if (probability > 0.5F && alone < probability)
    probability = 0.5F + (probability - 0.5F) * (1 + alone / probability) / 2;
}

JoinedPairs joined_pairs(const ScoredPairs& pairs, const Decision& decision,
                         std::size_t links_per_item) {
  const std::span<const Merge> merges = decision.made();
  const Labels& clusters = decision.clusters;
  std::vector<std::uint8_t> is_in_doubt(merges.size());
  parallel_each(merges.size(), [&](std::size_t at) {
    is_in_doubt[at] = pairs.may_be_lookalikes(merges[at]) ? 1 : 0;
  });

  const std::vector<std::size_t> sizes = count_by_label(clusters);
  // By cluster. Pairs that are known, or not asked for, count as sure.
  std::vector<double> judged(sizes.size());
  for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster)
    judged[cluster] = 0.5 * static_cast<double>(sizes[cluster] * (sizes[cluster] - 1));

  JoinedPairs joined;
  std::vector<JoinedPair>& links = joined.links;
  std::vector<bool> is_doubtful;
  replay(decision.start, merges, [&](const Merge& merge, Members of_a, Members of_b) {
    const std::uint32_t cluster = clusters[merge.a];
    judged[cluster] -= static_cast<double>(of_a.size() * of_b.size());
    const std::size_t most = data::links_per_member(sizes[cluster], links_per_item);
    for_each_joined(of_a, of_b, reach_in(sizes[cluster], most),
                    [&](std::uint32_t a, std::uint32_t b) {
                      ++judged[cluster];
                      if (decision.asked[a] || decision.asked[b])
                        links.push_back({std::min(a, b), std::max(a, b), merge.probability});
                    });
    is_doubtful.resize(links.size(), is_in_doubt[&merge - merges.data()] != 0);
  });

  const std::vector<float> alone = probabilities_alone(pairs, links);
  std::vector<double> doubts(sizes.size());
  std::size_t kept = 0;
  for (std::size_t at = 0; at < links.size(); ++at) {
    if (std::isnan(alone[at])) continue;
    links[at].weigh(alone[at]);
    doubts[clusters[links[at].a]] += 1 - alone[at];
    joined.tallies.push_back({links[at].probability, 1, is_doubtful[at]});
    if (links[at].probability >= decision.threshold) links[kept++] = links[at];
  }
  links.resize(kept);
  for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster)
    joined.coherence.push_back(
        static_cast<float>(1 - doubts[cluster] / std::max(1.0, judged[cluster])));
  return joined;
}

std::vector<float> confidence_of_items(const ScoredPairs& pairs, const Decision& decision) {
  std::vector<float> confidence(decision.surest.size(), 1);
  pairs.for_each_candidate([&](Pair pair, PairScore score) {
    for (const std::uint32_t end : {first_of(pair), second_of(pair)})
      confidence[end] = std::min(confidence[end], 1 - score.probability);
  });
  for (std::uint32_t item = 0; item < confidence.size(); ++item) {
    if (decision.is_linked(item)) confidence[item] = decision.surest[item];
  }
  return confidence;
}

Findings unmade_links(const ScoredPairs& pairs, const Decision& decision) {
  const std::vector<bool>& asked = decision.asked;
  const auto unasked = [&](Members side) {
    return static_cast<double>(std::ranges::count_if(side, [&](auto one) { return !asked[one]; }));
  };
  Findings findings;
  const Labels widest =
      replay(decision.clusters, std::span(decision.merges).subspan(decision.made().size()),
             [&](const Merge& merge, Members a, Members b) {
               const auto all = static_cast<double>(a.size() * b.size());
               findings.tallies.push_back({merge.probability, all - unasked(a) * unasked(b), true});
             });
  pairs.for_each_candidate([&](Pair pair, PairScore score) {
    if (score.probability > 0 && widest[first_of(pair)] != widest[second_of(pair)] &&
        (asked[first_of(pair)] || asked[second_of(pair)]))
      findings.missed += std::min(score.probability, 0.5F);
  });
  return findings;
}

}  // namespace sameish::matching
