#include "graph/layer_sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace sameish {

NameTable row_numbers(std::size_t count) {
  NameTable names;
  for (std::size_t row = 1; row <= count; ++row) names.intern(std::to_string(row));
  return names;
}

SparseMatrix undirected_graph(std::vector<WeightedEdge> edges,
                              std::span<const std::uint32_t> number, std::size_t rows) {
  float largest = 0;
  for (const WeightedEdge& edge : edges) largest = std::max(largest, edge.weight);
  const int shift = edges.empty() || (largest > 1e-9F && largest < 1e9F) ? 0 : -std::ilogb(largest);
  parallel_ranges(edges.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    for (WeightedEdge& edge : std::span(edges).subspan(begin, end - begin)) {
      edge = {number[edge.from], number[edge.to],
              shift == 0 ? edge.weight : std::scalbn(edge.weight, shift)};
    }
  });

  // Edges are first dealt to bands of rows that fit the cache. Scattering them over a million rows
  // at once would miss it for every edge.
  constexpr std::size_t kBandRows = 4096;
  const auto bands = group_by_row<WeightedEdge>(ceil_div(rows, kBandRows), [&](auto add) {
    for (const auto& [from, to, weight] : edges) {
      add(from / kBandRows, {from, to, weight});
      add(to / kBandRows, {to, from, weight});
    }
  });
  edges = std::vector<WeightedEdge>();
  SparseMatrix graph;
  graph.offsets.resize(rows + 1);
  graph.entries = large_vector<SparseEntry>(bands.entries.size());
  parallel_ranges(rows, kBandRows, [&](std::size_t begin, std::size_t end) {
    const std::size_t band = begin / kBandRows;
    const SparseMatrix part = group_by_row<SparseEntry>(end - begin, [&](auto add) {
      for (const auto& [from, to, weight] : bands.row(band)) add(from - begin, {to, weight});
    });
    std::ranges::copy(part.entries, graph.entries.data() + bands.offsets[band]);
    for (std::size_t i = 1; i <= part.rows(); ++i) {
      graph.offsets[begin + i] = bands.offsets[band] + part.offsets[i];
    }
  });
  combine_repeats(graph);
  return graph;
}

}  // namespace sameish
