#include "jobs/target_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "data/classes.hpp"
#include "io/tables/name_list.hpp"
#include "jobs/term_targets.hpp"

namespace sameish::jobs {
namespace {

std::string list_commonest_classes(const data::KnowledgeGraph& graph) {
  const std::vector<data::NodeCount> classes = data::commonest_classes(graph);
  if (classes.empty()) return "The graph has no rdf:type triple";
  std::string text = "The commonest classes are";
  for (std::size_t i = 0; i < std::min<std::size_t>(classes.size(), 5); ++i) {
    text += fmt::format("{} {} ({})", i == 0 ? "" : ",", graph.names[classes[i].node],
                        classes[i].count);
  }
  return text;
}

class TargetChooser {
 public:
  TargetChooser(ReadInputs& read, Monitor& monitor) : read_(read), monitor_(monitor) {}

  std::vector<bool> choose(std::span<const std::string> classes,
                           const std::optional<std::vector<data::NodeId>>& listed,
                           std::span<const matching::SavedTarget> saved) && {
    for (const std::string& name : classes) add_instances(name);
    if (listed) {
      add(*listed);
    } else {
      for (const data::RecordTable& table : read_.tables) add(table.rows);
    }
    read_.as_term = terms_to_match(read_);
    if (!classes.empty() || listed) {
      settle_chosen_terms();
    } else {
      add_default_targets(saved);
    }
    for (const matching::SavedTarget& target : saved) is_target_[target.node] = true;
    return std::move(is_target_);
  }

 private:
  void add(std::span<const data::NodeId> nodes) {
    for (const data::NodeId node : nodes) is_target_[node] = true;
  }

  void add_instances(const std::string& name) {
    std::vector<data::NodeId> instances = data::instances_of(graph_, graph_.resolve(name));
    std::erase_if(instances, [&](data::NodeId node) { return read_.node_sources[node] == kNone; });
    const std::size_t blanks = std::erase_if(
        instances, [&](data::NodeId node) { return data::is_blank(graph_.names[node]); });
    if (instances.empty()) {
      refuse({read_.of_sources.front().name},
             fmt::format("the class '{}' has no instances{}", name,
                         blanks > 0 ? " that have an IRI" : ""),
             fmt::format("{}: give --class one that occurs, or list the nodes in --targets",
                         list_commonest_classes(graph_)));
    }
    if (blanks > 0)
      monitor_.warn(fmt::format("left out {} of '{}', since a link cannot name one",
                                counted(blanks, "blank node"), name));
    add(instances);
  }

  /// Terms that are chosen in one source alone can only be meant to meet the other's individuals.
  void settle_chosen_terms() {
    std::set<std::uint32_t> with_terms;
    bool has_individuals = false;
    for (data::NodeId node = 0; node < is_target_.size(); ++node) {
      read_.as_term[node] = data::is_term(read_.kinds[node]);
      if (is_target_[node] && read_.as_term[node]) with_terms.insert(read_.node_sources[node]);
      has_individuals = has_individuals || (is_target_[node] && !read_.as_term[node]);
    }
    if (has_individuals && with_terms.size() < std::min<std::size_t>(2, read_.sources)) {
      read_.as_term.assign(is_target_.size(), false);
    } else if (!with_terms.empty()) {
      take_as_ontologies();
    }
  }

  void take_as_ontologies() {
    settle_sources_of_terms(read_);
    read_.headers = read_headers(read_, monitor_);
  }

  /// A saved model goes on with the kinds of target that it has.
  void add_default_targets(std::span<const matching::SavedTarget> saved) {
    const auto wants = [&](bool terms) {
      return saved.empty() || std::ranges::any_of(saved, [&](const matching::SavedTarget& target) {
               return read_.as_term[target.node] == terms;
             });
    };
    const auto rows = std::ranges::count(is_target_, true);
    if (wants(true) && std::ranges::count(read_.as_term, true) > 0) add_all_terms();
    if (!wants(false) || read_.tables.size() == read_.sources) return;
    const auto terms = std::ranges::count(is_target_, true) - rows;
    const std::vector<bool> individuals = individuals_to_match(read_);
    for (data::NodeId node = 0; node < individuals.size(); ++node) {
      if (individuals[node] && read_.node_sources[node] != kNone) is_target_[node] = true;
    }
    if (!saved.empty() || std::ranges::count(is_target_, true) < 2 * terms) return;
    monitor_.warn(fmt::format("with no --class or --targets, all {} nodes are matched. {}",
                              std::ranges::count(is_target_, true),
                              list_commonest_classes(graph_)));
  }

  void add_all_terms() {
    take_as_ontologies();
    std::size_t shared = 0;
    for (data::NodeId node = 0; node < is_target_.size(); ++node) {
      if (!read_.as_term[node] || read_.node_sources[node] == kNone) continue;
      is_target_[node] = true;
      shared += read_.node_sources[node] == kSeveralSources ? 1 : 0;
    }
    if (shared > 0)
      monitor_.warn(fmt::format("{} one IRI in several sources, and so need{} no link",
                                counted(shared, "term") + (shared == 1 ? " has" : " have"),
                                shared == 1 ? "s" : ""));
  }

  ReadInputs& read_;
  Monitor& monitor_;
  const data::KnowledgeGraph& graph_ = read_.graph;
  std::vector<bool> is_target_ = std::vector<bool>(graph_.names.size());
};

}  // namespace

std::vector<bool> choose_targets(ReadInputs& read, std::span<const std::string> classes,
                                 const std::optional<std::vector<data::NodeId>>& listed,
                                 std::span<const matching::SavedTarget> saved, Monitor& monitor) {
  return TargetChooser(read, monitor).choose(classes, listed, saved);
}

std::vector<data::NodeId> read_listed_nodes(Input list, const io::NodeSpellings& spellings,
                                            const data::NameTable& names, Run& run) {
  const io::OpenInput input(std::move(list), run.reading());
  const std::vector<std::string> lines = io::read_name_list(input, run.reading());
  if (lines.empty()) refuse({input.name()}, "this file lists no node", "Give one IRI a line");
  std::vector<data::NodeId> listed;
  UnknownNodes unknown{"targets that are"};
  for (const std::string& line : lines) {
    const std::vector<data::NodeId> nodes = spellings.find(line);
    if (nodes.empty()) unknown = {unknown.what, unknown.count + 1, line};
    listed.insert(listed.end(), nodes.begin(), nodes.end());
  }
  unknown.report(input.name(), lines.size(), names, run);
  return listed;
}

void UnknownNodes::report(const std::string& file, std::size_t total, const data::NameTable& names,
                          Monitor& monitor) const {
  if (count == 0) return;
  if (count < total) {
    return monitor.warn(fmt::format("{}: left out {} of {} {} not in the graph, such as '{}'", file,
                                    count, total, what, example));
  }
  NearestSpelling nearest(example);
  for (data::NodeId node = data::term::count; node < names.size(); ++node)
    nearest.offer(names[node]);
  refuse({file},
         fmt::format("it holds only {} not in the graph: it has '{}', where the graph's nearest "
                     "spelling is '{}'",
                     what, example, nearest.best()),
         "Check that both name their nodes alike, and that no source is missing");
}

}  // namespace sameish::jobs
