#include "core/linear_algebra.hpp"

#include <cblas.h>
#include <lapack.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/blas_turn.hpp"
#include "core/parallel.hpp"

namespace sameish::inline core {
namespace {

constexpr std::size_t kTileRows = 128;
constexpr std::size_t kTallRows = 2048;
constexpr std::size_t kPanel = 48;

int blas_size(std::size_t size) { return static_cast<int>(size); }

std::size_t rows_per_product(const Matrix& left) {
  return left.rows() > 8 * kTallRows ? kTallRows : kTileRows;
}

void mirror_lower_triangle(Matrix& square) {
  constexpr std::size_t kSide = 16;
  parallel_ranges(square.rows(), kSide, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin; j < square.rows(); ++j) {
      for (std::size_t i = begin; i < std::min(j, end); ++i) square(i, j) = square(j, i);
    }
  });
}

/// square = kept·square + factor·a·bᵀ, below the diagonal and in the tiles that it crosses.
void update_lower_triangle(Matrix& square, float kept, float factor, const Matrix& a,
                           const Matrix& b) {
  const int depth = blas_size(a.columns());
  const std::size_t bands = ceil_div(square.rows(), kPanel);
  // A long band goes with a short one, so that tasks are equal.
  parallel_for(ceil_div(bands, 2), [&](std::size_t pair) {
    for (const std::size_t band : {pair, bands - 1 - pair}) {
      const std::size_t begin = band * kPanel;
      const std::size_t end = std::min(begin + kPanel, square.rows());
      const BlasTurn turn;
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, blas_size(end - begin), blas_size(end),
                  depth, factor, a.row(begin).data(), depth, b.values().data(), depth, kept,
                  &square(begin, 0), blas_size(square.rows()));
      if (2 * pair + 1 == bands) break;
    }
  });
}

/// Calls `visit` with each entry of the columns from `first` on, as the lower triangle holds it,
/// and with its place in `panel`.
template <class Visit>
void for_panel(Matrix& symmetric, std::size_t first, Matrix& panel, const Visit& visit) {
  const std::size_t width = panel.columns();
  parallel_ranges(panel.rows(), kTileRows / 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t below = std::clamp(i + 1, first, first + width) - first;
      float* row = &panel(i, 0);
      for (std::size_t j = 0; j < below; ++j) visit(symmetric(i, first + j), row[j]);
      for (std::size_t j = 0; j < width && i < first; ++j) visit(symmetric(first + j, i), row[j]);
    }
  });
}

}  // namespace

Square Square::transposed() const {
  Square result(size_);
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < size_; ++j) result(j, i) = (*this)(i, j);
  }
  return result;
}

Matrix Square::to_floats() const {
  Matrix result(size_, size_);
  std::ranges::transform(values_, result.values().begin(),
                         [](double value) { return static_cast<float>(value); });
  return result;
}

Square product(const Square& a, const Square& b) {
  Square result(a.size());
  const int n = blas_size(a.size());
  parallel_ranges(a.size(), kTileRows, [&](std::size_t begin, std::size_t end) {
    const BlasTurn turn;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, blas_size(end - begin), n, n, 1,
                &a.values()[begin * a.size()], n, b.values().data(), n, 0, &result(begin, 0), n);
  });
  return result;
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result(a.rows(), b.columns());
  add_product(a, b, result);
  return result;
}

void add_product(const Matrix& a, const Matrix& b, Matrix& sum) {
  const int depth = blas_size(a.columns());
  const int width = blas_size(b.columns());
  if (depth == 0 || width == 0) return;
  parallel_ranges(a.rows(), rows_per_product(a), [&](std::size_t begin, std::size_t end) {
    const BlasTurn turn;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, blas_size(end - begin), width, depth, 1,
                a.row(begin).data(), depth, b.values().data(), width, 1, &sum(begin, 0), width);
  });
}

void multiply_in_place(Matrix& tall, const Matrix& square) {
  const int width = blas_size(tall.columns());
  if (width == 0) return;
  parallel_ranges(tall.rows(), rows_per_product(tall), [&](std::size_t begin, std::size_t end) {
    float* const rows = tall.row(begin).data();
    const std::vector<float> copy(rows, rows + (end - begin) * tall.columns());
    const BlasTurn turn;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, blas_size(end - begin), width, width, 1,
                copy.data(), width, square.values().data(), width, 0, rows, width);
  });
}

float dot(std::span<const float> a, std::span<const float> b) {
  const auto serial = SerialBlas::unless_held();
  return cblas_sdot(blas_size(a.size()), a.data(), 1, b.data(), 1);
}

void add_scaled(float factor, std::span<const float> from, std::span<float> to) {
  const auto serial = SerialBlas::unless_held();
  cblas_saxpy(blas_size(to.size()), factor, from.data(), 1, to.data(), 1);
}

Square inner_products(const Matrix& a, const Matrix& b) {
  constexpr std::size_t kMostParts = 64;
  constexpr std::size_t kRowsAtOnce = 256;
  const std::size_t width = a.columns();
  const int n = blas_size(width);
  const std::size_t grain = std::max(2 * kRowsAtOnce, ceil_div(a.rows(), kMostParts));
  std::vector<Square> parts(ceil_div(a.rows(), grain), Square(width));
  parallel_ranges(a.rows(), grain, [&](std::size_t begin, std::size_t end) {
    std::vector<double> left;
    std::vector<double> right;
    for (std::size_t first = begin; first < end; first += kRowsAtOnce) {
      const std::size_t rows = std::min(kRowsAtOnce, end - first);
      left.assign(a.row(first).data(), a.row(first).data() + rows * width);
      right.assign(b.row(first).data(), b.row(first).data() + rows * width);
      const BlasTurn turn;
      cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n, n, blas_size(rows), 1, left.data(), n,
                  right.data(), n, 1, parts[begin / grain].values().data(), n);
    }
  });
  Square sum(width);
  for (const Square& part : parts) {
    std::ranges::transform(sum.values(), part.values(), sum.values().begin(), std::plus());
  }
  return sum;
}

void outer_products(const Matrix& a, float factor, Matrix& result) {
  update_lower_triangle(result, 0, factor, a, a);
  mirror_lower_triangle(result);
}

void normalise_rows(Matrix& matrix) {
  parallel_ranges(matrix.rows(), kTallRows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      double squares = 0;
      for (const double value : matrix.row(i)) squares += value * value;
      if (squares == 0) continue;
      const double factor = 1 / std::sqrt(squares);
      for (float& value : matrix.row(i)) value = static_cast<float>(value * factor);
    }
  });
}

Matrix orthonormalised(Matrix tall) {
  // Whitening by the eigenvectors of the columns' correlations cannot break down, as Cholesky can.
  constexpr double kLeastEigenvalue = 1e-13;
  const std::size_t width = tall.columns();
  Square gram = inner_products(tall, tall);
  std::vector<double> scale(width);
  for (std::size_t i = 0; i < width; ++i) scale[i] = gram(i, i) > 0 ? 1 / std::sqrt(gram(i, i)) : 0;
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) gram(i, j) *= scale[i] * scale[j];
  }
  Square whitening = spectrum_of(std::move(gram)).map([](double value) {
    return 1 / std::sqrt(std::max(value, double{kLeastEigenvalue}));
  });
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) whitening(i, j) *= scale[i];
  }
  multiply_in_place(tall, whitening.to_floats());
  return tall;
}

Square Spectrum::combine(std::span<const double> weights) const {
  Square weighted = vectors.transposed();
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    for (std::size_t j = 0; j < weighted.size(); ++j) weighted(i, j) *= weights[j];
  }
  return product(weighted, vectors);
}

Square Spectrum::map(FunctionRef<double(double)> function) const {
  std::vector<double> mapped(values.size());
  std::ranges::transform(values, mapped.begin(), function);
  return combine(mapped);
}

// LAPACK stores column after column, so its upper triangle is our lower one.

Spectrum spectrum_of(Square symmetric) {
  const std::size_t size = symmetric.size();
  const int n = blas_size(size);
  std::vector<double> values(size);
  std::vector<double> work(1 + 70 * size + 2 * size * size);
  std::vector<int> integer_work(3 + 5 * size);
  const int work_size = blas_size(work.size());
  const int integer_size = blas_size(integer_work.size());
  int info = 0;
  const BlasTurn turn;
  LAPACK_dsyevd("V", "L", &n, symmetric.values().data(), &n, values.data(), work.data(), &work_size,
                integer_work.data(), &integer_size, &info);
  if (info != 0) throw std::runtime_error("an eigendecomposition did not converge.");
  return {std::move(values), std::move(symmetric)};
}

Square inverse_cholesky_factor(Square symmetric) {
  const int n = blas_size(symmetric.size());
  int info = 0;
  const BlasTurn turn;
  LAPACK_dpotrf("L", &n, symmetric.values().data(), &n, &info);
  if (info == 0) LAPACK_dtrtri("L", "N", &n, symmetric.values().data(), &n, &info);
  if (info != 0) return {};
  for (std::size_t i = 0; i < symmetric.size(); ++i) std::fill_n(&symmetric(i, 0), i, 0.0);
  return symmetric;
}

bool invert_positive_definite(Matrix& symmetric) {
  // The sweep operator, a panel at a time. It costs what LAPACK's Cholesky inverse does, but nearly
  // all of that is one product, which threads can share. It leaves the inverse negated.
  const std::size_t size = symmetric.rows();
  for (std::size_t first = 0; first < size; first += kPanel) {
    const std::size_t width = std::min(kPanel, size - first);
    Matrix panel(size, width);
    for_panel(symmetric, first, panel, [](float entry, float& copy) { copy = entry; });
    Square pivot(width);
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t j = 0; j <= i; ++j) pivot(i, j) = pivot(j, i) = panel(first + i, j);
    }
    const Square factor = inverse_cholesky_factor(std::move(pivot));
    if (factor.size() == 0) return false;
    const Matrix inverse_pivot = product(factor, factor.transposed()).to_floats();
    Matrix solved = product(panel, inverse_pivot);
    update_lower_triangle(symmetric, 1, -1, solved, panel);
    std::ranges::transform(inverse_pivot.values(), &solved(first, 0), std::negate());
    for_panel(symmetric, first, solved, [](float& entry, float value) { entry = value; });
  }
  for (float& value : symmetric.values()) value = -value;
  mirror_lower_triangle(symmetric);
  return true;
}

}  // namespace sameish::inline core
