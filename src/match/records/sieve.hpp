// Most pairs that a search finds share two values and little else. A sketch of each record, in one
// cache line, tells those from the links in a small part of the time that a comparison takes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/memory.hpp"
#include "match/records/values.hpp"

namespace sameish::matching::records {

class Sieve {
 public:
  /// Sketches the first of the `fields`, and learns how the links among some pairs differ from the
  /// rest of them, by naive Bayes.
  Sieve(const Values& values, std::span<const std::uint32_t> fields, std::span<const Pair> pairs,
        std::span<const float> probabilities);

  /// Of each pair: the log of how much more like a link it is than like the rest.
  std::vector<float> weights_of(std::span<const Pair> pairs) const;
  /// Keeps the pairs that weigh at least so much.
  void sift(std::vector<Pair>& pairs, float least) const;

 private:
  static constexpr std::size_t kFields = 8;
  /// Sixths of the bits in common; all of them; and a field that either record lacks.
  static constexpr std::size_t kOverlaps = 8;
  /// Of each field: a bit for each two letters that follow each other.
  using Sketch = std::array<std::uint64_t, kFields>;

  std::size_t overlap_in(std::size_t field, Pair pair) const;

  Buffer<Sketch> sketches_;
  std::array<std::array<float, kOverlaps>, kFields> weights_{};
};

}  // namespace sameish::matching::records
