#include "jobs/matching_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "graph/classes.hpp"
#include "io/link_files.hpp"
#include "io/name_list.hpp"
#include "io/rdf_reader.hpp"
#include "reason/closure.hpp"

namespace sameish {

namespace fs = std::filesystem;

namespace {

constexpr std::uint32_t kSeveralSources = kNone - 1;

std::string list_commonest_classes(const KnowledgeGraph& graph) {
  const std::vector<NodeCount> classes = commonest_classes(graph);
  if (classes.empty()) return "The graph has no rdf:type triple";
  std::string text = "The commonest classes are";
  for (std::size_t i = 0; i < std::min<std::size_t>(classes.size(), 5); ++i) {
    text += fmt::format("{} {} ({})", i == 0 ? "" : ",", graph.names[classes[i].node],
                        classes[i].count);
  }
  return text;
}

class TaskReader {
 public:
  explicit TaskReader(Run& run) : run_(run) {}

  MatchingTask read(const MatchingInputs& inputs) && {
    if (inputs.sources.empty())
      refuse("there is no source", "Name an RDF file or a folder of them");
    for (const auto* paths : {&inputs.sources, &inputs.with, &inputs.links})
      std::ranges::for_each(*paths, require_exists);
    for (std::uint32_t source = 0; source < inputs.sources.size(); ++source)
      read_source(inputs.sources[source], source);
    for (const fs::path& path : inputs.with) read_rdf(path, run_.reading(), graph_);
    source_of_.resize(graph_.names.size(), kNone);
    is_target_.resize(graph_.names.size());

    for (const std::string& name : inputs.classes) add_instances(name, inputs.sources.front());
    if (!inputs.targets.empty()) add_listed(inputs.targets);
    if (inputs.classes.empty() && inputs.targets.empty()) add_all_individuals();
    for (const fs::path& path : inputs.links) add_links(path);
    take_links_from_graph();
    if (task_.links.empty()) {
      refuse("no known link joins two targets, and the R-GCN learns from those",
             "Give some with --links, or check --class and --targets");
    }
    return finish();
  }

 private:
  void read_source(const fs::path& path, std::uint32_t source) {
    const std::size_t first_edge = graph_.edges.size();
    const std::size_t first_attribute = graph_.attributes.size();
    read_rdf(path, run_.reading(), graph_);
    if (graph_.edges.size() == first_edge && graph_.attributes.size() == first_attribute) {
      refuse({display_name(path)}, "this source holds no triple",
             "Check that it is the right file");
    }
    source_of_.resize(graph_.names.size(), kNone);
    const auto mark = [&](NodeId node) {
      source_of_[node] =
          source_of_[node] == kNone || source_of_[node] == source ? source : kSeveralSources;
    };
    for (const Triple& edge : std::span(graph_.edges).subspan(first_edge)) {
      mark(edge.subject);
      // A source that links to a node does not thereby hold it.
      if (!link_of(edge)) mark(edge.object);
    }
    for (const Triple& fact : std::span(graph_.attributes).subspan(first_attribute))
      mark(fact.subject);
  }

  void add_instances(const std::string& name, const fs::path& first_source) {
    std::vector<NodeId> instances = instances_of(graph_, graph_.resolve(name));
    std::erase_if(instances, [&](NodeId node) { return source_of_[node] == kNone; });
    const std::size_t blanks =
        std::erase_if(instances, [&](NodeId node) { return is_blank(graph_.names[node]); });
    if (instances.empty()) {
      refuse({display_name(first_source)},
             fmt::format("the class '{}' has no instances{}", name,
                         blanks > 0 ? " that have an IRI" : ""),
             fmt::format("{}: give --class one that occurs, or list the nodes in --targets",
                         list_commonest_classes(graph_)));
    }
    if (blanks > 0)
      run_.warn(fmt::format("left out {} of '{}', since a link cannot name one",
                            counted(blanks, "blank node"), name));
    for (const NodeId node : instances) is_target_[node] = true;
  }

  void add_listed(const fs::path& path) {
    const std::vector<std::string> names = read_name_list(path, run_.reading());
    if (names.empty())
      refuse({display_name(path)}, "this file lists no node", "Give one IRI a line");
    std::vector<std::string_view> strangers;
    for (const std::string& name : names) {
      const std::vector<NodeId> nodes = graph_.resolve(name);
      if (nodes.empty()) strangers.push_back(name);
      for (const NodeId node : nodes) is_target_[node] = true;
    }
    if (!strangers.empty())
      report_strangers(path, strangers.size(), names.size(), "targets that are", strangers.back());
  }

  void add_all_individuals() {
    const std::vector<bool> schema = schema_nodes(graph_);
    for (NodeId node = 0; node < schema.size(); ++node) {
      is_target_[node] =
          !schema[node] && source_of_[node] != kNone && !is_blank(graph_.names[node]);
    }
    run_.warn(fmt::format("with no --class or --targets, all {} nodes are matched. {}",
                          std::ranges::count(is_target_, true), list_commonest_classes(graph_)));
  }

  void add_links(const fs::path& path) {
    const NamedLinks given = read_links(path, run_.reading());
    std::vector<NodeId> node_of(given.nodes.size());
    for (std::uint32_t i = 0; i < node_of.size(); ++i)
      node_of[i] = graph_.names.find(given.nodes[i]);
    std::size_t lost = 0;
    std::string_view example;
    for (const auto& [from, to, relation] : given.links) {
      if (node_of[from] == kNone || node_of[to] == kNone) {
        if (++lost == 1) example = given.nodes[node_of[from] == kNone ? from : to];
        continue;
      }
      is_target_[node_of[from]] = is_target_[node_of[to]] = true;
      task_.links.push_back({node_of[from], node_of[to], relation});
    }
    task_.exact_match |= given.exact_match;
    if (lost > 0)
      report_strangers(path, lost, given.links.size(), "links that have a node which is", example);
  }

  /// Warns of items that name nodes outside the graph, and refuses a file that has no others.
  void report_strangers(const fs::path& path, std::size_t lost, std::size_t total,
                        std::string_view what, std::string_view example) {
    if (lost < total) {
      return run_.warn(fmt::format("{}: left out {} of {} {} not in the graph, such as '{}'",
                                   display_name(path), lost, total, what, example));
    }
    NearestSpelling nearest(example);
    for (NodeId node = term::count; node < graph_.names.size(); ++node)
      nearest.offer(graph_.names[node]);
    refuse({display_name(path)},
           fmt::format("it holds only {} not in the graph: it has '{}', where the graph's nearest "
                       "spelling is '{}'",
                       what, example, nearest.best()),
           "Check that both name their nodes alike, and that no source is missing");
  }

  void take_links_from_graph() {
    std::ptrdiff_t exact_match_lead = 0;
    std::erase_if(graph_.edges, [&](const Triple& edge) {
      const std::optional<Link> link = link_of(edge);
      if (!link || !is_target_[link->from] || !is_target_[link->to]) return false;
      if (link->relation == Relation::same_as)
        exact_match_lead += edge.predicate == term::exact_match ? 1 : -1;
      task_.links.push_back(*link);
      return true;
    });
    task_.exact_match |= exact_match_lead > 0;
    normalise(task_.links);
  }

  MatchingTask finish() {
    std::vector<std::uint32_t> place(is_target_.size());
    for (NodeId node = 0; node < place.size(); ++node) {
      if (!is_target_[node]) continue;
      place[node] = static_cast<std::uint32_t>(task_.targets.size());
      task_.targets.push_back(node);
      task_.sources.push_back(source_of_[node] == kSeveralSources ? kNone : source_of_[node]);
    }
    for (Link& link : task_.links) link = {place[link.from], place[link.to], link.relation};
    task_.edges = tables_of(std::exchange(graph_.edges, {}));
    return std::move(task_);
  }

  Run& run_;
  MatchingTask task_;
  KnowledgeGraph& graph_ = task_.graph;
  std::vector<std::uint32_t> source_of_;
  std::vector<bool> is_target_;
};

}  // namespace

MatchingTask read_task(const MatchingInputs& inputs, Run& run) {
  return run.timed("read", [&] { return TaskReader(run).read(inputs); });
}

Neighbourhood infer_and_cut(const MatchingTask& task, const Rules& rules, std::size_t hops,
                            Run& run) {
  const Closure closure = run.timed("infer", [&] {
    return close_under(rules, task.graph.names, task.edges, {}, run.progress("infer"));
  });
  return run.timed("cut", [&] {
    return cut_around(select(closure.representative, task.targets), hops, closure.edges,
                      closure.reversed, task.graph.names.size());
  });
}

Json describe(const MatchingInputs& inputs, const RgcnOptions& model) {
  return {{"sources", inputs.sources}, {"with", inputs.with},       {"links", inputs.links},
          {"class", inputs.classes},   {"targets", inputs.targets}, {"layers", model.layers},
          {"width", model.width},      {"bases", model.bases},      {"rate", model.rate},
          {"epochs", model.epochs},    {"patience", model.patience}};
}

Json describe(const MatchingTask& task) {
  Json counts{{"targets", task.targets.size()}};
  for (const Relation relation : kRelations) {
    counts["known_links"][std::string(to_string(relation))] =
        std::ranges::count(task.links, relation, &Link::relation);
  }
  return counts;
}

}  // namespace sameish
