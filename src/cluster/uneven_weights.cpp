#include "cluster/uneven_weights.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/graph_parts.hpp"
#include "cluster/proposers/leiden.hpp"
#include "core/statistics.hpp"

namespace sameish::clustering {
namespace {

/// Whether the edges are worth under half as many of equal weight, by Kish's effective sample size,
/// and too few for chance in the weights to even out.
bool has_uneven_weights(const SparseMatrix& graph) {
  // As many as a view's graph has. A kernel over all pairs has more, and its falling off is meant.
  constexpr double kEnoughNeighbours = 15;
  const auto [sum, squares, nodes] = weight_moments(graph);
  return sum * sum / squares <
         std::min(static_cast<double>(graph.entries.size()) / 2, kEnoughNeighbours * nodes);
}

/// It is empty if no communities save anything.
Candidate best_communities(const SparseMatrix& graph, const OnProgress& progress) {
  Candidate best;
  const Judge judge(graph);
  for (Candidate& one : propose_communities(judge, small_groups(judge, progress), 0, progress)) {
    if (saving_if_independent(one.description) > saving_if_independent(best.description))
      best = std::move(one);
  }
  return best;
}

/// Whether edges are surely heavier inside the communities than between them.
bool weights_follow(const SparseMatrix& graph, const Labels& labels) {
  // The three-sigma rule.
  constexpr double kDeviations = 3;
  std::vector<double> logarithms;
  double inside = 0;
  double sum_inside = 0;
  for (std::size_t i = 0; i < graph.rows(); ++i) {
    for (const auto& [j, weight] : graph.row(i)) {
      if (j < i) continue;
      logarithms.push_back(std::log(weight));
      if (labels[i] != labels[j]) continue;
      ++inside;
      sum_inside += logarithms.back();
    }
  }
  const Spread all = spread_of(logarithms);
  const double share = inside / static_cast<double>(logarithms.size());
  // With no edge between communities, there is nothing that weights could blur.
  return share == 1 || sum_inside - inside * all.mean >
                           kDeviations * all.deviation * std::sqrt(inside * (1 - share));
}

bool weights_hide_communities(const SparseMatrix& graph, const OnProgress& progress) {
  if (!has_uneven_weights(graph)) return false;
  const Candidate bare = best_communities(with_weights_raised(graph, 0), progress);
  if (bare.k == 0) return false;
  const Description weighted = best_communities(graph, progress).description;
  return saving_if_independent(bare.description) > saving_if_independent(weighted) &&
         (saving(weighted) <= 0 || !weights_follow(graph, bare.labels));
}

}  // namespace

std::vector<double> fit_weight_powers(const Layers& layers, const PooledLayers& pooled,
                                      const OnProgress& progress) {
  // It leaves nearly even weights, and keeps their order.
  constexpr double kRoot = 0.25;
  const std::span<const SparseMatrix> graphs = pooled.graphs(layers);
  std::vector<double> powers(graphs.size());
  for (std::size_t s = 0; s < layers.graphs.size(); ++s) {
    const bool is_given =
        s + layers.views.size() < layers.graphs.size() && !layers.facts[s].of_neighbours;
    if (double& power = powers[pooled.place[s]]; power == 0)
      power = is_given && weights_hide_communities(graphs[pooled.place[s]], progress) ? kRoot : 1;
  }
  return select(powers, pooled.place);
}

SparseMatrix with_weights_raised(SparseMatrix graph, double power) {
  for (SparseEntry& edge : graph.entries)
    edge.value = std::pow(edge.value, static_cast<float>(power));
  return graph;
}

void raise_weights(const Layers& layers, std::span<const double> powers, PooledLayers& pooled) {
  std::vector<bool> raised(powers.size());
  for (std::size_t s = 0; s < powers.size(); ++s) {
    const std::uint32_t place = pooled.place[s];
    if (powers[s] == 1 || raised[place]) continue;
    if (pooled.own.empty()) pooled.own = layers.graphs;
    pooled.own[place] = with_weights_raised(std::move(pooled.own[place]), powers[s]);
    raised[place] = true;
  }
}

}  // namespace sameish::clustering
