// From blocks of rows that share a key to each row's few likeliest partners. In a small block, each
// row votes for the two others whose signatures are most like its own. A vote weighs the more, the
// more alike they are and the smaller the block is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "match/records/partition/blocking_keys.hpp"
#include "match/records/partition/tie_tuning.hpp"

namespace sameish::matching::records {

/// A vote holds the voter's place in its shard, the row that it names and its weight.
using Vote = std::uint64_t;
inline constexpr std::uint32_t kMostRowsOfShard = 1U << 18;

/// By the shard of the voter. Each list of starts ends with the number of all rows.
SparseRows<Vote> votes_in_blocks(std::vector<KeyPosting> postings,
                                 std::span<const std::uint32_t> source_starts,
                                 std::span<const std::uint32_t> shard_starts,
                                 const TieTuning& tuning = kFittedTieTuning);

/// How much speaks for keeping two rows together, the most first. Ties are put into so many
/// steps of their votes, which spares a sort of them all.
using Tie = std::uint8_t;
inline constexpr Tie kTies = 24;
inline constexpr Tie kTiesOfHalving = 2;
inline constexpr Tie kLastFirmTie = 12;
inline constexpr Tie kLastLikelyTie = kLastFirmTie / 2;  ///< To cut one of these earns a warning.

/// Pairs of rows by their `Tie`, from all votes of the shard that starts at `first_row`.
SparseRows<Pair> ties_from_votes(std::vector<Vote> votes, std::uint32_t first_row,
                                 const TieTuning& tuning = kFittedTieTuning);

}  // namespace sameish::matching::records
