// Adds the files that `apply` is given to the saved graphs.
#pragma once

#include "core/digest.hpp"
#include "jobs/run.hpp"
#include "match/store/saved_graphs.hpp"

namespace sameish::jobs {

struct NewTriples {
  /// By node: whether it is the subject of a triple that its source did not have.
  std::vector<bool> is_described;
  std::vector<bool> is_given;  ///< By node: whether it is the subject of any triple that was given.
  /// By node: whether it has lost a triple, or a member of its cluster. Its links are sought anew.
  std::vector<bool> is_revised;
  Digest digest;                                   ///< Of the triples as they were read.
  std::vector<std::array<std::string, 2>> joined;  ///< Each input, and the source that it joins.

  void make_room_for(std::size_t nodes) {
    for (auto* marks : {&is_described, &is_given, &is_revised}) marks->resize(nodes);
  }
};

/// Blank nodes go by their order, since their labels mean nothing outside the file.
void add_triples(const data::KnowledgeGraph& read, Digest& digest);

/// Each joins the source that `asked` names, or else the one whose columns it has, or whose
/// predicates and namespaces. If they `replace`, the saved triples go that have the subject and the
/// predicate of a given one.
NewTriples add_new_triples(std::vector<Input> inputs, const std::string& asked, bool replace,
                           matching::SavedGraphs& saved, Run& run);

}  // namespace sameish::jobs
