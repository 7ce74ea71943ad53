#include "jobs/removed_triples.hpp"

#include <fmt/core.h>

#include <set>

#include "core/error.hpp"
#include "io/files/compression.hpp"
#include "io/links/link_table.hpp"
#include "io/rdf/rdf_reader.hpp"

namespace sameish::jobs {
namespace {

class TripleRemover {
 public:
  TripleRemover(matching::SavedGraphs& saved, NewTriples& added, Run& run)
      : saved_(saved), added_(added), run_(run), is_gone_(names_.size()) {
    added.is_revised.resize(names_.size());
    for (auto* inputs : {&saved.held.sources, &saved.held.further}) {
      for (matching::HeldTriples& held : *inputs) inputs_.push_back(&held);
    }
  }

  RemovedTriples remove(std::vector<Input> given) && {
    const io::NodeSpellings spellings(names_, &saved_.graph);
    const auto named = [&](std::string_view id) { return spellings.find(id); };
    for (Input& one : given) {
      const io::OpenInput input(std::move(one), run_.reading());
      if (input.graph() != nullptr ||
          (!input.in_memory() && io::rdf_format_named(io::format_extension(input.path())))) {
        erase_stated(input);
      } else {
        result_.ids.read(input, named, added_.digest, run_);
      }
    }
    for (const data::NodeId node : result_.ids.nodes()) {
      if (node < added_.is_given.size() && added_.is_given[node]) {
        refuse(fmt::format("the node '{}' is both given and to be removed", names_[node]),
               "Take it out of the input, or out of the list of --remove");
      }
      is_gone_[node] = true;
    }
    erase_gone_nodes();
    erase_gone_targets();
    return std::move(result_);
  }

 private:
  /// `is_erased` takes a triple, and whether its object is a node. A blank node goes with the last
  /// triple that leads to it.
  template <class IsErased>
  void erase_triples(const IsErased& is_erased) {
    std::set<data::NodeId> loosened;
    for (matching::HeldTriples* held : inputs_) {
      result_.triples += std::erase_if(
          held->attributes, [&](const data::Triple& fact) { return is_erased(fact, false); });
      result_.triples += std::erase_if(held->edges, [&](const data::Triple& edge) {
        if (!is_erased(edge, true)) return false;
        if (data::is_blank(names_[edge.object])) loosened.insert(edge.object);
        return true;
      });
    }
    for (const matching::HeldTriples* held : inputs_) {
      for (const data::Triple& edge : held->edges) loosened.erase(edge.object);
    }
    if (loosened.empty()) return;
    for (const data::NodeId node : loosened) is_gone_[node] = true;
    erase_gone_nodes();
  }

  void erase_stated(const io::OpenInput& input) {
    data::KnowledgeGraph read;
    io::read_rdf(input, run_.reading(), read);
    add_triples(read, added_.digest);
    const auto node = [&](data::NodeId own) {
      if (!data::is_blank(read.names[own])) return names_.find(read.names[own]);
      refuse({input.name()}, "a blank node cannot name one of the model's",
             "Remove the node that it belongs to, or give that again with --replace");
    };
    using Key = std::array<std::uint32_t, 4>;
    std::set<Key> stated;
    for (const auto& [subject, predicate, object] : read.edges)
      stated.insert({node(subject), node(predicate), node(object), 1});
    for (const auto& [subject, predicate, value] : read.attributes)
      stated.insert(
          {node(subject), node(predicate), saved_.graph.literals.find(read.literals[value]), 0});
    std::set<Key> found;
    erase_triples([&](const data::Triple& triple, bool is_edge) {
      const Key key{triple.subject, triple.predicate, triple.object, is_edge ? 1U : 0U};
      if (!stated.contains(key)) return false;
      found.insert(key);
      added_.is_revised[triple.subject] = true;
      if (const auto link = is_edge ? data::link_of(triple) : std::nullopt)
        std::erase(saved_.links.known, data::canonical(*link));
      return true;
    });
    if (found.size() < stated.size()) {
      run_.warn(fmt::format("{}: the model lacks {} of the {} to remove", input.name(),
                            stated.size() - found.size(), counted(stated.size(), "triple")));
    }
  }

  void erase_gone_nodes() {
    // A blank node that points to one, as an annotation or a role does, describes it. A list goes
    // on.
    const data::NodeId first = saved_.graph.find(data::kRdf, "first");
    for (const matching::HeldTriples* held : inputs_) {
      for (const auto& [subject, predicate, object] : held->edges) {
        if (is_gone_[object] && !data::is_blank(names_[object]) && predicate != first &&
            data::is_blank(names_[subject]))
          is_gone_[subject] = true;
      }
    }
    erase_triples([&](const data::Triple& triple, bool is_edge) {
      return is_gone_[triple.subject] || is_gone_[triple.predicate] ||
             (is_edge && is_gone_[triple.object]);
    });
  }

  data::RecordTable without_gone_rows(const data::RecordTable& table) const {
    data::RecordTable kept = table;
    kept.clear_rows();
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (is_gone_[table.rows[row]]) continue;
      kept.rows.push_back(table.rows[row]);
      for (std::size_t column = 0; column < table.header.size(); ++column) {
        const bool is_gone = is_gone_[table.predicates[column]] && column != table.id_column;
        kept.add_cell(is_gone ? "" : table.cell(row, column));
      }
    }
    return kept;
  }

  /// So is one whose last triple has gone.
  void erase_gone_targets() {
    for (matching::HeldTriples* held : inputs_) {
      if (held->table) held->table = without_gone_rows(*held->table);
    }
    const std::vector<bool> is_held = matching::held_nodes(saved_.held, names_.size());
    matching::SavedLinks& links = saved_.links;
    std::set<std::uint32_t> clusters;
    result_.targets = std::erase_if(links.targets, [&](const matching::SavedTarget& target) {
      if (added_.is_revised[target.node] && !is_held[target.node]) is_gone_[target.node] = true;
      if (is_gone_[target.node]) clusters.insert(target.cluster);
      return bool{is_gone_[target.node]};
    });
    for (const auto& [node, cluster] : links.targets) {
      if (clusters.contains(cluster)) added_.is_revised[node] = true;
    }
    for (auto* list : {&links.known, &links.found, &links.rejected}) {
      std::erase_if(
          *list, [&](const data::Link& link) { return is_gone_[link.from] || is_gone_[link.to]; });
    }
    std::erase_if(links.unmatched, [&](data::NodeId node) { return bool{is_gone_[node]}; });
  }

  matching::SavedGraphs& saved_;
  const data::NameTable& names_ = saved_.graph.names;
  NewTriples& added_;
  Run& run_;
  std::vector<matching::HeldTriples*> inputs_;
  std::vector<bool> is_gone_;
  RemovedTriples result_;
};

}  // namespace

RemovedTriples remove_triples(std::vector<Input> inputs, matching::SavedGraphs& saved,
                              NewTriples& added, Run& run) {
  if (inputs.empty()) return {};
  return TripleRemover(saved, added, run).remove(std::move(inputs));
}

}  // namespace sameish::jobs
