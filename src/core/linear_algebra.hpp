// Dense algebra over BLAS and LAPACK. They run single-threaded inside fixed tiles, so that no
// result depends on the thread count.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/matrix.hpp"

namespace sameish::inline core {

/// A square matrix of doubles, row after row.
class Square {
 public:
  Square() = default;
  explicit Square(std::size_t size) : size_(size), values_(size * size) {}
  explicit Square(const Matrix& matrix)
      : size_(matrix.rows()), values_(matrix.values().begin(), matrix.values().end()) {}

  std::size_t size() const { return size_; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }
  double& operator()(std::size_t i, std::size_t j) { return values_[i * size_ + j]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[i * size_ + j]; }

  Square transposed() const;
  Matrix to_floats() const;

 private:
  std::size_t size_ = 0;
  std::vector<double> values_;
};

float dot(std::span<const float> a, std::span<const float> b);
void add_scaled(float factor, std::span<const float> from, std::span<float> to);

Square product(const Square& a, const Square& b);
Matrix product(const Matrix& a, const Matrix& b);
void add_product(const Matrix& a, const Matrix& b, Matrix& sum);
/// tall = tall · square, with no second tall matrix.
void multiply_in_place(Matrix& tall, const Matrix& square);
/// aᵀ·b of two tall matrices of one shape, summed in doubles.
Square inner_products(const Matrix& a, const Matrix& b);
/// Writes `factor`·a·aᵀ to `result`, which has that shape.
void outer_products(const Matrix& a, float factor, Matrix& result);

/// Scales each row to length 1. A row of zeros stays.
void normalise_rows(Matrix& matrix);
/// Orthonormal columns that span those of `tall`. Where they are dependent, some come back short.
Matrix orthonormalised(Matrix tall);

struct Spectrum {
  std::vector<double> values;  ///< Rising.
  Square vectors;              ///< A row for each value.

  /// Σ weights[i] · vᵢ·vᵢᵀ.
  Square combine(std::span<const double> weights) const;
  /// The matrix with `function` applied to its eigenvalues.
  Square map(FunctionRef<double(double)> function) const;
};
Spectrum spectrum_of(Square symmetric);

/// R⁻¹, where R is upper triangular and RᵀR is the matrix; empty unless that is positive definite.
Square inverse_cholesky_factor(Square symmetric);

/// Inverts a symmetric matrix in place. False, with the matrix spoilt, unless it is positive
/// definite.
bool invert_positive_definite(Matrix& symmetric);

}  // namespace sameish::inline core
