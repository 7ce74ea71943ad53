// Partitions by k-means of the leading eigenvectors, at the widest gaps of the spectrum. They find
// clusters that are too faint for any local search, but each K costs an eigenvector.
#pragma once

#include "cluster/candidate.hpp"
#include "embed/eigensolver.hpp"

namespace sameish::clustering {

/// Bounds the time. More clusters are left to the other proposers.
std::size_t most_spectral_clusters(std::size_t nodes);

/// The most clusters that these pairs can show.
std::size_t clusters_in_reach(const embed::Eigenpairs& pairs);

/// As many as one block of the solver holds.
inline constexpr std::size_t kFirstPairs = 12;

/// kFirstPairs rough eigenpairs.
embed::Eigenpairs first_spectrum(kernels::Backend backend, const SparseMatrix& graph,
                                 Random random);

/// Rough eigenpairs, as many as stand out from those of a random graph, for up to `enough`
/// clusters.
embed::Eigenpairs wide_spectrum(kernels::Backend backend, const SparseMatrix& graph, Random random,
                                std::size_t enough = SIZE_MAX,
                                const OnProgress& progress = ignore_progress);

/// Of a large graph, the pairs above the noise and some rough ones more. None if they are many.
embed::Eigenpairs spectrum_down_to_noise(kernels::Backend backend, const SparseMatrix& graph,
                                         Random random, const OnProgress& progress);

/// How many of the pairs stand out from those of a random graph. 0 if they end before the noise.
std::size_t clusters_above_noise(const SparseMatrix& graph, const embed::Eigenpairs& pairs);

/// The first of the pairs, as many as a block for `count` holds. A small whole spectrum stays
/// whole.
embed::Eigenpairs leading_pairs(const embed::Eigenpairs& pairs, std::size_t count);

/// The partitions at the widest gaps of the spectrum, and at `wanted` unless that is 0. The widest
/// gap comes first.
std::vector<Candidate> propose_spectral(const Evidence& evidence, const embed::Eigenpairs& pairs,
                                        std::size_t wanted, Random random,
                                        const OnProgress& progress = ignore_progress);

}  // namespace sameish::clustering
