// Edge lists, and CoMuNe's, which put the layer first and keep names in two files beside them.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include <array>
#include <set>
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "io/files/compression.hpp"
#include "io/layer_formats.hpp"
#include "io/networks/edge_columns.hpp"
#include "io/networks/network_builder.hpp"
#include "io/tables/cell_number.hpp"

namespace sameish::io {

namespace fs = std::filesystem;

namespace {

/// Edges whose ends are looked up together, beside the reading of the next batch. In a large table
/// of names, each lookup alone would wait for memory.
struct Batch {
  std::string text;  ///< The ends, one after the other.
  std::vector<std::size_t> stops{0};
  std::vector<std::uint32_t> layers;
  std::vector<float> weights;
  data::NameTable names;
  std::vector<std::uint32_t> ends;  ///< By number in `names`.

  void number_ends() {
    for (std::size_t i = 1; i < stops.size(); ++i) {
      ends.push_back(
          names.intern(std::string_view(text).substr(stops[i - 1], stops[i] - stops[i - 1])));
    }
  }
};

/// The value of `key` in a dictionary as Python prints it; empty if it has none.
std::string_view dictionary_value(std::string_view dictionary, std::string_view key) {
  const std::size_t at = dictionary.find(key);
  if (at == dictionary.npos) return {};
  std::string_view value = trimmed(dictionary.substr(at + key.size()));
  // NumPy's numbers print as np.float64(0.5).
  if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);
  if (value.starts_with('\'') || value.starts_with('"'))
    return value.substr(1, value.find(value[0], 1) - 1);
  return value.substr(0, value.find_first_of(",)}"));
}

void take_row(const TableReader& table, const EdgeColumns& columns, NetworkBuilder& builder,
              Batch& batch) {
  const std::string_view source = table.cell(columns.source.value_or(0));
  const std::string_view target = table.cell(columns.target.value_or(1));
  const std::string_view dictionary = columns.dictionary ? table.cell(*columns.dictionary) : "";
  const std::string_view layer =
      columns.layer ? table.cell(*columns.layer) : dictionary_value(dictionary, "'layer':");
  const std::string_view weight =
      columns.weight ? table.cell(*columns.weight) : dictionary_value(dictionary, "'weight':");
  if (table.cells().size() > columns.width) {
    refuse(table.place(),
           fmt::format("this row has {} cells, where those above have {}", table.cells().size(),
                       columns.width),
           "Put quotes round a name that holds the separator");
  }
  if (source.empty() || target.empty()) {
    refuse(table.place(), "this edge lacks an end", "Give it a source and a target, or remove it");
  }
  if (columns.layer && layer.empty()) {
    refuse(table.place(), "this edge has no layer", "Name its layer, or remove it");
  }
  std::string buffer;
  for (const std::string_view end : {source, target}) {
    batch.text.append(columns.mixes_whole_numbers ? without_zero_fraction(end)
                                                  : node_in_cell(end, buffer));
    batch.stops.push_back(batch.text.size());
  }
  batch.layers.push_back(builder.layer(layer));
  batch.weights.push_back(
      columns.weight || !weight.empty() ? builder.weight(weight, table.separator()) : 1);
}

void read_edges(TableReader& table, const EdgeColumns& columns, NetworkBuilder& builder) {
  constexpr std::size_t kBatchRows = 8192;
  parallel_pipeline([&]() -> PipelineItem {
    const auto batch = std::make_shared<Batch>();
    while (batch->layers.size() < kBatchRows && table.next())
      take_row(table, columns, builder, *batch);
    if (batch->layers.empty()) return {};
    return {[batch] { batch->number_ends(); },
            [batch, &builder] {
              const std::vector<std::uint32_t> node = builder.nodes().intern_all(batch->names);
              for (std::size_t i = 0; i < batch->layers.size(); ++i) {
                builder.add(batch->layers[i], {node[batch->ends[2 * i]],
                                               node[batch->ends[2 * i + 1]], batch->weights[i]});
              }
            }};
  });
}

/// Calls `take(id, label)` for each row of one of CoMuNe's name files.
void read_name_file(const fs::path& path, Reading& reading,
                    FunctionRef<void(std::string_view, std::string_view)> take) {
  if (!fs::exists(path)) return;
  TableReader table(path, reading);
  if (table.opening_rows().empty())
    reading.warn(
        fmt::format("{}: this file has no names, so numbers stand for them", path.string()));
  bool label_is_last = true;
  while (table.next()) {
    if (table.find({"nodeid", "layerid"}) == 0U) {
      label_is_last = table.cells().size() == 2;
    } else if (label_is_last && table.cells().size() > 2) {
      take(table.cell(0), fmt::to_string(fmt::join(table.cells().subspan(1), " ")));
    } else {
      take(table.cell(0), table.cell(1));
    }
  }
}

/// Whether four numbers are likelier a layer, two ends and a weight than two ends, a weight and a
/// time: the last is constant, or else the first has few values and the second repeats under one.
bool looks_like_comune(std::span<const TableReader::Row> rows) {
  constexpr float kEarliestYear = 1000;
  std::array<std::set<std::string_view>, 4> values;
  std::set<std::pair<std::string_view, std::string_view>> starts;
  for (const TableReader::Row& row : rows) {
    if (row.size() != 4 || cell_number(row[3]).value_or(0) >= kEarliestYear) return false;
    for (std::size_t column = 0; column < 4; ++column) values[column].insert(row[column]);
    starts.emplace(row[0], row[1]);
  }
  return values[3].size() == 1 ||
         (2 * values[0].size() < values[2].size() && starts.size() < rows.size());
}

/// Other collections call their files .edges too, and put the ends first.
bool puts_layer_first(const TableReader& table, const OpenInput& input,
                      std::span<const fs::path> name_files, const LayoutOptions& layout,
                      Reading& reading) {
  if (!name_files.empty() && fs::exists(name_files[1])) return true;
  const std::vector<TableReader::Row>& rows = table.opening_rows();
  if (rows.empty() || rows.back().size() != 4) return false;
  if (ascii_lower(reading.format) == "edges") return true;
  if (name_files.empty()) return false;
  if (fs::exists(name_files[0]) || ascii_lower(input.layer_name()).ends_with("_multiplex"))
    return true;
  if (!layout.columns.empty() || !looks_like_comune(rows)) return false;
  reading.warn(
      fmt::format("{}: its columns are read as CoMuNe's. If they are not, give another order than "
                  "`columns` layer,source,target,weight",
                  input.name()));
  return true;
}

/// A header of unknown words passes for an edge between two nodes that have no other.
void warn_of_lone_first_edge(const data::Network& network, Reading& reading) {
  std::size_t touching = 0;
  std::size_t edges = 0;
  for (const data::EdgeLayer& layer : network.layers) {
    edges += layer.edges.size();
    for (const data::WeightedEdge& edge : layer.edges)
      touching += edge.from < 2 || edge.to < 2 ? 1 : 0;
  }
  if (touching != 1 || edges < 2 || network.nodes.size() < 2) return;
  reading.warn(
      fmt::format("{}: '{}' and '{}' of the first row have no other edge. If that row is a "
                  "header, give `header` yes",
                  network.file, network.nodes[0], network.nodes[1]));
}

}  // namespace

std::vector<fs::path> name_files_of(const fs::path& edges) {
  if (format_extension(edges) != "edges") return {};
  std::string stem = layer_name_of(edges);
  const std::size_t last_word = stem.rfind('_');
  if (last_word != stem.npos && ascii_lower(stem.substr(last_word)) == "_multiplex")
    stem.resize(last_word);
  return {edges.parent_path() / (stem + "_nodes.txt"),
          edges.parent_path() / (stem + "_layers.txt")};
}

data::Network read_edge_list(TableReader& table, const OpenInput& input,
                             const LayoutOptions& layout, Reading& reading) {
  const std::vector<fs::path> name_files =
      input.in_memory() ? std::vector<fs::path>() : name_files_of(input.path());
  const bool is_comune = puts_layer_first(table, input, name_files, layout, reading);
  const EdgeColumns columns = find_edge_columns(table, layout, is_comune, reading);
  const auto place = [&] { return table.place(); };
  NetworkBuilder builder(input, is_comune ? "CoMuNe edge list" : "edge list", reading, place);
  if (is_comune && !name_files.empty()) {
    read_name_file(name_files[0], reading, [&](std::string_view id, std::string_view label) {
      builder.label_node(builder.node(id), label);
    });
    read_name_file(name_files[1], reading, [&](std::string_view id, std::string_view label) {
      builder.label_layer(builder.layer(id), label);
    });
  }
  if (columns.has_header) table.next();
  read_edges(table, columns, builder);
  data::Network network = std::move(builder).finish();
  if (columns.header_in_doubt) warn_of_lone_first_edge(network, reading);
  return network;
}

}  // namespace sameish::io
