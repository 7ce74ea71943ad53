#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "sameish/rules.hpp"
#include "sameish/run.hpp"

namespace sameish {

struct InferOptions {
  std::vector<std::filesystem::path> sources;  ///< RDF files or folders; "-" is standard input.
  Rules rules;
  std::filesystem::path
      output;  ///< N-Triples, compressed if its name says so; "-" is standard output.
};

struct InferResult {
  std::size_t triples_read = 0;  ///< Distinct ones.
  std::size_t triples_written = 0;
  std::size_t merged_nodes = 0;
  std::string summary_json;
};

/// Writes the sources' triples and all that follows from them. Merged nodes go under one name, and
/// each of the others keeps a sameAs or equivalentClass triple to it.
InferResult infer(const InferOptions& options, const RunOptions& run_options = {});

}  // namespace sameish
