#include "match/records/merges.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"

namespace sameish::matching::records {
namespace {

std::vector<Merge> candidates_from(const PairScorer& scorer, double least) {
  const Constraints& constraints = scorer.constraints();
  std::vector<Merge> edges;
  for (std::size_t number = 0; number < scorer.prepared().blocks.size(); ++number) {
    const std::vector<float>& probabilities = scorer.scored(number).probabilities;
    const Block& block = scorer.prepared().blocks[number];
    for (std::size_t at = 0; at < block.candidates; ++at) {
      const Merge edge{first_of(block.pairs[at]), second_of(block.pairs[at]), probabilities[at]};
      if (edge.probability >= least && !constraints.are_saved(edge.a, edge.b))
        edges.push_back(edge);
    }
  }
  for (const Pair pair : constraints.by_key) {
    if (!scorer.is_absent(first_of(pair)) && !scorer.is_absent(second_of(pair)) &&
        !constraints.are_saved(first_of(pair), second_of(pair)))
      edges.push_back({first_of(pair), second_of(pair), kByKey});
  }
  // Ties go by the records' numbers, which follow their content, whichever block a pair is in.
  const auto ends = [](const Merge& edge) { return make_pair_key(edge.a, edge.b); };
  if (scorer.prepared().blocks.size() == 1 && constraints.by_key.empty()) {
    std::ranges::reverse(edges);
  } else {
    std::ranges::sort(edges, std::greater(), ends);
  }
  return edges;
}

/// The members of a cluster agree in such a field, so one that has it stands for them all.
bool clusters_clash_in(const Values& values, std::uint32_t field, Members a, Members b) {
  const auto has_it = [&](std::uint32_t one) { return !values.entries_of(one, field).empty(); };
  const auto first = std::ranges::find_if(a, has_it);
  const auto second = first == a.end() ? b.end() : std::ranges::find_if(b, has_it);
  return second != b.end() && clash_in(values, field, *first, *second);
}

}  // namespace

std::vector<Merge> find_merges(const PairScorer& scorer, double least) {
  const Prepared& prepared = scorer.prepared();
  const Constraints& constraints = scorer.constraints();
  MergeRules rules{
      .sources = prepared.values.sources,
      .holds_once = std::vector<bool>(prepared.sources.size(), prepared.duplicates == false),
      .known = constraints.known,
      .rejected = constraints.rejected,
      .exclusions = constraints.exclusions};
  if (prepared.reference) rules.holds_once[*prepared.reference] = true;
  for (std::uint32_t record = 0; record < constraints.saved.size(); ++record) {
    if (constraints.saved[record] != kNone)
      rules.joined.push_back(make_pair_key(constraints.saved[record], record));
  }
  rules.clash = [&](Members a, Members b) {
    return std::ranges::any_of(constraints.must_agree, [&](std::uint32_t field) {
      return clusters_clash_in(prepared.values, field, a, b);
    });
  };
  rules.probability = [&](std::uint32_t a, std::uint32_t b) {
    return scorer.score(a, b).probability;
  };
  return average_linkage(candidates_from(scorer, std::min<double>(least, kLeastMerge)), rules);
}

Labels clusters_after(const Constraints& constraints, std::span<const Merge> merges) {
  const Labels groups = constraints.starting_groups();
  DisjointSets sets(groups.size());
  for (const Merge& merge : merges) sets.join(groups[merge.a], groups[merge.b]);
  return renumbered(select(sets.labels(), groups));
}

}  // namespace sameish::matching::records
