#include "match/entities/node_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/random.hpp"
#include "core/strings.hpp"
#include "match/entities/iri_names.hpp"

namespace sameish::matching {
namespace {

// These bound the time of comparing two records.
constexpr std::size_t kMostListed = 16;
constexpr std::size_t kMostParts = 32;
constexpr int kMostHopsToPart = 2;  ///< Steps to a blank node are free.

}  // namespace

NodeCells::NodeCells(const MatchGraph& graph, bool reads_literals, bool reads_codes)
    : graph_(graph),
      reads_literals_(reads_literals),
      reads_codes_(reads_codes),
      arcs_(graph.relations()),
      holders_(graph.relations()) {
  std::vector<std::size_t> last(graph.relations(), kNone);
  for (std::size_t node = 0; node < graph.arcs.rows(); ++node) {
    for (const Arc& arc : graph.arcs.row(node)) {
      ++arcs_[arc.relation];
      holders_[arc.relation] += std::exchange(last[arc.relation], node) != node ? 1 : 0;
    }
  }
}

bool NodeCells::is_functional(std::uint32_t relation) const {
  return 2 * arcs_[relation] < 3 * holders_[relation];
}

bool NodeCells::is_part(const Arc& arc) const {
  if (!reads_literals_ || graph_.items_of[arc.node] < graph_.targets) return false;
  // What has no name can be known only by what is said of it.
  const bool is_nameless = graph_.labels[arc.node] == kNone && !graph_.facts.row(arc.node).empty();
  const bool has_more = graph_.facts.row(arc.node).size() + graph_.arcs.row(arc.node).size() > 1;
  return data::is_blank(graph_.terms.names[arc.node]) ||
         (is_functional(arc.relation) &&
          (is_nameless || (has_more && is_functional(arc.relation ^ 1U))));
}

std::string NodeCells::heading_of(std::uint32_t relation) const {
  return percent_decoded(local_name(graph_.terms.names[graph_.predicate(relation)])) +
         (relation % 2 == 0 ? "" : " of");
}

std::string NodeCells::name_of(data::NodeId node) const {
  const std::string_view iri = graph_.terms.names[node];
  // Whether two targets of one name are the same is what is asked.
  const bool has_a_say = reads_literals_ && graph_.items_of[node] >= graph_.targets;
  if (has_a_say && graph_.labels[node] != kNone)
    return std::string(graph_.terms.literal(graph_.labels[node]).text);
  if (!graph_.is_common(node)) return has_a_say ? words_of_iri(iri) : "";
  if (!reads_codes_ || graph_.arcs.row(node).size() < 2) return "";
  Random code(0);
  for (const char letter : iri) code = code.fork(static_cast<unsigned char>(letter));
  return fmt::format("n{:012x}", code.next() >> 16);
}

void NodeCells::add_literals(const Arc& part, std::vector<NodeCell>& cells) const {
  for (const auto& [predicate, literal] : graph_.facts.row(part.node)) {
    const std::string_view iri = graph_.terms.names[predicate];
    if (is_derived_name(iri)) continue;
    const bool is_name = literal == graph_.labels[part.node];
    cells.push_back({is_name ? heading_of(part.relation) : percent_decoded(local_name(iri)),
                     std::string(graph_.terms.literal(literal).text),
                     is_name ? NodeCell::Origin::neighbour : NodeCell::Origin::part});
  }
}

void NodeCells::add_names(std::vector<Arc> arcs, std::vector<NodeCell>& cells) const {
  // The rarest first, in an order that none of the triples changes.
  std::ranges::sort(arcs, {}, [&](const Arc& arc) {
    return std::tuple(arc.relation, graph_.arcs.row(arc.node).size(), graph_.terms.names[arc.node]);
  });
  for (std::size_t at = 0; at < arcs.size();) {
    const std::uint32_t relation = arcs[at].relation;
    std::vector<std::string> names;
    for (; at < arcs.size() && arcs[at].relation == relation; ++at) {
      if (names.size() < kMostListed && names.emplace_back(name_of(arcs[at].node)).empty())
        names.pop_back();
    }
    std::ranges::sort(names);
    if (is_functional(relation)) {
      for (std::string& name : names)
        cells.push_back({heading_of(relation), std::move(name), NodeCell::Origin::neighbour});
    } else if (!names.empty()) {
      cells.push_back({heading_of(relation), fmt::format("{}", fmt::join(names, "; ")),
                       NodeCell::Origin::neighbours});
    }
  }
}

std::vector<NodeCell> NodeCells::of(Item item) const {
  std::vector<NodeCell> cells;
  std::vector<Arc> named;
  std::vector<data::NodeId> walked{graph_.nodes[item]};
  std::vector<int> hops{0};
  for (std::size_t next = 0; next < walked.size(); ++next) {
    const auto arcs = graph_.arcs.row(walked[next]);
    if (next > 0 && arcs.size() > kMostParts) continue;
    for (const Arc& arc : arcs) {
      // Beyond a part, what points to it is a sibling, whose values would blur the two.
      if (graph_.predicate(arc.relation) == data::term::type ||
          (next > 0 && arc.relation % 2 == 1) || std::ranges::count(walked, arc.node) > 0)
        continue;
      const int far = hops[next] + (data::is_blank(graph_.terms.names[arc.node]) ? 0 : 1);
      if (!is_part(arc)) {
        named.push_back(arc);
      } else if (far <= kMostHopsToPart && walked.size() < kMostParts) {
        add_literals(arc, cells);
        walked.push_back(arc.node);
        hops.push_back(far);
      }
    }
  }
  add_names(std::move(named), cells);
  std::ranges::sort(cells, {},
                    [](const NodeCell& cell) { return std::tie(cell.heading, cell.text); });
  return cells;
}

}  // namespace sameish::matching
