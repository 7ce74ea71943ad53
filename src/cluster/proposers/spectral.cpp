#include "cluster/proposers/spectral.hpp"

#include <algorithm>

#include "cluster/judge.hpp"
#include "embed/spectral.hpp"
#include "score/partition_fit.hpp"

namespace sameish::clustering {
namespace {

/// The edge of the noise is that of an endless graph, and a real one's lies a little further out.
constexpr double kAboveNoise = 1.1;

}  // namespace

std::size_t most_spectral_clusters(std::size_t nodes) { return nodes > 200'000 ? 52 : 132; }

std::size_t clusters_in_reach(const embed::Eigenpairs& pairs) {
  const std::size_t size = pairs.values.size();
  if (size == 0) return 0;
  // The last pairs of a block are too rough to show a gap.
  return size == pairs.vectors.rows() ? size - 1 : size - std::max<std::size_t>(5, size / 6);
}

embed::Eigenpairs first_spectrum(kernels::Backend backend, const SparseMatrix& graph,
                                 Random random) {
  return embed::graph_spectrum(
      backend, graph, {.count = kFirstPairs, .tolerance = 0.1, .most_products = 40}, random);
}

embed::Eigenpairs wide_spectrum(kernels::Backend backend, const SparseMatrix& graph, Random random,
                                std::size_t enough, const OnProgress& progress) {
  const std::size_t limit = std::clamp<std::size_t>(std::min(enough, graph.rows() / 3), 2,
                                                    most_spectral_clusters(graph.rows()));
  std::size_t most = 0;
  embed::Eigenpairs pairs;
  for (const std::size_t wider : {std::size_t{11}, std::size_t{25}, limit}) {
    if (most == limit ||
        (most > 0 && pairs.values[most] < kAboveNoise * embed::random_spectrum_edge(graph)))
      break;
    most = std::min(wider, limit);
    pairs = embed::graph_spectrum(backend, graph,
                                  {.count = most + 1, .tolerance = 0.1, .most_products = 80},
                                  random, progress);
  }
  return pairs;
}

embed::Eigenpairs spectrum_down_to_noise(kernels::Backend backend, const SparseMatrix& graph,
                                         Random random, const OnProgress& progress) {
  // A Chebyshev filter of this degree lifts a pair that is a tenth above the noise 20,000 times.
  constexpr std::size_t kMostProducts = 24;
  // One block of the solver, and then two. This bounds the time lost where clusters are many.
  for (const std::size_t count : {kFirstPairs, std::size_t{27}}) {
    embed::Eigenpairs pairs =
        embed::spectrum_from(backend, graph, embed::random_block(graph.rows(), count, random),
                             {.count = 2,
                              .most_products = kMostProducts,
                              .noise_edge = embed::noise_edge_of(graph),
                              .optional_count = count},
                             progress);
    if (clusters_above_noise(graph, pairs) > 0) return pairs;
  }
  return {};
}

std::size_t clusters_above_noise(const SparseMatrix& graph, const embed::Eigenpairs& pairs) {
  const double least = kAboveNoise * embed::random_spectrum_edge(graph);
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(pairs.values, [&](double value) { return value >= least; }));
  return count <= clusters_in_reach(pairs) ? count : 0;
}

embed::Eigenpairs leading_pairs(const embed::Eigenpairs& pairs, std::size_t count) {
  const std::size_t rows = pairs.vectors.rows();
  const std::size_t width = embed::block_width(count);
  if (width >= pairs.values.size() || (pairs.values.size() == rows && 4 * width > rows))
    return pairs;
  return {{pairs.values.begin(), pairs.values.begin() + static_cast<std::ptrdiff_t>(width)},
          pairs.vectors.resized(rows, width),
          pairs.converged};
}

std::vector<Candidate> propose_spectral(const Evidence& evidence, const embed::Eigenpairs& pairs,
                                        std::size_t wanted, Random random,
                                        const OnProgress& progress) {
  // Both bound the time: each candidate costs a k-means.
  constexpr std::size_t kMostCandidates = 8;
  constexpr double kLeastGap = 0.1;
  const SparseMatrix& graph = evidence.graph;
  const std::size_t size = pairs.values.size();
  const std::size_t sure = clusters_in_reach(pairs);
  // Gaps widen down the spectrum of a cloud of few dimensions, and the root evens that out.
  const auto gap_after = [&](std::size_t k) {
    constexpr double kSolverError = 1e-3;
    return (pairs.values[k - 1] - pairs.values[k]) /
           std::sqrt(pairs.values[0] - pairs.values[k] + kSolverError);
  };
  std::vector<std::size_t> counts;
  for (std::size_t k = 2; k <= std::min(sure, std::max<std::size_t>(2, graph.rows() / 3)); ++k)
    counts.push_back(k);
  std::ranges::stable_sort(counts, std::greater(), gap_after);
  counts.resize(std::min(counts.size(), kMostCandidates));

  const double least = counts.empty() ? 0 : kLeastGap * gap_after(counts.front());
  const std::size_t second = counts.size() > 1 ? counts[1] : 0;  // The best is scored against it.
  std::erase_if(
      counts, [&](std::size_t k) { return k == wanted || (gap_after(k) < least && k != second); });
  if (wanted > 1 && wanted < size) counts.push_back(wanted);

  std::vector<Candidate> candidates;
  for (const std::size_t k : counts) {
    progress(0, 0);
    Partition partition =
        partition_spectral(graph, embed::tapered_vectors(pairs, k), k, random, Effort::quick);
    const double score = gap_after(k) * score::partition_fit(graph, partition.labels, k).modularity;
    const Separation separation = separation_of(evidence, partition);
    if (score < 1e-9 || partition.centres.rows() < k) continue;
    candidates.push_back(
        {std::move(partition.labels), k, Proposer::spectral, score, 1, Merging::none, separation});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::gap);
  discount_slivers(candidates);
  return candidates;
}

}  // namespace sameish::clustering
