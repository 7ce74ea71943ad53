#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sameish {

/// The graphs, the nodes to match (the targets) and the known links, for `match` and `study`.
/// With neither `classes` nor `targets`, every IRI of a source that is not a class or a predicate
/// is a target.
struct MatchingInputs {
  std::vector<std::filesystem::path> sources;  ///< RDF files or folders; "-" is standard input.
  std::vector<std::filesystem::path> with;     ///< More triples, which bring no target.
  std::vector<std::filesystem::path> links;    ///< RDF or SSSOM. Their nodes are always targets.
  std::vector<std::string> classes;            ///< IRIs or CURIEs, whose instances are targets.
  std::filesystem::path targets;               ///< A file of targets, one a line.
};

}  // namespace sameish
