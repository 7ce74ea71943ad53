#include "jobs/given_links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/strings.hpp"
#include "io/links/denials.hpp"
#include "io/links/link_files.hpp"
#include "jobs/target_choice.hpp"
#include "match/ontology/retired_terms.hpp"

namespace sameish::jobs {
namespace {

class LinkSettler {
 public:
  LinkSettler(ReadInputs& read, std::vector<bool>& is_target, Run& run)
      : read_(read), is_target_(is_target), run_(run) {}

  matching::Knowledge settle(std::vector<Input> files, const io::NodeSpellings& spellings,
                             const matching::SavedLinks& saved) && {
    if (!read_.headers.empty())
      known_.successors = retired_.emplace(graph_, read_.kinds).successors();
    for (Input& input : files) add_links({std::move(input), run_.reading()}, spellings);
    const io::Denials denials = io::take_denials(graph_);
    std::ranges::copy(denials.rejected, std::back_inserter(known_.rejected));
    for (const auto& members : denials.all_different) known_.exclusions.add_all_different(members);
    take_links_from_graph(saved.rejected);
    follow_successors();
    settle_unmatched(saved.unmatched);
    drop_rejected_links();
    keep_links_among_their_like();
    return std::move(known_);
  }

 private:
  void add_links(const io::OpenInput& input, const io::NodeSpellings& spellings) {
    const io::NamedLinks given = io::read_links(input, run_.reading(), &spellings);
    std::vector<data::NodeId> node_of(given.nodes.size());
    for (std::uint32_t i = 0; i < node_of.size(); ++i) {
      node_of[i] = graph_.names.find(given.nodes[i]);
      // A term that was merged into another may be left only as that one's alternative id.
      const data::NodeId successor =
          node_of[i] == kNone && retired_ ? retired_->successor_of(given.nodes[i]) : kNone;
      if (successor != kNone) known_.successors[node_of[i] = add_name(given.nodes[i])] = successor;
    }
    UnknownNodes unknown{"links that have a node which is"};
    const auto is_lost = [&](data::NodeId from, data::NodeId to) {
      if (node_of[from] != kNone && node_of[to] != kNone) return false;
      if (++unknown.count == 1) unknown.example = given.nodes[node_of[from] == kNone ? from : to];
      return true;
    };
    bool has_individuals = false;
    for (const auto& [from, to, relation] : given.links) {
      if (is_lost(from, to)) continue;
      has_individuals = has_individuals || !read_.as_term[node_of[from]];
      for (const data::NodeId end : {node_of[from], node_of[to]}) is_target_[live(end)] = true;
      known_.links.push_back({node_of[from], node_of[to], relation});
    }
    for (const auto& [from, to, relation] : given.rejected) {
      if (!is_lost(from, to)) known_.rejected.push_back({node_of[from], node_of[to], relation});
    }
    for (const std::uint32_t node : given.unmatched) {
      if (!is_lost(node, node)) unmatched_.push_back(node_of[node]);
    }
    for (const auto& [key, note] : given.notes) {
      const auto& [link, is_rejected] = key;
      known_.notes[{data::canonical({node_of[link.from], node_of[link.to], link.relation}),
                    is_rejected}] = note;
    }
    known_.exact_match |= given.exact_match && has_individuals;
    unknown.report(input.name(),
                   given.links.size() + given.rejected.size() + given.unmatched.size(),
                   graph_.names, run_);
  }

  /// A source's own mappings are no links to another source. But its sameAs between individuals
  /// shows its duplicates, and a lone source may hold several ontologies and their mappings.
  bool is_own_structure(const data::Triple& edge, Relation relation) const {
    const bool of_terms = read_.as_term[edge.subject] || read_.as_term[edge.object];
    if (!of_terms && (relation == Relation::same_as || read_.sources == 1)) return false;
    if (read_.node_sources[edge.subject] == kSeveralSources ||
        read_.node_sources[edge.object] == kSeveralSources)
      return true;
    return read_.node_sources[edge.subject] == read_.node_sources[edge.object] &&
           (read_.sources > 1 || edge.predicate == data::term::related);
  }

  /// Those that were `overruled` leave the graph too, and are no links.
  void take_links_from_graph(std::span<const data::Link> overruled) {
    const data::NodeId equivalent_property = graph_.find(data::kOwl, "equivalentProperty");
    std::ptrdiff_t exact_match_lead = 0;
    std::erase_if(graph_.edges, [&](const data::Triple& edge) {
      const std::optional<data::Link> link =
          edge.predicate == data::term::equivalent_class || edge.predicate == equivalent_property
              ? data::Link{edge.subject, edge.object, Relation::same_as}
              : data::link_of(edge);
      if (!link || !is_target_[link->from] || !is_target_[link->to]) return false;
      if (is_own_structure(edge, link->relation)) return false;
      if (link->relation == Relation::same_as && !read_.as_term[link->from])
        exact_match_lead += edge.predicate == data::term::exact_match ? 1 : -1;
      if (!std::ranges::binary_search(overruled, data::canonical(*link)))
        known_.links.push_back(*link);
      return true;
    });
    known_.exact_match |= exact_match_lead > 0;
    data::normalise(known_.links);
  }

  /// Of a term that no triple has.
  data::NodeId add_name(std::string_view name) {
    const data::NodeId node = graph_.names.intern(name);
    is_target_.resize(graph_.names.size());
    read_.node_sources.resize(graph_.names.size(), kNone);
    read_.as_term.resize(graph_.names.size(), true);
    return node;
  }

  data::NodeId live(data::NodeId node) const {
    const auto found = known_.successors.find(node);
    return found == known_.successors.end() || found->second == kNone ? node : found->second;
  }

  /// A known link of a retired term passes to its successor.
  void follow_successors() {
    std::array<std::set<std::string_view>, 2> retired;  // Without a successor, and with one.
    for (data::Link& link : known_.links) {
      const data::Link old = link;
      link = data::canonical({live(old.from), live(old.to), old.relation});
      for (const data::NodeId end : {old.from, old.to}) {
        if (!known_.successors.contains(end)) continue;
        retired[live(end) == end ? 0 : 1].insert(graph_.names[end]);
        is_target_[live(end)] = true;
        if (live(end) == end) continue;
        known_.inherited.insert(link);
        known_.notes.try_emplace(
            {link, false},
            data::LinkNote{"MappingChaining",
                           fmt::format("was a link of {}, which is replaced", graph_.names[end]),
                           "", "", ""});
      }
    }
    data::normalise(known_.links);
    if (!retired[1].empty())
      run_.warn(fmt::format("the known links of {}, such as {}, now lead to the replacements",
                            counted(retired[1].size(), "retired term"), *retired[1].begin()));
    if (!retired[0].empty())
      run_.warn(
          fmt::format("known links name {} with no single replacement, such as {}. They stand "
                      "until you take them out",
                      counted(retired[0].size(), "retired term"), *retired[0].begin()));
  }

  /// That a node has no match holds until it is given a link.
  void settle_unmatched(std::span<const data::NodeId> saved) {
    std::set<data::NodeId> nodes(unmatched_.begin(), unmatched_.end());
    nodes.insert(saved.begin(), saved.end());
    data::normalise(known_.rejected);
    for (const data::Link& link : known_.links) {
      if (std::ranges::binary_search(known_.rejected, link)) continue;
      nodes.erase(link.from);
      nodes.erase(link.to);
    }
    for (const data::NodeId node : nodes) known_.exclusions.set_unmatched(node);
    if (!nodes.empty()) add_name(io::kNoTermFound);  // The result's files will name it.
  }

  void drop_rejected_links() {
    std::erase_if(known_.rejected, [&](const data::Link& link) {
      return !is_target_[link.from] || !is_target_[link.to];
    });
    data::normalise(known_.rejected);
    const std::size_t dropped = std::erase_if(known_.links, [&](const data::Link& link) {
      return std::ranges::binary_search(known_.rejected, link) ||
             (link.relation == Relation::same_as && known_.exclusions.exclude(link.from, link.to));
    });
    if (dropped > 0)
      run_.warn(fmt::format("{} both known and rejected; the rejection stands",
                            counted(dropped, "link") + (dropped == 1 ? " is" : " are")));
  }

  /// An individual that is known to be linked to a term is matched with the terms.
  void keep_links_among_their_like() {
    if (read_.headers.empty()) return read_.as_term.assign(is_target_.size(), false);
    const Labels linked =
        data::link_components(is_target_.size(), known_.links, data::RelationSet(kRelations));
    std::vector<bool> has_term(linked.size());
    for (data::NodeId node = 0; node < linked.size(); ++node) {
      if (read_.as_term[node]) has_term[linked[node]] = true;
    }
    for (data::NodeId node = 0; node < linked.size(); ++node)
      read_.as_term[node] = has_term[linked[node]];
  }

  ReadInputs& read_;
  std::vector<bool>& is_target_;
  Run& run_;
  data::KnowledgeGraph& graph_ = read_.graph;
  matching::Knowledge known_;
  std::optional<matching::ontology::RetiredTerms> retired_;
  std::vector<data::NodeId> unmatched_;
};

}  // namespace

matching::Knowledge settle_links(std::vector<Input> files, const io::NodeSpellings& spellings,
                                 const matching::SavedLinks& saved, ReadInputs& read,
                                 std::vector<bool>& is_target, Run& run) {
  return LinkSettler(read, is_target, run).settle(std::move(files), spellings, saved);
}

}  // namespace sameish::jobs
