#include "jobs/match_results.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "data/node_labels.hpp"
#include "data/record_names.hpp"
#include "jobs/match_files.hpp"
#include "report/row_names.hpp"

namespace sameish::jobs {

void describe_nodes(const matching::Entities& entities, MatchResult& result) {
  const data::NodeLabels labels(entities.graph, entities.tables);
  const std::size_t count = entities.targets.size();
  side_by_side([&] { result.nodes.resize(count); }, [&] { result.ids.resize(count); },
               [&] { result.labels.resize(count); });
  parallel_ranges(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t target = begin; target < end; ++target) {
      const data::NodeId node = entities.targets[target];
      result.ids[target] = data::record_id(result.nodes[target] = entities.graph.names[node]);
      result.labels[target] = labels.text_of(node);
    }
  });
  for (const data::NodeId node : entities.targets) {
    result.is_term.push_back(data::is_term(entities.kinds[node]));
    const std::uint32_t source = entities.node_sources[node];
    result.sources.push_back(source == kNone ? std::nullopt : std::optional(source));
  }
}

void keep_wanted_links(const MatchOptions& options, std::vector<NewLink>& links) {
  const data::RelationSet wanted(options.relations);
  std::erase_if(links, [&](const NewLink& link) { return !wanted.contains(link.relation); });
  const std::size_t most = link_limit(options);
  if (most == 0 || options.method != MatchMethod::automatic) return;
  std::uint32_t nodes = 0;
  for (const NewLink& link : links) nodes = std::max({nodes, link.from + 1, link.to + 1});
  DisjointSets groups(nodes);
  std::vector<std::size_t> degrees(nodes);
  std::erase_if(links, [&](const NewLink& link) {
    if (link.relation != Relation::same_as) return false;
    const bool is_full = std::max(degrees[link.from], degrees[link.to]) >= most;
    if (is_full && groups.find(link.from) == groups.find(link.to)) return true;
    groups.join(link.from, link.to);
    ++degrees[link.from];
    ++degrees[link.to];
    return false;
  });
}

std::vector<NearMiss> near_misses_of(const matching::Entities& entities,
                                     const MatchResult& result) {
  constexpr std::size_t kMostShown = 5;
  std::vector<ReviewPair> pairs = result.review;
  std::ranges::stable_sort(pairs, std::greater(), &ReviewPair::confidence);
  pairs.resize(std::min(pairs.size(), kMostShown));
  const report::RowNames rows(entities.tables);
  const auto name_of = [&](std::uint32_t target) {
    const std::string name = rows.of(entities.targets[target]);
    return name.empty() ? result.labels[target] : name;
  };
  std::vector<NearMiss> misses;
  misses.reserve(pairs.size());
  for (const ReviewPair& pair : pairs)
    misses.push_back({pair.from, pair.to, pair.confidence, name_of(pair.from), name_of(pair.to)});
  return misses;
}

Json count_by_relation(std::span<const NewLink> links) {
  Json counts;
  for (const Relation relation : kRelations)
    counts[std::string(to_string(relation))] =
        std::ranges::count(links, relation, &NewLink::relation);
  return counts;
}

}  // namespace sameish::jobs
