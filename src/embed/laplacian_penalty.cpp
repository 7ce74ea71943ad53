#include "embed/laplacian_penalty.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/labels.hpp"
#include "core/linear_algebra.hpp"
#include "core/parallel.hpp"
#include "embed/eigensolver.hpp"

namespace sameish {
namespace {

/// In R_eff, smaller eigenvalues count as this.
constexpr double kEigenvalueFloor = 1e-3;
constexpr std::size_t kRowsPerTask = 64;

Matrix laplacian_of(const Matrix& weights) {
  Matrix laplacian(weights.rows(), weights.rows());
  parallel_ranges(weights.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto row = weights.row(i);
      std::ranges::transform(row, laplacian.row(i).begin(), std::negate());
      laplacian(i, i) = static_cast<float>(std::reduce(row.begin(), row.end(), 0.0) - row[i]);
    }
  });
  return laplacian;
}

/// Σ factors[j] · u_j·u_jᵀ over the columns u of `vectors`.
Matrix low_rank(const Matrix& vectors, std::span<const double> factors) {
  Matrix scaled = vectors.transposed();
  for (std::size_t j = 0; j < scaled.rows(); ++j) {
    for (float& value : scaled.row(j)) value *= static_cast<float>(factors[j]);
  }
  return product(vectors, scaled);
}

/// Nothing where floats are too coarse for this way: the graph has more than K near components.
std::optional<Penalty> penalty_by_inverse(const Matrix& weights, std::size_t k,
                                          const PenaltyWeights& gamma, Matrix& guess) {
  const std::size_t n = weights.rows();
  const Matrix laplacian = laplacian_of(weights);
  double mean_degree = 0;
  for (std::size_t i = 0; i < n; ++i) mean_degree += laplacian(i, i) / static_cast<double>(n);

  const double shift = mean_degree / 20;
  Matrix shifted = laplacian;
  for (std::size_t i = 0; i < n; ++i) shifted(i, i) += static_cast<float>(shift);
  const Cholesky shifted_factor(std::move(shifted));
  if (!shifted_factor.succeeded()) return {};
  Eigenpairs lowest = largest_eigenpairs(
      [&](const Matrix& block, Matrix& image) { image = shifted_factor.solve(block); },
      guess.rows() == n ? std::move(guess) : random_block(n, k, Random(0)),
      {.count = k, .lowest = 0, .highest = 1 / shift, .tolerance = 1e-4, .most_products = 60});
  guess = std::move(lowest.vectors);
  const auto eigenvalue = [&](std::size_t j) { return 1 / lowest.values[j] - shift; };
  if (!lowest.converged || eigenvalue(k) < std::max(10 * kEigenvalueFloor, 1e-3 * mean_degree)) {
    return {};
  }

  // With the K lowest eigenvalues lifted to a known height, the inverse holds all the others.
  const Matrix vectors = guess.resized(n, k);
  std::vector<double> lifts(k);
  std::vector<double> corrections(k);
  Penalty penalty;
  for (std::size_t j = 0; j < k; ++j) {
    lifts[j] = mean_degree - eigenvalue(j);
    penalty.community += eigenvalue(j) * eigenvalue(j);
    corrections[j] =
        2 * gamma.community * eigenvalue(j) + gamma.resistance / (mean_degree * mean_degree);
  }
  Matrix lifted = low_rank(vectors, lifts);
  std::ranges::transform(lifted.values(), laplacian.values(), lifted.values().begin(), std::plus());
  Cholesky lifted_factor(std::move(lifted));
  if (!lifted_factor.succeeded()) return {};
  const Matrix inverse = std::move(lifted_factor).inverse();
  penalty.resistance = -static_cast<double>(k) / mean_degree;
  for (std::size_t i = 0; i < n; ++i) penalty.resistance += inverse(i, i);

  // The gradient by the Laplacian is G = corrections - γ₁·inverse², and by an edge's weight
  // G_ii + G_jj - 2·G_ij.
  const Matrix squared = outer_products(inverse);
  const auto resistance = static_cast<float>(gamma.resistance);
  Matrix& slopes = penalty.slopes = low_rank(vectors, corrections);
  std::vector<float> diagonal(n);
  for (std::size_t i = 0; i < n; ++i) diagonal[i] = slopes(i, i) - resistance * squared(i, i);
  parallel_ranges(n, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < n; ++j) {
        slopes(i, j) = diagonal[i] + diagonal[j] - 2 * (slopes(i, j) - resistance * squared(i, j));
      }
    }
  });
  return penalty;
}

}  // namespace

Penalty quantised_penalty(const Matrix& weights, std::span<const float> counts, std::size_t k,
                          const PenaltyWeights& gamma) {
  // The eigenvalues are the M of diag(d) - √n·W·√n, then each degree d_m another n_m - 1 times.
  const std::size_t size = weights.rows();
  const std::vector<double> sizes(counts.begin(), counts.end());
  std::vector<double> degrees(size);
  Square reduced(size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      degrees[i] += weights(i, j) * sizes[j];
      reduced(i, j) = -std::sqrt(sizes[i] * sizes[j]) * weights(i, j);
    }
    reduced(i, i) += degrees[i];
  }
  const Spectrum spectrum = spectrum_of(std::move(reduced));
  std::vector<double> values = spectrum.values;
  values.insert(values.end(), degrees.begin(), degrees.end());
  std::vector<std::uint32_t> rising = indices_below(values.size());
  std::ranges::stable_sort(rising, {}, [&](std::uint32_t at) { return values[at]; });

  Penalty penalty{0, 0, Matrix(size, size)};
  std::vector<double> by_value(values.size());
  auto lowest_left = static_cast<double>(k);
  for (const std::uint32_t at : rising) {
    const double copies = at < size ? 1 : sizes[at - size] - 1;
    const double low = std::min(copies, lowest_left);
    const double high = copies - low;
    const double value = values[at];
    lowest_left -= low;
    penalty.community += low * value * value;
    penalty.resistance += high / std::max(value, kEigenvalueFloor);
    by_value[at] = 2 * gamma.community * low * value -
                   (value > kEigenvalueFloor ? gamma.resistance * high / (value * value) : 0);
  }

  const Square by_entry = spectrum.combine(std::span(by_value).first(size));
  const auto by_degree = [&](std::size_t i) { return by_entry(i, i) + by_value[size + i]; };
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      penalty.slopes(i, j) =
          static_cast<float>(by_degree(i) * sizes[j] + by_degree(j) * sizes[i] -
                             2 * std::sqrt(sizes[i] * sizes[j]) * by_entry(i, j));
    }
  }
  return penalty;
}

Penalty exact_penalty(const Matrix& weights, std::size_t k, const PenaltyWeights& gamma,
                      Matrix& guess) {
  if (k < weights.rows()) {
    if (auto penalty = penalty_by_inverse(weights, k, gamma, guess)) return std::move(*penalty);
  }
  return quantised_penalty(weights, std::vector<float>(weights.rows(), 1), k, gamma);
}

}  // namespace sameish
