// What `fit` and `apply` both work on: the values, and the compared pairs in blocks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "match/records/candidates.hpp"
#include "match/records/constraints.hpp"
#include "match/records/effort.hpp"
#include "match/records/inner_codes.hpp"
#include "match/records/levels.hpp"

namespace sameish::matching::records {

/// A random pair stands for many unrelated, but for no more matches than this: one lucky draw would
/// otherwise outweigh all that were found.
inline constexpr double kMostWeightOfOne = 50;

/// The pairs inside one source, or across two, which one mixture describes. Where there are many
/// sources, one block pools all pairs inside them and another all pairs across.
struct Block {
  Stretch first;
  Stretch second;
  bool across = false;
  double all_pairs = 0;
  /// Across: how many matches the smaller sides allow, one to one, and how many the greater ones.
  double smaller_side = 0;
  double greater_side = 0;

  /// Three sorted stretches: the candidates; up to `searched`, a sample of those that a pilot has
  /// dropped; and a random sample that stands for all other pairs.
  std::vector<Pair> pairs;
  std::size_t candidates = 0;
  std::size_t searched = 0;
  double dropped_weight = 1;  ///< How many pairs each of a sample stands for, as the next.
  double sample_weight = 0;
  /// Of each record of `first`, and of the end: where its candidates start.
  std::vector<std::size_t> starts;

  /// The distinct lists of comparisons, and that of each pair.
  SparseRows<Comparison> patterns;
  std::vector<std::uint32_t> pattern_of;
  std::vector<float> likeness;  ///< Of each pair: `record_likeness`. Empty where few are needed.

  double weight_of(std::size_t pair) const {
    if (pair < candidates) return 1;
    return pair < searched ? dropped_weight : sample_weight;
  }
  std::span<const Comparison> pattern(std::size_t pair) const {
    return patterns.row(pattern_of[pair]);
  }
  /// The place of a pair of this block among the candidates.
  std::optional<std::size_t> find(Pair pair) const;
};

struct Prepared {
  Schema schema;
  Values values;
  SparseRows<InnerCode> codes;
  Constraints constraints;
  std::optional<bool> duplicates;
  std::optional<std::uint32_t> reference;
  std::vector<Stretch> sources;
  bool pooled = false;
  std::vector<Block> blocks;
  std::vector<float> weights;  ///< Of the records, in a fit: see crowds.hpp. Empty for 1 each.

  std::size_t features() const { return 2 * values.fields.size(); }
  double weight_of(Pair pair) const {
    return weights.empty() ? 1 : weights[first_of(pair)] * weights[second_of(pair)];
  }
  /// `a` is before `b`.
  std::size_t block_of(std::uint32_t a, std::uint32_t b) const;
  /// The comparisons of any pair. They hold until the thread's next call.
  std::span<const Comparison> pattern_of(std::uint32_t a, std::uint32_t b) const;
  /// The same, for a pair that is known to be no candidate.
  std::span<const Comparison> compared(std::uint32_t a, std::uint32_t b) const;
  float likeness_of(const Block& block, std::size_t pair) const;
};

bool is_pooled(std::size_t sources);
std::size_t block_count(std::size_t sources);
/// For each record and search: of one source, or of all if they are pooled.
std::size_t neighbours_wanted(std::size_t sources, bool across);

/// Makes the blocks anew, with no pairs. `whole_sizes` is as in `Effort`.
void lay_out_blocks(Prepared& prepared, std::size_t sources,
                    std::span<const std::uint32_t> whole_sizes = {});
/// Gives them their pairs, the random ones too. Both lists are sorted, and `weights` are those of
/// the `sampled` pairs, by block.
void fill_blocks(Prepared& prepared, std::span<const Pair> candidates,
                 std::span<const Pair> sampled, std::span<const double> weights);
void compare_blocks(Prepared& prepared, bool with_likeness, const OnProgress& progress);

/// All three for these sorted pairs, with no sample: enough to score, and not to fit.
void compare_candidates(Prepared& prepared, std::size_t sources, std::span<const Pair> pairs,
                        const OnProgress& progress);

Prepared prepare(Records records, Schema schema, const Guidance& guidance, const Effort& effort,
                 const OnProgress& progress);

}  // namespace sameish::matching::records
