#include "jobs/cluster_files.hpp"

#include <algorithm>
#include <utility>

#include "io/matrices/npy_writer.hpp"
#include "io/networks/graph_table.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/label_table.hpp"

namespace sameish::jobs {
namespace {

void write_layer_table(io::TableWriter& table, const ClusterResult& result) {
  for (const auto& [name, kind, nodes, edges, weight] : result.layers)
    table.row({name, kind, std::to_string(nodes), std::to_string(edges), io::exact_cell(weight)});
}

void write_levels(io::TableWriter& table, const ClusterResult& result) {
  for (std::size_t i = 0; i < result.nodes.size(); ++i) {
    std::vector<std::string> cells{result.nodes[i]};
    for (const ClusterLevel& level : result.levels)
      cells.push_back(std::to_string(level.clusters[i]));
    table.row(std::vector<std::string_view>(cells.begin(), cells.end()));
  }
}

void write_markers(io::TableWriter& table, const ClusterResult& result) {
  const auto cell = [](double value) { return io::exact_cell(static_cast<float>(value)); };
  for (const auto& [cluster, view, feature, effect, inside, outside] : result.markers)
    table.row({std::to_string(cluster), view, feature, cell(effect), cell(inside), cell(outside)});
}

void write_memberships(io::TableWriter& table, const ClusterResult& result) {
  for (const auto& [node, layer, cluster] : result.memberships)
    table.row({result.nodes[node], result.layers[layer].name, std::to_string(cluster)});
}

void write_cluster_outliers(io::TableWriter& table, const ClusterResult& result) {
  for (const auto& [node, reason] : result.outliers) table.row({result.nodes[node], reason});
}

void write_cluster_changes(io::TableWriter& table, const ClusterResult& result) {
  const auto cell = [](std::size_t cluster) { return cluster == 0 ? "" : std::to_string(cluster); };
  for (const auto& [node, before, after] : result.changes)
    table.row({node,
               before == 0  ? "node added"
               : after == 0 ? "node gone"
                            : "node moved",
               cell(before), cell(after)});
}

/// For each row of graph.tsv, the rows of layers.tsv that have the edge. 0 stands for none.
void write_edge_layers(io::TableWriter& table, const report::ClusterOutcome& outcome) {
  const std::vector<SparseMatrix>& graphs = outcome.layers.graphs;
  const std::vector<std::uint32_t>& rows = outcome.assignment.rows;
  std::uint32_t last = kNone;
  std::vector<std::uint32_t> of_source;
  for (const auto& [source, target, weight] : outcome.assignment.result.graph) {
    const std::uint32_t row = rows[source];
    if (std::exchange(last, source) != source) {
      of_source = indices_below(graphs.size());
      std::erase_if(of_source, [&](std::uint32_t s) { return graphs[s].row(row).empty(); });
    }
    std::string cell;
    for (const std::uint32_t s : of_source) {
      if (std::ranges::binary_search(graphs[s].row(row), rows[target], {}, &SparseEntry::column))
        cell += (cell.empty() ? "" : " ") + std::to_string(s + 1);
    }
    table.row({cell.empty() ? "0" : cell});
  }
}

}  // namespace

std::vector<FileWriter> cluster_files(const std::shared_ptr<const report::ClusterOutcome>& outcome,
                                      bool has_previous) {
  const std::shared_ptr<const ClusterResult> result(outcome, &outcome->assignment.result);
  using To = const io::Destination&;
  const auto write_clusters = [result](To file) {
    Labels from_zero;
    for (const std::size_t cluster : result->clusters)
      from_zero.push_back(static_cast<std::uint32_t>(cluster - 1));
    io::write_clusters(file, result->nodes, from_zero, result->confidence);
  };
  const auto rows = [&](auto* write) {
    return [result, write](io::TableWriter& table) { write(table, *result); };
  };
  std::vector<std::string> levels{"node"};
  for (const ClusterLevel& level : result->levels) levels.push_back("k" + std::to_string(level.k));
  std::vector<FileWriter> files{
      {"clusters.tsv", write_clusters},
      {"embedding.npy",
       [result](To file) { io::write_npy(file, result->embedding, result->nodes.size()); }},
      table_file("layers.tsv", {"layer", "kind", "nodes", "edges", "weight"},
                 rows(write_layer_table)),
      table_file("levels.tsv", std::move(levels), rows(write_levels)),
      table_file("markers.tsv",
                 {"cluster", "view", "feature", "effect", "mean_inside", "mean_outside"},
                 rows(write_markers)),
      {"graph.tsv",
       [result](To file) { io::write_graph_table(file, result->nodes, result->graph); }},
      table_file("memberships.tsv", {"node", "layer", "cluster"}, rows(write_memberships)),
      table_file("outliers.tsv", {"node", "reason"}, rows(write_cluster_outliers))};
  if (result->layers.size() > 1)
    files.push_back(table_file("graph_layers.tsv", {"layers"}, [outcome](io::TableWriter& table) {
      write_edge_layers(table, *outcome);
    }));
  if (has_previous)
    files.push_back(table_file("changes.tsv", {"node", "change", "before", "after"},
                               rows(write_cluster_changes)));
  return files;
}

}  // namespace sameish::jobs
