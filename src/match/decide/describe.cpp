#include "match/decide/describe.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "core/memory.hpp"

namespace sameish::matching {
namespace {

/// The sameAs links that only follow from known ones.
std::vector<NewLink> implied_by_known(const Problem& problem) {
  /// Bounds the output, since a group has a pair for every two of its nodes.
  constexpr std::size_t kLargestGroup = 64;
  std::vector<NewLink> implied;
  if (problem.known_same < 2) return implied;
  const SparseRows<Item> groups = members_by_label(problem.same);
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    const auto members = groups.row(group);
    for (std::size_t i = 0; i < members.size() && members.size() <= kLargestGroup; ++i) {
      for (const Item other : members.subspan(i + 1)) {
        const data::Link link{members[i], other, Relation::same_as};
        const bool is_new = !std::ranges::binary_search(problem.known, link) &&
                            !std::ranges::binary_search(problem.cannot_link, ends_of(link));
        const bool is_asked = problem.asked[link.from] || problem.asked[other];
        if (is_new && is_asked &&
            problem.pairing.allows(problem.pairing.pool_of(link.from),
                                   problem.pairing.pool_of(other)))
          implied.push_back(
              {link.from, other, link.relation, 1, "follows from known sameAs links"});
      }
    }
  }
  return implied;
}

/// Those that follow from known links are written beside the model's.
void count_certain_links(std::size_t certain, QualityEstimate& estimate) {
  if (certain == 0) return;
  for (auto& [threshold, links, precision, recall] : estimate.scores) {
    const double share = links / (links + static_cast<double>(certain));
    for (double* figure : {&precision.value, &precision.low, &precision.high})
      *figure = 1 - share * (1 - *figure);
  }
}

void add_reasons(std::span<NewLink> links, ForEachReason for_each_reason) {
  std::vector<Pair> pairs;
  pairs.reserve(links.size());
  for (const NewLink& link : links) pairs.push_back(make_pair_key(link.from, link.to));
  for_each_reason(pairs,
                  [&](std::size_t at, const std::string& reason) { links[at].reason += reason; });
}

void add_new_links(std::span<const JoinedPair> same, std::span<const Candidate> related,
                   ForEachReason for_each_reason, bool wants_reasons, std::vector<NewLink>& links) {
  const std::size_t certain = links.size();
  make_room(links, same.size() + related.size());
  for (const auto& [a, b, probability, implied] : same) {
    links.push_back({a, b, Relation::same_as, probability,
                     implied && wants_reasons ? "follows from other sameAs links; " : ""});
  }
  for (const auto& [link, probability, score] : related)
    links.push_back({link.from, link.to, link.relation, probability, ""});
  std::ranges::inplace_merge(links, links.end() - std::ssize(related), std::greater(),
                             &NewLink::confidence);
  if (wants_reasons) add_reasons(std::span(links).subspan(certain), for_each_reason);
}

std::vector<ReviewPair> with_reasons(std::span<const PairToAsk> questions,
                                     ForEachReason for_each_reason) {
  std::vector<ReviewPair> review;
  std::vector<Pair> pairs;
  for (const auto& [a, b, probability, linked, random] : questions) {
    review.push_back({a, b, probability, "", random});
    pairs.push_back(make_pair_key(a, b));
  }
  for_each_reason(pairs,
                  [&](std::size_t at, const std::string& reason) { review[at].reason = reason; });
  return review;
}

void add_clusters(Linkage& linkage, std::span<const Candidate> joining, Prediction& prediction) {
  DisjointSets sets(linkage.coherence.size());
  std::vector<float>& confidence = prediction.cluster_confidence = std::move(linkage.confidence);
  std::vector<std::size_t> sizes = count_by_label(linkage.clusters);
  for (const auto& [link, probability, score] : joining) {
    sets.join(linkage.clusters[link.from], linkage.clusters[link.to]);
    for (const Item end : {link.from, link.to}) {
      const bool was_alone = sizes[linkage.clusters[end]]++ == 1;
      confidence[end] = was_alone ? probability : std::max(confidence[end], probability);
    }
  }

  const Labels widened = sets.labels();
  prediction.clusters = select(widened, linkage.clusters);
  for (std::size_t cluster = 0; cluster < widened.size(); ++cluster) {
    if (widened[cluster] == prediction.cluster_coherence.size())
      prediction.cluster_coherence.push_back(1);
    float& coherence = prediction.cluster_coherence[widened[cluster]];
    coherence = std::min(coherence, linkage.coherence[cluster]);
  }
}

std::size_t count_unlinked(const Problem& problem, const Labels& clusters,
                           std::span<const Candidate> related) {
  std::vector<std::size_t> sizes = count_by_label(clusters);
  for (const Candidate& one : related) {
    for (const Item end : {one.link.from, one.link.to}) ++sizes[clusters[end]];
  }
  std::size_t unlinked = 0;
  for (Item item = 0; item < clusters.size(); ++item)
    unlinked += sizes[clusters[item]] == 1 && problem.asked[item] ? 1 : 0;
  return unlinked;
}

}  // namespace

LinkageOptions linkage_options(const Problem& problem, const LinkOptions& options,
                               std::uint64_t seed) {
  LinkageOptions own{.threshold = options.threshold,
                     .only = {},
                     .top = options.top,
                     .seed = seed,
                     .links_per_item = options.links_per_node,
                     .reviews_links = options.wants_review};
  for (Item item = 0; item < problem.targets && !problem.asks_all; ++item) {
    if (problem.asked[item]) own.only.push_back(item);
  }
  return own;
}

Prediction describe_linkage(const Problem& problem, Linkage linkage,
                            std::span<const Candidate> related, ForEachReason for_each_reason,
                            const LinkOptions& options) {
  Prediction prediction;
  prediction.links = implied_by_known(problem);
  prediction.estimate = std::move(linkage.estimate);
  if (std::ranges::count(options.relations, Relation::same_as) > 0)
    count_certain_links(prediction.links.size(), prediction.estimate);
  add_new_links(linkage.links, related, for_each_reason, options.wants_reasons, prediction.links);
  prediction.review = with_reasons(linkage.review, for_each_reason);
  prediction.candidates = std::move(linkage.top);
  prediction.pairs_weighed = linkage.candidates;

  std::vector<Candidate> others(related.begin(), related.end());
  for (const data::Link& link : problem.known) {
    if (link.relation != Relation::same_as) others.push_back({link, 1});
  }
  if (options.threshold == 0 && problem.aligns)
    prediction.unmatched = count_unlinked(problem, linkage.clusters, others);
  const data::RelationSet joins(options.cluster_by);
  std::erase_if(others, [&](const Candidate& one) { return !joins.contains(one.link.relation); });
  add_clusters(linkage, others, prediction);
  return prediction;
}

}  // namespace sameish::matching
