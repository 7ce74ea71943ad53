#include "jobs/source_reading.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/compression.hpp"
#include "io/rdf/rdf_reader.hpp"
#include "io/tables/record_table.hpp"

namespace sameish::jobs {

namespace fs = std::filesystem;

namespace {

using MaybeTable = std::optional<data::RecordTable>;

InputTriples added_by(std::string name, const data::KnowledgeGraph& graph,
                      FunctionRef<void()> read) {
  InputTriples added{std::move(name), graph.edges.size(), 0, graph.attributes.size(), 0};
  read();
  added.last_edge = graph.edges.size();
  added.last_attribute = graph.attributes.size();
  return added;
}

void add_source(InputTriples triples, MaybeTable table, ReadInputs& read) {
  if (table) {
    table->source = static_cast<std::uint32_t>(read.sources);
    read.tables.push_back(std::move(*table));
    read.has_tables = true;
  }
  read.of_sources.push_back(std::move(triples));
  ++read.sources;
}

/// Beside other triples, the values of tables have to be triples too.
void join_other_triples(ReadInputs& read) {
  for (data::RecordTable& table : read.tables) {
    if (!table.holds_values()) continue;
    InputTriples& own = read.of_sources[table.source];
    own = added_by(own.name, read.graph, [&] { move_values_to_graph(table, read.graph); });
  }
}

/// With the table, if it is one of records.
std::pair<InputTriples, MaybeTable> read_input(Input given, const MatchingInputs& inputs,
                                               ReadInputs& read, io::Reading& reading) {
  const std::string name = io::display_name(io::path_of(given));
  const std::string file = file_of_source(given, inputs);
  const io::OpenInput input(std::move(given), reading);
  const fs::path& path = input.path();
  const bool is_rdf =
      inputs.triples && !input.in_memory()
          ? fs::is_directory(path) || io::rdf_format_named(io::format_extension(path))
          : !io::is_table(input, reading);
  read.has_tables = read.has_tables || !is_rdf;
  if (!is_rdf && !inputs.triples)
    return {{name}, io::read_records(input, file, inputs.id_columns, reading, read.graph.names)};
  join_other_triples(read);
  return {added_by(name, read.graph,
                   [&] {
                     if (is_rdf) io::read_rdf(input, reading, read.graph);
                     if (!is_rdf) io::read_triple_table(input, file, reading, read.graph);
                   }),
          std::nullopt};
}

void require_content(const InputTriples& triples, const MaybeTable& table) {
  if (table ? std::ranges::find(table->is_value, true) == table->is_value.end()
            : triples.first_edge == triples.last_edge &&
                  triples.first_attribute == triples.last_attribute)
    refuse({triples.name}, "this source holds no triple", "Check that it is the right file");
}

}  // namespace

MatchingData with_files(MatchingData data, MatchingInputs& inputs) {
  for (const auto& [given, files] : {std::pair(&data.sources, &inputs.sources),
                                     {&data.with, &inputs.with},
                                     {&data.links, &inputs.links}}) {
    given->insert(given->begin(), files->begin(), files->end());
    files->resize(given->size());
    std::ranges::transform(*given, files->begin(), io::path_of);
  }
  if (data.targets) inputs.targets = io::path_of(*data.targets);
  if (!data.targets && !inputs.targets.empty()) data.targets = inputs.targets;
  return data;
}

ReadInputs read_inputs(MatchingData& data, const MatchingInputs& inputs, Run& run) {
  if (data.sources.empty())
    refuse("there is no source", "Name an RDF file, a folder of them, or a table");
  for (const auto* list : {&data.sources, &data.with, &data.links})
    std::ranges::for_each(*list, io::require_present);

  ReadInputs read;
  for (Input& source : data.sources) {
    require_given_once(inputs.sources[read.sources], inputs);
    auto [triples, table] = read_input(std::move(source), inputs, read, run.reading());
    require_content(triples, table);
    add_source(std::move(triples), std::move(table), read);
  }
  if (read.tables.size() < read.sources || !data.with.empty()) join_other_triples(read);
  for (Input& input : data.with) {
    auto further = read_input(std::move(input), inputs, read, run.reading());
    MaybeTable& table = further.second;
    read.further.push_back(table ? added_by(further.first.name, read.graph,
                                            [&] { move_values_to_graph(*table, read.graph); })
                                 : further.first);
  }
  return read;
}

ReadInputs read_inputs(std::span<const SourceOfRows> sources, const MatchingInputs& inputs) {
  ReadInputs read;
  for (const auto& [file, rows] : sources) {
    InputTriples none{rows->place().file};
    add_source(std::move(none), io::read_records(*rows, file, inputs.id_columns, read.graph.names),
               read);
  }
  return read;
}

ReadInputs restored_inputs(data::KnowledgeGraph graph, const matching::HeldGraphs& held) {
  ReadInputs read;
  data::KnowledgeGraph& whole = read.graph = std::move(graph);
  const auto restored = [&](const matching::HeldTriples& input) {
    return added_by(input.name, whole, [&] {
      whole.edges.insert(whole.edges.end(), input.edges.begin(), input.edges.end());
      whole.attributes.insert(whole.attributes.end(), input.attributes.begin(),
                              input.attributes.end());
    });
  };
  for (const matching::HeldTriples& input : held.sources)
    add_source(restored(input), input.table, read);
  std::ranges::for_each(read.tables, io::find_values);
  join_other_triples(read);
  for (const matching::HeldTriples& input : held.further) read.further.push_back(restored(input));
  return read;
}

matching::HeldGraphs held_inputs(const ReadInputs& read) {
  const auto copy_of = [&](const InputTriples& input) {
    const auto edges = input.edges(read.graph);
    const auto facts = input.attributes(read.graph);
    return matching::HeldTriples{
        input.name, {edges.begin(), edges.end()}, {facts.begin(), facts.end()}};
  };
  matching::HeldGraphs held;
  std::ranges::transform(read.of_sources, std::back_inserter(held.sources), copy_of);
  std::ranges::transform(read.further, std::back_inserter(held.further), copy_of);
  for (const data::RecordTable& table : read.tables) held.sources[table.source].attributes = {};
  return held;
}

void move_tables_to_graph(matching::Inputs& inputs) {
  for (data::RecordTable& table : inputs.tables) move_values_to_graph(table, inputs.graph);
}

void require_given_once(const fs::path& path, const MatchingInputs& inputs) {
  if (std::ranges::count(inputs.sources, path) > 1)
    refuse({io::display_name(path)}, "this source is given twice",
           "Name it once, to find the duplicates inside it");
}

std::string file_of_source(const Input& input, const MatchingInputs& inputs) {
  if (const auto* table = std::get_if<Table>(&input)) return table->name + ".tsv";
  const fs::path path = io::without_final_slash(io::path_of(input));
  const auto name_of = [](const fs::path& source) {
    return io::without_final_slash(source).filename();
  };
  const bool name_is_taken = std::ranges::count(inputs.sources, path.filename(), name_of) > 1;
  return (name_is_taken ? path : path.filename()).string();
}

}  // namespace sameish::jobs
