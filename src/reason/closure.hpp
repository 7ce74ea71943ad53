// Runs inference rules to a fixed point. Triples stay in sorted tables by predicate, so that a rule
// is a merge of whole tables. Hierarchies are walked, never closed: their cycles and long chains
// cost no more than the triples that follow from them.
#pragma once

#include <set>
#include <vector>

#include "core/progress.hpp"
#include "graph/predicate_tables.hpp"
#include "sameish/rules.hpp"

namespace sameish {

struct Closure {
  PredicateTables edges;
  PredicateTables attributes;
  /// For each node, the one that stands for it. Of merged nodes that is a standard term if there
  /// is one, or else the first IRI in byte order, so that the order of triples does not matter.
  std::vector<NodeId> representative;
  /// For each merged node, sameAs or equivalentClass to its representative.
  std::vector<Triple> merges;
  /// Predicates whose every edge has its reverse in `edges`, under an inverse or under itself.
  std::set<NodeId> reversed;
};

Closure close_under(const Rules& rules, const NameTable& names, PredicateTables edges,
                    PredicateTables attributes = {}, const OnProgress& progress = ignore_progress);

}  // namespace sameish
