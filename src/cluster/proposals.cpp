#include "cluster/proposals.hpp"

#include <algorithm>
#include <utility>

#include "cluster/graph_parts.hpp"
#include "cluster/null_clouds.hpp"
#include "cluster/proposers/camps.hpp"
#include "cluster/proposers/density.hpp"
#include "cluster/proposers/leiden.hpp"
#include "cluster/proposers/spectral.hpp"
#include "core/linear_algebra.hpp"
#include "embed/spectral.hpp"
#include "group/kmeans.hpp"
#include "kernels/sparse_product.hpp"

namespace sameish::clustering {
namespace {

Partition in_spectrum(const embed::Eigenpairs& pairs, const Labels& labels) {
  Matrix embedding = embed::tapered_vectors(pairs, group::cluster_count(labels));
  normalise_rows(embedding);
  return partition_labelled(std::move(embedding), labels);
}

/// The nodes of some clusters that lie together: each next one is the most tied to those before.
std::vector<std::uint32_t> patch_of_clusters(const group::CommunityGraph& graph,
                                             const Labels& labels) {
  // These bound the time.
  constexpr std::size_t kClusters = 24;
  constexpr std::size_t kMostNodes = 10000;
  const SparseMatrix between = group::contracted(graph, labels).edges;
  const SparseRows<std::uint32_t> members = members_by_label(labels);
  std::vector<float> ties(between.rows());
  std::vector<std::uint32_t> nodes;
  for (std::size_t taken = 0; taken < std::min(kClusters, ties.size()); ++taken) {
    const auto next = static_cast<std::size_t>(std::ranges::max_element(ties) - ties.begin());
    std::ranges::copy(members.row(next), std::back_inserter(nodes));
    ties[next] = -INFINITY;
    for (const auto& [other, weight] : between.row(next)) ties[other] += weight;
    if (nodes.size() > kMostNodes && taken > 0) break;
  }
  std::ranges::sort(nodes);
  return nodes;
}

/// Where the spectrum cannot hold all clusters, a patch of them stands for the rest.
Separation separation_in_patch(const Hearing& hearing, const Labels& labels) {
  const std::vector<std::uint32_t> nodes = patch_of_clusters(hearing.judge.graph(), labels);
  const SparseMatrix part = subgraph(hearing.fusion.graph, nodes);
  if (part.entries.empty()) return {};
  const SparseMatrix graph = embed::fuse_layers({&part, 1}, std::vector{1.0}, kRegularisation);
  const Labels own = renumbered(select(labels, nodes));
  const std::size_t count = embed::tapered_count(group::cluster_count(own));
  const embed::Eigenpairs pairs = embed::graph_spectrum(
      hearing.backend, graph, {.count = count, .tolerance = 0.1, .most_products = 80},
      hearing.random);
  return separation_of({graph, {}}, in_spectrum(pairs, own));
}

/// It is spared on a large network whose communities are plainly more than it can show.
bool spectrum_can_help(const Hearing& hearing, std::span<const Candidate> communities,
                       std::size_t k) {
  constexpr std::size_t kQuickEnds = 200'000;
  const std::size_t most = most_spectral_clusters(hearing.fusion.graph.rows());
  if (k > 0) return k <= most;
  if (!hearing.layers.views.empty() || hearing.fusion.graph.entries.size() < kQuickEnds ||
      communities.empty())
    return true;
  const Candidate& best = *std::ranges::max_element(
      communities, {}, [](const Candidate& one) { return saving(one.description); });
  // Small components and stray nodes do not count: it is the number of like clusters that would
  // take as long to list.
  const double effective =
      std::exp(best.description.labels / static_cast<double>(best.labels.size()));
  return saving(best.description) <= 0 || effective <= static_cast<double>(most);
}

/// On a large graph, eigenvectors take most of the time. So they are not sought far past the
/// communities that save most.
std::size_t clusters_worth_seeking(std::span<const Candidate> communities) {
  constexpr std::size_t kQuickNodes = 20'000;
  const auto best = std::ranges::max_element(
      communities, {}, [](const Candidate& one) { return saving(one.description); });
  if (best == communities.end() || best->labels.size() <= kQuickNodes ||
      saving(best->description) <= 0)
    return SIZE_MAX;
  return std::max(kFirstPairs - 1, embed::tapered_count(best->k));
}

/// Exact for `k`, or else what `open(progress)` gives.
embed::Eigenpairs spectrum_for(const Hearing& hearing, std::size_t k, const auto& open) {
  const OnProgress progress = hearing.monitor.progress("embed");
  return hearing.monitor.timed("embed", [&] {
    return k == 0 ? open(progress)
                  : embed::tapered_spectrum(hearing.backend, hearing.fusion.graph, k,
                                            hearing.random, progress);
  });
}

/// The spectrum, with the rungs of communities as the only candidates.
Proposals spectrum_and_rungs(const Hearing& hearing, std::size_t k) {
  const Judge& judge = hearing.judge;
  const SparseMatrix& graph = hearing.fusion.graph;
  Monitor& monitor = hearing.monitor;
  Proposals found;
  Candidate groups = monitor.timed(
      "communities", [&] { return small_groups(judge, monitor.progress("communities")); });
  // Small communities would show in the groups, and large ones show in the spectrum. Where that
  // holds them all, the rungs would take most of the time and find only noise.
  if (judge.has_plain_networks() && are_only_pairs(judge, groups) && embed::noise_edge_of(graph) &&
      k <= most_spectral_clusters(graph.rows())) {
    found.pairs = spectrum_for(hearing, k, [&](const OnProgress& progress) {
      return spectrum_down_to_noise(hearing.backend, graph, hearing.random, progress);
    });
    if (clusters_above_noise(graph, found.pairs) >= std::max<std::size_t>(2, k)) return found;
    if (k == 0) found.pairs = {};
  }
  found.candidates = monitor.timed("communities", [&] {
    return propose_communities(judge, std::move(groups), k, monitor.progress("communities"));
  });
  if (found.pairs.values.empty() && spectrum_can_help(hearing, found.candidates, k)) {
    found.pairs = spectrum_for(hearing, k, [&](const OnProgress& progress) {
      return wide_spectrum(hearing.backend, graph, hearing.random,
                           clusters_worth_seeking(found.candidates), progress);
    });
  }
  return found;
}

/// Adds communities of the given K, or else of that at the spectrum's widest gap. A ladder can step
/// over either.
void add_communities_like(const Judge& judge, std::span<const Candidate> spectral, std::size_t k,
                          std::vector<Candidate>& rungs, const OnProgress& progress) {
  const Candidate* widest = choose_candidate(spectral);
  const auto given = std::ranges::find(spectral, k, &Candidate::k);
  const Candidate* start = given == spectral.end() ? widest : &*given;
  if (start == nullptr) return;
  if (auto settled = propose_settled(judge, *start, rungs)) {
    rungs.push_back(std::move(*settled));
  } else if (k == 0) {
    std::vector<Candidate> reached = reach_k(judge, rungs, start->k, progress);
    const auto best =
        std::ranges::max_element(reached, {}, [](auto& one) { return saving(one.description); });
    if (best != reached.end() && best->merging != Merging::none) rungs.push_back(std::move(*best));
  }
}

}  // namespace

void measure_separation(const Hearing& hearing, const embed::Eigenpairs& pairs,
                        Candidate& candidate) {
  const Separation before = candidate.separation;
  const SparseMatrix& graph = hearing.fusion.graph;
  if (candidate.k <= clusters_in_reach(pairs)) {
    candidate.separation = separation_of({graph, {}}, in_spectrum(pairs, candidate.labels));
  } else if (hearing.layers.views.empty()) {
    const Labels all = completed(candidate.labels);
    candidate.separation.value = least_separation(all, tie_margins(graph, all));
  } else {
    candidate.separation = separation_in_patch(hearing, completed(candidate.labels));
  }
  candidate.separation.by_description = before.by_description;
  candidate.separation.by_density = before.by_density;
}

bool add_mended(const Hearing& hearing, const Candidate& start,
                std::vector<Candidate>& candidates) {
  auto mended = hearing.monitor.timed("communities", [&] {
    return propose_mended(hearing.judge, start, candidates,
                          hearing.monitor.progress("communities"));
  });
  if (!mended) return false;
  candidates.push_back(std::move(*mended));
  hearing.judge.hear(candidates);
  return true;
}

Proposals gather_proposals(const Hearing& hearing, std::size_t k) {
  const Layers& layers = hearing.layers;
  const Fusion& fusion = hearing.fusion;
  Monitor& monitor = hearing.monitor;
  Proposals found = spectrum_and_rungs(hearing, k);
  std::vector<Candidate> others = std::exchange(found.candidates, {});
  monitor.timed("choose k", [&] {
    const OnProgress progress = monitor.progress("choose k");
    if (!found.pairs.values.empty()) {
      const Evidence evidence{fusion.graph, layers.views.empty() ? fusion.graph : fusion.networks};
      found.candidates = propose_spectral(evidence, found.pairs, k, hearing.random, progress);
    }
    add_communities_like(hearing.judge, found.candidates, k, others, progress);
    if (!layers.repulsion.entries.empty())
      std::ranges::move(propose_camps(hearing.backend, hearing.judge, k, hearing.random),
                        std::back_inserter(others));
    if (!layers.views.empty()) {
      // k-means would sooner halve a large cluster than keep a rare one.
      for (const Candidate& one : found.candidates) {
        if (one.separation.value > kHalved) continue;
        if (auto rare = keep_rare_clusters(hearing.judge, others, one.k))
          others.push_back(std::move(*rare));
      }
      if (auto dense = propose_density(hearing.backend, layers, fusion, hearing.random))
        others.push_back(std::move(*dense));
      // A spectrum that ended short of its limit has shown that there is nothing finer.
      const std::size_t reach = clusters_in_reach(found.pairs);
      const bool may_be_finer = reach >= most_spectral_clusters(fusion.graph.rows()) || reach == 0;
      for (Candidate& one : others) {
        progress(0, 0);
        if (one.k <= reach || may_be_finer || one.separation.by_density)
          measure_separation(hearing, found.pairs, one);
      }
    }
    std::ranges::move(others, std::back_inserter(found.candidates));
    const auto view_weights = std::span(fusion.weights).last(layers.views.size());
    discount_flat_cuts(layers.views, view_weights, found.candidates);
    discount_chance(hearing.backend, layers.views, view_weights, layers.view_options,
                    found.candidates, hearing.random, progress);
    hearing.judge.hear(found.candidates);
  });
  // A given K may be reached from it. An open one is mended once it is chosen.
  if (const Candidate* best = choose_candidate(found.candidates); best != nullptr && k > 0)
    add_mended(hearing, *best, found.candidates);
  return found;
}

Partition embedded(const Hearing& hearing, const embed::Eigenpairs& pairs, const Labels& labels) {
  // A cache line of floats. Random points in so many dimensions lie well apart.
  constexpr std::size_t kWidth = 16;
  const SparseMatrix& graph = hearing.fusion.graph;
  const std::size_t k = group::cluster_count(labels);
  if (k <= clusters_in_reach(pairs)) return in_spectrum(pairs, labels);
  const Labels all = completed(labels);
  Random random = hearing.random;
  Matrix centres(k, kWidth);
  for (float& value : centres.values()) value = static_cast<float>(random.normal());
  Matrix points = kernels::SparseProduct(hearing.backend, graph).times(centres.select_rows(all));
  normalise_rows(points);
  centres = group::cluster_means(points, all, k);
  return {std::move(points), std::move(centres), labels, tie_margins(graph, all)};
}

}  // namespace sameish::clustering
