// What a saved model of graphs or ontologies holds. Clusters are numbered from 0.
//
//   head                the options as words, the prefixes, the inputs' names, the first unused id
//   names               of the nodes
//   literals.*          their texts, languages and datatypes
//   edges.N, attributes.N   the triples of each source, and then of each further input
//   targets             a `SavedTarget` for each
//   known, found, rejected   links, each as two nodes and the number of a relation
//   unmatched           the nodes that have no match, if there are any
//   tables              the cells of the sources that are tables
//   parameters          what was learned of each cohort: its ranker and its trees
//   parameters.more     its record models and its placing of terms, which may be absent
#pragma once

#include "data/links.hpp"
#include "data/sections.hpp"
#include "match/store/held_graphs.hpp"
#include "match/store/parameters.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

struct SavedTarget {
  data::NodeId node = 0;
  std::uint32_t cluster = 0;
};

/// Links are between nodes.
struct SavedLinks {
  std::vector<SavedTarget> targets;
  std::uint32_t next_cluster = 0;
  std::vector<data::Link> known;
  std::vector<data::Link> found;
  std::vector<data::Link> rejected;
  bool exact_match = false;
  std::vector<Parameters> parameters{};   ///< What the links were found with.
  std::vector<data::NodeId> unmatched{};  ///< Those that the user says have no match.
};

struct SavedGraphs {
  data::KnowledgeGraph graph;  ///< Its names, literals and prefixes, with no triple.
  HeldGraphs held;
  SavedLinks links;
  MatchOptions options;  ///< Those that decide what is linked. They name no file.
};

SavedGraphs read_graphs(const data::Sections& sections);

/// By node: whether a triple or a table has it.
std::vector<bool> held_nodes(const HeldGraphs& held, std::size_t nodes);

/// A name that nothing has any longer is written empty, and such a literal not at all.
void write_graphs(const data::KnowledgeGraph& graph, const HeldGraphs& held,
                  const SavedLinks& links, const MatchOptions& options,
                  data::SectionWriter& writer);

}  // namespace sameish::matching
