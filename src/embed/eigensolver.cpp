#include "embed/eigensolver.hpp"

#include <algorithm>
#include <cmath>

#include "core/linear_algebra.hpp"
#include "core/parallel.hpp"

namespace sameish {
namespace {

constexpr std::size_t kRowsPerTask = 4096;

/// Turns an orthonormal basis, and its image under the operator, to the Ritz vectors.
Eigenpairs rayleigh_ritz(const Matrix& basis, Matrix& image) {
  const std::size_t width = basis.columns();
  const Spectrum spectrum = spectrum_of(inner_products(basis, image));
  Matrix rotation(width, width);
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      rotation(i, j) = static_cast<float>(spectrum.vectors(width - 1 - j, i));
    }
  }
  image = product(image, rotation);
  return {{spectrum.values.rbegin(), spectrum.values.rend()}, product(basis, rotation)};
}

bool has_converged(const Eigenpairs& pairs, const Matrix& image, const EigenOptions& options) {
  std::vector<double> squares(options.count);
  for (std::size_t i = 0; i < image.rows(); ++i) {
    for (std::size_t j = 0; j < options.count; ++j) {
      const double residual = image(i, j) - pairs.values[j] * pairs.vectors(i, j);
      squares[j] += residual * residual;
    }
  }
  const double rounding = 5e-6 * (options.highest - options.lowest);
  for (std::size_t j = 0; j < options.count; ++j) {
    const double allowed = options.tolerance * (pairs.values[j] - pairs.values.back());
    if (std::sqrt(squares[j]) > std::max(allowed, rounding)) return false;
  }
  return true;
}

/// A Chebyshev polynomial: within ±1 from `centre - radius` to `centre + radius`, and steep above.
struct Filter {
  double centre;
  double radius;
  std::size_t degree;
};

Filter choose_filter(const Eigenpairs& pairs, const EigenOptions& options) {
  constexpr double kMostGain = 2e4;  // Beyond it, floats lose the block's weaker directions.
  constexpr double kMostDegree = 24;
  // The margin keeps the filter working when one eigenvalue fills the whole block.
  const double margin = 0.001 * (options.highest - options.lowest);
  const double cut =
      std::max(std::min(pairs.values.back(), pairs.values[options.count - 1] - margin),
               options.lowest + margin / 10);
  const double centre = (cut + options.lowest) / 2;
  const double radius = cut - centre;
  const double growth = std::acosh(std::max(1 + 1e-6, (options.highest - centre) / radius));
  return {centre, radius,
          static_cast<std::size_t>(std::clamp(std::acosh(kMostGain) / growth, 1.0, kMostDegree))};
}

/// `image` is the operator times `block`, and is used up.
Matrix filtered(BlockOperator apply, Matrix block, Matrix& image, const Filter& filter) {
  Matrix previous(block.rows(), block.columns());
  for (std::size_t degree = 1; degree <= filter.degree; ++degree) {
    if (degree > 1) apply(block, image);
    const auto factor = static_cast<float>((degree == 1 ? 1 : 2) / filter.radius);
    const auto centre = static_cast<float>(filter.centre);
    parallel_ranges(block.values().size(), 16 * kRowsPerTask,
                    [&](std::size_t begin, std::size_t end) {
                      float* next = previous.values().data();
                      const float* current = block.values().data();
                      const float* moved = image.values().data();
                      for (std::size_t at = begin; at < end; ++at) {
                        next[at] = factor * (moved[at] - centre * current[at]) - next[at];
                      }
                    });
    std::swap(block, previous);
  }
  return block;
}

}  // namespace

Matrix random_block(std::size_t size, std::size_t count, Random random) {
  constexpr std::size_t kLeastSpare = 4;
  const std::size_t width = round_up(count + std::max(kLeastSpare, count / 5), 16);
  if (4 * width > size) {
    // So small a problem is solved in one step, in the whole space.
    Matrix identity(size, size);
    for (std::size_t i = 0; i < size; ++i) identity(i, i) = 1;
    return identity;
  }
  Matrix block(size, width);
  for (float& value : block.values()) value = static_cast<float>(random.uniform() - 0.5);
  return block;
}

Eigenpairs largest_eigenpairs(BlockOperator apply, Matrix start, const EigenOptions& options,
                              const OnProgress& progress) {
  Matrix block = std::move(start);
  Matrix image(block.rows(), block.columns());
  for (std::size_t products = 1;;) {
    progress(products, options.most_products);
    // The second pass repairs what rounding left of the first.
    block = orthonormalised(orthonormalised(block));
    apply(block, image);
    Eigenpairs pairs = rayleigh_ritz(block, image);
    pairs.converged = block.rows() == block.columns() || has_converged(pairs, image, options);
    if (pairs.converged || products >= options.most_products) return pairs;
    Filter filter = choose_filter(pairs, options);
    filter.degree = std::min(filter.degree, options.most_products - products);
    products += filter.degree;
    block = filtered(apply, std::move(pairs.vectors), image, filter);
  }
}

}  // namespace sameish
