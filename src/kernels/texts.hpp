// The inner loops of comparing two short texts, by their letters or by their hashed terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/sparse_matrix.hpp"

namespace sameish::kernels {

/// What two rows of terms share.
struct Overlap {
  float product = 0;
  float of_first = 0;  ///< The squared weight of the first row's shared terms.
  float of_second = 0;
  std::uint32_t terms = 0;
};

inline constexpr std::size_t kLongestPattern = 64;

/// A column of the table of edit distances, as words of bits (Hyyrö, 2003).
class EditColumn {
 public:
  /// For a pattern of 1 to `kLongestPattern` letters.
  explicit EditColumn(std::size_t length) : last_(length - 1), distance_(length) {}

  /// Takes the text's next letter, as a bit for each place where the pattern has it.
  void advance(std::uint64_t equal) {
    const std::uint64_t swaps = ((~diagonal_ & equal) << 1) & earlier_;
    diagonal_ = (((equal & rising_) + rising_) ^ rising_) | equal | falling_ | swaps;
    const std::uint64_t more = falling_ | ~(diagonal_ | rising_);
    const std::uint64_t less = diagonal_ & rising_;
    distance_ += (more >> last_ & 1) - (less >> last_ & 1);
    rising_ = less << 1 | ~(diagonal_ | (more << 1 | 1));
    falling_ = (more << 1 | 1) & diagonal_;
    earlier_ = equal;
  }
  std::size_t distance() const { return distance_; }

 private:
  std::size_t last_;
  std::size_t distance_;
  std::uint64_t rising_ = ~std::uint64_t{0};
  std::uint64_t falling_ = 0;
  std::uint64_t diagonal_ = 0;
  std::uint64_t earlier_ = 0;
};

// sort_distinct   sorts the terms, drops repeats, and returns how many are left
// overlap         of two rows whose columns rise
// byte_edits      the optimal string alignment distance, for a pattern as `EditColumn` takes it
namespace reference {
std::size_t sort_distinct(std::span<std::uint32_t> terms);
Overlap overlap(std::span<const SparseEntry> first, std::span<const SparseEntry> second);
std::size_t byte_edits(std::string_view pattern, std::string_view text);
}  // namespace reference
namespace simd {
std::size_t sort_distinct(std::span<std::uint32_t> terms);
Overlap overlap(std::span<const SparseEntry> first, std::span<const SparseEntry> second);
std::size_t byte_edits(std::string_view pattern, std::string_view text);
}  // namespace simd

}  // namespace sameish::kernels
