#include "jobs/matching_task.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "data/skos_xl.hpp"
#include "io/links/denials.hpp"
#include "jobs/given_links.hpp"
#include "jobs/target_choice.hpp"

namespace sameish::jobs {
namespace {

/// By node: the source that holds it, kSeveralSources, or kNone.
std::vector<std::uint32_t> holders_of_nodes(const ReadInputs& read) {
  std::vector<std::uint32_t> holders(read.graph.names.size(), kNone);
  const auto note = [&](data::NodeId node, std::uint32_t source) {
    holders[node] = holders[node] == kNone || holders[node] == source ? source : kSeveralSources;
  };
  const data::NodeId differs = io::different_from(read.graph);
  for (std::uint32_t source = 0; source < read.sources; ++source) {
    for (const data::Triple& edge : read.of_sources[source].edges(read.graph)) {
      note(edge.subject, source);
      // A source that links to a node does not thereby hold it.
      if (!data::link_of(edge) && edge.predicate != differs) note(edge.object, source);
    }
    for (const data::Triple& fact : read.of_sources[source].attributes(read.graph))
      note(fact.subject, source);
  }
  for (const data::RecordTable& table : read.tables) {
    for (const data::NodeId row : table.rows) note(row, table.source);
  }
  return holders;
}

/// Lists the targets. The links and `only`, which have nodes so far, get places among them.
void number_targets(const std::vector<bool>& is_target, matching::Task& task) {
  std::vector<std::uint32_t> place(is_target.size());
  for (data::NodeId node = 0; node < place.size(); ++node) {
    if (!is_target[node]) continue;
    place[node] = static_cast<std::uint32_t>(task.targets.size());
    task.targets.push_back(node);
  }
  for (auto* links : {&task.links, &task.rejected}) {
    for (data::Link& link : *links) link = {place[link.from], place[link.to], link.relation};
  }
  task.only = select(place, task.only);
  const auto terms = std::ranges::count_if(
      task.targets, [&](data::NodeId node) -> bool { return task.as_term[node]; });
  task.has_terms = terms > 0;
  task.exact_match |= terms == std::ssize(task.targets);
}

}  // namespace

matching::Task pose_task(ReadInputs read, MatchingData given, const MatchingInputs& inputs,
                         Run& run, const matching::SavedLinks& saved) {
  data::KnowledgeGraph& graph = read.graph;
  data::add_plain_labels(graph);
  read.kinds = data::term_kinds(graph);
  read.node_sources = holders_of_nodes(read);

  const io::NodeSpellings spellings(graph.names, &graph);
  std::optional<std::vector<data::NodeId>> listed;
  if (given.targets)
    listed = read_listed_nodes(std::move(*given.targets), spellings, graph.names, run);
  std::vector<bool> is_target = choose_targets(read, inputs.classes, listed, saved.targets, run);
  matching::Task task;
  if (given.only)
    task.only = read_listed_nodes(std::move(*given.only), spellings, graph.names, run);
  for (const data::NodeId node : task.only) is_target[node] = true;
  static_cast<matching::Knowledge&>(task) =
      settle_links(std::move(given.links), spellings, saved, read, is_target, run);
  if (std::ranges::count(is_target, true) < 2)
    refuse("there are fewer than two nodes to match", "Check the sources, --class and --targets");

  read.kinds.resize(graph.names.size());
  std::ranges::replace(read.node_sources, kSeveralSources, kNone);
  read.edges = data::tables_of(std::exchange(graph.edges, {}));
  std::swap<matching::Inputs>(task, read);
  number_targets(is_target, task);
  return task;
}

matching::Task read_task(MatchingData data, const MatchingInputs& inputs, Run& run,
                         matching::HeldGraphs* held) {
  return run.timed("read", [&] {
    ReadInputs read = read_inputs(data, inputs, run);
    if (held != nullptr) *held = held_inputs(read);
    return pose_task(std::move(read), std::move(data), inputs, run);
  });
}

Json task_counts(const matching::Task& task) {
  Json counts{{"targets", task.targets.size()}};
  for (const Relation relation : kRelations) {
    counts["known_links"][std::string(to_string(relation))] =
        std::ranges::count(task.links, relation, &data::Link::relation);
  }
  return counts;
}

}  // namespace sameish::jobs
