// Reads the sources of `match` and `study`, and their further triples, into one numbering of nodes.
#pragma once

#include <memory>

#include "io/tables/row_source.hpp"
#include "jobs/run.hpp"
#include "match/entities/entities.hpp"
#include "match/store/held_graphs.hpp"
#include "sameish/matching_inputs.hpp"

namespace sameish::jobs {

/// The triples that one input added to the graph.
struct InputTriples {
  std::string name;
  std::size_t first_edge = 0;
  std::size_t last_edge = 0;
  std::size_t first_attribute = 0;
  std::size_t last_attribute = 0;

  std::span<const data::Triple> edges(const data::KnowledgeGraph& graph) const {
    return std::span(graph.edges).subspan(first_edge, last_edge - first_edge);
  }
  std::span<const data::Triple> attributes(const data::KnowledgeGraph& graph) const {
    return std::span(graph.attributes).subspan(first_attribute, last_attribute - first_attribute);
  }
};

/// In `node_sources`, until the task is posed.
inline constexpr std::uint32_t kSeveralSources = kNone - 1;

/// Tables keep their values, unless some input is no table of records.
struct ReadInputs : matching::Inputs {
  std::vector<InputTriples> of_sources;
  std::vector<InputTriples> further;
};

/// `data` behind the files that `inputs` names. Afterwards `inputs` names both, for the summary.
MatchingData with_files(MatchingData data, MatchingInputs& inputs);

/// Takes the sources and the further triples out of what `with_files` gives.
ReadInputs read_inputs(MatchingData& data, const MatchingInputs& inputs, Run& run);

struct SourceOfRows {
  std::string file;  ///< As `file_of_source` gives it.
  std::unique_ptr<io::RowSource> rows;
};

/// Some rows of the tables that `inputs` names.
ReadInputs read_inputs(std::span<const SourceOfRows> sources, const MatchingInputs& inputs);

/// Those of a saved model, whose names and literals are in `graph`.
ReadInputs restored_inputs(data::KnowledgeGraph graph, const matching::HeldGraphs& held);
/// The triples that a model keeps of them. The tables, which keep their cells, are not copied.
matching::HeldGraphs held_inputs(const ReadInputs& read);

/// For what reads only triples.
void move_tables_to_graph(matching::Inputs& inputs);

void require_given_once(const std::filesystem::path& path, const MatchingInputs& inputs);

/// What the ids of a table are local to.
std::string file_of_source(const Input& input, const MatchingInputs& inputs);

}  // namespace sameish::jobs
