// Hands a scorer's pairs to the decision, and puts what it says into the caller's numbers.
#include <algorithm>
#include <tuple>

#include "match/records/findings.hpp"
#include "match/records/matcher.hpp"
#include "match/records/record_pairs.hpp"

namespace sameish::matching::records {
namespace {

std::vector<RankedCandidate> best_records(const PairScorer& scorer, const LinkageOptions& options,
                                          std::span<const JoinedPair> links) {
  const Prepared& prepared = scorer.prepared();
  const Constraints& constraints = scorer.constraints();
  const auto for_each_open = [&](VisitCandidate visit) {
    RecordPairs(scorer).for_each_candidate([&](Pair pair, PairScore score) {
      const auto [a, b] = std::pair(first_of(pair), second_of(pair));
      // With several sources, a record's neighbours in its own are no candidates unless they match.
      const bool is_aside = prepared.sources.size() > 1 && score.probability < kLeastMerge &&
                            prepared.values.sources[a] == prepared.values.sources[b];
      if (!is_aside && !constraints.is_known(a, b) && !constraints.is_rejected(a, b))
        visit(pair, score);
    });
  };
  std::vector<Pair> linked;
  linked.reserve(links.size());
  for (const JoinedPair& link : links) linked.push_back(make_pair_key(link.a, link.b));
  return best_candidates(asked_items(prepared.values.size(), options.only), for_each_open,
                         std::move(linked), options.top);
}

void number_by_place(const Values& values, Linkage& linkage) {
  const auto place = [&](auto& pair) {
    std::tie(pair.a, pair.b) = std::minmax(values.places[pair.a], values.places[pair.b]);
  };
  std::ranges::for_each(linkage.links, place);
  std::ranges::for_each(linkage.review, place);
  sort_links(linkage.links);
  for (RankedCandidate& one : linkage.top)
    one = {values.places[one.node], values.places[one.candidate], one.score};
  std::ranges::stable_sort(linkage.top, {}, &RankedCandidate::node);

  const Labels before = select(linkage.clusters, values.numbers);
  const std::vector<float> coherence = linkage.coherence;
  linkage.clusters = renumbered(before);
  for (std::size_t record = 0; record < before.size(); ++record)
    linkage.coherence[linkage.clusters[record]] = coherence[before[record]];
  linkage.confidence = select(linkage.confidence, values.numbers);
}

}  // namespace

Linkage apply(const Scorer& scorer, const LinkageOptions& options, const OnProgress& progress) {
  return apply(scorer.pairs(), options, progress);
}

Linkage apply(const PairScorer& scorer, LinkageOptions options, const OnProgress& progress) {
  const Prepared& prepared = scorer.prepared();
  options.only = select(prepared.values.numbers, options.only);
  const auto estimate = [&](const Decision& decision, Findings findings) {
    return estimate_links(scorer, decision, std::move(findings));
  };
  Linkage linkage = link_pairs(RecordPairs(scorer), options, estimate, progress);
  for (const Block& block : prepared.blocks) linkage.candidates += block.candidates;
  if (options.top > 0) linkage.top = best_records(scorer, options, linkage.links);
  number_by_place(prepared.values, linkage);
  return linkage;
}

}  // namespace sameish::matching::records
