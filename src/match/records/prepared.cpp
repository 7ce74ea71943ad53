#include "match/records/prepared.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "data/name_table.hpp"
#include "match/records/comparer.hpp"

namespace sameish::matching::records {
namespace {

/// Up to this many sources, each pair of them has a block: 21 in all.
constexpr std::size_t kMostSeparateSources = 6;
/// Shows any level that one in ten thousand unrelated has. Rarer ones are among the candidates.
constexpr std::size_t kRandomPairs = 40'000;
/// For each record, search and block. With more blocks, each needs fewer: the others fill its gaps.
constexpr std::size_t kNeighbours = 10;
constexpr std::size_t kNeighboursAmongMany = 4;

std::vector<Stretch> stretches_of(std::span<const std::uint32_t> sources, std::size_t count) {
  std::vector<Stretch> stretches(count);
  std::uint32_t end = 0;
  for (std::uint32_t source = 0; source < stretches.size(); ++source) {
    stretches[source].begin = end;
    while (end < sources.size() && sources[end] == source) ++end;
    stretches[source].end = end;
  }
  return stretches;
}

/// Of each block. One that is to have no pairs gets none.
SparseRows<Pair> by_block(const Prepared& prepared, std::span<const Pair> pairs) {
  return group_by_row<Pair>(prepared.blocks.size(), [&](auto add) {
    for (const Pair pair : pairs) {
      const std::size_t block =
          prepared.blocks.size() == 1 ? 0 : prepared.block_of(first_of(pair), second_of(pair));
      if (prepared.blocks[block].all_pairs > 0) add(block, pair);
    }
  });
}

void end_candidates(Block& block) {
  block.candidates = block.searched = block.pairs.size();
  block.starts.assign(block.first.size() + 1, 0);
  for (const Pair pair : block.pairs) ++block.starts[first_of(pair) - block.first.begin + 1];
  std::partial_sum(block.starts.begin(), block.starts.end(), block.starts.begin());
}

void add_sample(const Prepared& prepared, Block& block) {
  if (block.all_pairs == 0) return;
  // The records are in the order of a hash, so one fixed stream serves every input.
  Random random(0);
  const auto draw = [&](Stretch stretch) {
    return static_cast<std::uint32_t>(stretch.begin + random.below(stretch.size()));
  };
  const std::vector<std::uint32_t>& sources = prepared.values.sources;
  const auto draws = static_cast<std::size_t>(std::min<double>(kRandomPairs, 8 * block.all_pairs));
  const auto dropped = std::span(block.pairs).subspan(block.candidates);
  std::vector<Pair> sample;
  for (std::size_t i = 0; i < draws; ++i) {
    const std::uint32_t a = draw(block.first);
    const std::uint32_t b = draw(block.across ? block.second : prepared.sources[sources[a]]);
    if (a != b && (sources[a] != sources[b]) == block.across && !block.find(unordered_pair(a, b)) &&
        !std::ranges::binary_search(dropped, unordered_pair(a, b)))
      sample.push_back(unordered_pair(a, b));
  }
  sort_unique(sample);
  const double found = static_cast<double>(block.candidates) +
                       block.dropped_weight * static_cast<double>(dropped.size());
  block.sample_weight = std::max(0.0, block.all_pairs - found) /
                        static_cast<double>(std::max<std::size_t>(1, sample.size()));
  block.pairs.insert(block.pairs.end(), sample.begin(), sample.end());
}

/// Takes the comparisons of the block's next pairs. `distinct` numbers its patterns.
void add_compared(const Compared& compared, data::NameTable& distinct, Block& block) {
  for (std::size_t at = 0; at < compared.patterns.rows(); ++at) {
    const auto pattern = compared.patterns.row(at);
    block.pattern_of.push_back(
        distinct.intern({reinterpret_cast<const char*>(pattern.data()), pattern.size_bytes()}));
    if (block.pattern_of.back() < block.patterns.rows()) continue;
    block.patterns.entries.insert(block.patterns.entries.end(), pattern.begin(), pattern.end());
    block.patterns.end_row();
  }
  block.likeness.insert(block.likeness.end(), compared.likeness.begin(), compared.likeness.end());
}

}  // namespace

bool is_pooled(std::size_t sources) { return sources > kMostSeparateSources; }

std::size_t block_count(std::size_t sources) {
  return is_pooled(sources) ? 2 : sources * (sources + 1) / 2;
}

std::size_t neighbours_wanted(std::size_t sources, bool across) {
  return sources == 1 || is_pooled(sources) || (sources == 2 && across) ? kNeighbours
                                                                        : kNeighboursAmongMany;
}

void lay_out_blocks(Prepared& prepared, std::size_t sources,
                    std::span<const std::uint32_t> whole_sizes) {
  prepared.sources = stretches_of(prepared.values.sources, sources);
  prepared.pooled = is_pooled(sources);
  const Stretch all{0, prepared.values.size()};
  prepared.blocks.assign(block_count(sources), {});
  for (std::size_t t = 0; t < sources; ++t) {
    for (std::size_t s = 0; s <= t; ++s) {
      Block& block = prepared.blocks[prepared.pooled ? s != t : t * (t + 1) / 2 + s];
      block.first = prepared.pooled ? all : prepared.sources[s];
      block.second = prepared.pooled ? all : prepared.sources[t];
      block.across = s != t;
      const double a = prepared.sources[s].size();
      const double b = prepared.sources[t].size();
      // The part has the matches of all its records of the source that it holds most of.
      const double growth = whole_sizes.empty() ? 1
                                                : std::max(whole_sizes[s] / std::max(a, 1.0),
                                                           whole_sizes[t] / std::max(b, 1.0));
      if (block.across || (prepared.duplicates != false && prepared.reference != s))
        block.all_pairs += growth * (block.across ? a * b : a * (a - 1) / 2);
      block.smaller_side += std::min(a, b);
      block.greater_side += std::max(a, b);
    }
  }
}

void fill_blocks(Prepared& prepared, std::span<const Pair> candidates,
                 std::span<const Pair> sampled, std::span<const double> weights) {
  const SparseRows<Pair> kept = by_block(prepared, candidates);
  const SparseRows<Pair> others = by_block(prepared, sampled);
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    Block& block = prepared.blocks[number];
    const auto own = kept.row(number);
    const auto more = others.row(number);
    if (!more.empty()) block.dropped_weight = weights[number];
    // A sample that lacks nothing is as good as any candidate.
    const bool is_whole = block.dropped_weight == 1;
    make_room(block.pairs, own.size() + more.size() + kRandomPairs);
    std::ranges::set_union(own, more.first(is_whole ? more.size() : 0),
                           std::back_inserter(block.pairs));
    end_candidates(block);
    if (!is_whole) std::ranges::set_difference(more, own, std::back_inserter(block.pairs));
    block.searched = block.pairs.size();
    add_sample(prepared, block);
  }
}

void compare_blocks(Prepared& prepared, bool with_likeness, const OnProgress& progress) {
  std::size_t total = 0;
  for (Block& block : prepared.blocks) {
    total += block.pairs.size();
    make_room(block.pattern_of, block.pairs.size());
  }
  std::size_t done = 0;
  std::vector<data::NameTable> distinct(prepared.blocks.size());
  const auto take = [&](std::size_t block, const Compared& compared) {
    add_compared(compared, distinct[block], prepared.blocks[block]);
    progress(done += compared.patterns.rows(), total);
  };
  constexpr std::size_t kGrain = 2048;
  for (std::size_t block = 0; block < prepared.blocks.size(); ++block) {
    std::span rest(prepared.blocks[block].pairs);
    parallel_pipeline([&]() -> PipelineItem {
      if (rest.empty()) return {};
      const auto some = rest.first(std::min(kGrain, rest.size()));
      rest = rest.subspan(some.size());
      const auto made = std::make_shared<Compared>();
      return {[&, some, made] {
                *made = compare_pairs(prepared.values, prepared.codes, some, with_likeness);
              },
              [&, made] { take(block, *made); }};
    });
  }
}

void compare_candidates(Prepared& prepared, std::size_t sources, std::span<const Pair> pairs,
                        const OnProgress& progress) {
  lay_out_blocks(prepared, sources);
  const SparseRows<Pair> kept = by_block(prepared, pairs);
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    prepared.blocks[number].pairs.assign(kept.row(number).begin(), kept.row(number).end());
    end_candidates(prepared.blocks[number]);
  }
  compare_blocks(prepared, true, progress);
}

std::optional<std::size_t> Block::find(Pair pair) const {
  if (candidates == 0) return std::nullopt;
  const std::size_t row = first_of(pair) - first.begin;
  std::size_t at = starts[row];
  std::size_t count = starts[row + 1] - at;
  if (count == 0) return std::nullopt;
  // With no branch on the pairs, which the processor could not foresee.
  for (; count > 1; count -= count / 2) at += pairs[at + count / 2] <= pair ? count / 2 : 0;
  return pairs[at] == pair ? std::optional(at) : std::nullopt;
}

std::size_t Prepared::block_of(std::uint32_t a, std::uint32_t b) const {
  const std::size_t s = values.sources[a];
  const std::size_t t = values.sources[b];
  return pooled ? s != t : t * (t + 1) / 2 + s;
}

std::span<const Comparison> Prepared::pattern_of(std::uint32_t a, std::uint32_t b) const {
  const Block& block = blocks[block_of(a, b)];
  if (const auto place = block.find(make_pair_key(a, b))) return block.pattern(*place);
  return compared(a, b);
}

std::span<const Comparison> Prepared::compared(std::uint32_t a, std::uint32_t b) const {
  thread_local std::vector<Comparison> pattern;
  pattern.clear();
  compare_records(values, codes, a, b, pattern);
  return pattern;
}

float Prepared::likeness_of(const Block& block, std::size_t pair) const {
  if (!block.likeness.empty()) return block.likeness[pair];
  return record_likeness(values, first_of(block.pairs[pair]), second_of(block.pairs[pair]));
}

}  // namespace sameish::matching::records
