#include "match/records/partition/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/parallel.hpp"
#include "match/records/partition/signature.hpp"

namespace sameish::matching::records {
namespace {

/// A key that more different rows of a source have gets no vote there. It bounds the time, which
/// grows with the square.
constexpr std::ptrdiff_t kMostHolders = 32;

constexpr unsigned kWeightBits = 12;
constexpr std::uint32_t kDecisiveVote = (1U << kWeightBits) - 1;
constexpr unsigned kVoterShift = 32 + kWeightBits;
/// A share of this many is sorted in the cache.
constexpr unsigned kShareBits = 8;

std::size_t stretch_of(std::span<const std::uint32_t> starts, std::uint32_t row) {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts, row) - starts.begin()) - 1;
}

struct Ballot {
  std::uint32_t shard;
  Vote vote;
};

class BlockVoter {
 public:
  BlockVoter(std::span<const std::uint32_t> source_starts,
             std::span<const std::uint32_t> shard_starts, const TieTuning& tuning)
      : source_starts_(source_starts), shard_starts_(shard_starts), tuning_(tuning) {}

  /// The rows of a block must rise.
  void poll(std::vector<KeyPosting>& block) {
    std::uint32_t first = kNone;
    std::erase_if(block, [&](const KeyPosting& one) {
      if (one.signature != KeyPosting::kDecisive) return false;
      first = std::min(first, one.row);
      if (one.row != first) cast(one.row, first, kDecisiveVote);
      return true;
    });
    const auto source_of = [&](const KeyPosting& one) {
      return stretch_of(source_starts_, one.row);
    };
    named_.clear();
    auto kept = block.begin();
    for (auto begin = block.begin(); begin != block.end();) {
      const auto end = std::ranges::lower_bound(
          begin, block.end(), source_starts_[source_of(*begin) + 1], {}, &KeyPosting::row);
      // Of rows with one signature the first stands for all, which its decisive key has tied to it.
      std::ranges::sort(begin, end, {},
                        [](const KeyPosting& one) { return std::pair(one.signature, one.row); });
      const auto last = std::ranges::unique(begin, end, {}, &KeyPosting::signature).begin();
      const auto own = kept;
      kept = std::rotate(kept, begin, last);
      if (kept - own <= kMostHolders) named_.emplace_back(own, kept);
      begin = end;
    }
    for (const std::span<const KeyPosting> holders : named_) {
      for (const KeyPosting& voter : std::span(block.begin(), kept)) vote_among(holders, voter);
    }
  }

  std::vector<Ballot> ballots() && { return std::move(ballots_); }

 private:
  void vote_among(std::span<const KeyPosting> holders, const KeyPosting& voter) {
    const bool is_among = &voter >= &holders.front() && &voter <= &holders.back();
    const auto others = static_cast<std::uint32_t>(holders.size() - (is_among ? 1 : 0));
    // Each holds the shared bits, and then the holder's place.
    std::array<Pair, 2> best{};
    for (std::uint32_t at = 0; at < holders.size(); ++at) {
      const Pair own = make_pair_key(shared_bits(voter.signature, holders[at].signature), at);
      if (own > best[1] && &holders[at] != &voter)
        best = {std::max(best[0], own), std::min(best[0], own)};
    }
    const float share = is_among && source_starts_.size() > 2 ? tuning_.share_inside : 1;
    for (const Pair one : std::span(best).first(std::min<std::size_t>(others, best.size()))) {
      const float excess =
          std::max(0.0F, static_cast<float>(first_of(one)) - tuning_.bits_by_chance) / 2;
      const float weight =
          tuning_.vote_of_key / std::sqrt(static_cast<float>(others)) + excess * excess;
      cast(voter.row, holders[second_of(one)].row, static_cast<std::uint32_t>(share * weight));
    }
  }

  void cast(std::uint32_t voter, std::uint32_t named, std::uint32_t weight) {
    const auto shard = static_cast<std::uint32_t>(stretch_of(shard_starts_, voter));
    ballots_.push_back({shard, Vote{voter - shard_starts_[shard]} << kVoterShift |
                                   Vote{named} << kWeightBits | weight});
  }

  std::span<const std::uint32_t> source_starts_;
  std::span<const std::uint32_t> shard_starts_;
  const TieTuning& tuning_;
  std::vector<std::span<const KeyPosting>> named_;  ///< Of each source that has few holders.
  std::vector<Ballot> ballots_;
};

Tie tie_of(float votes, const TieTuning& tuning) {
  const float steps = std::ceil(kTiesOfHalving * std::log2(tuning.least_firm / votes));
  return static_cast<Tie>(std::clamp<float>(kLastFirmTie + steps, 0, kTies - 1));
}

}  // namespace

SparseRows<Vote> votes_in_blocks(std::vector<KeyPosting> postings,
                                 std::span<const std::uint32_t> source_starts,
                                 std::span<const std::uint32_t> shard_starts,
                                 const TieTuning& tuning) {
  SparseRows<KeyPosting> shares = group_by_row<KeyPosting>(1U << kShareBits, [&](auto add) {
    for (const KeyPosting& one : postings) add(one.key >> (32 - kShareBits), one);
  });
  postings = std::vector<KeyPosting>();
  std::vector<SparseRows<Vote>> of_shares(shares.rows());
  parallel_for(shares.rows(), [&](std::size_t share) {
    const std::span<const KeyPosting> own = shares.row(share);
    std::vector<Pair> order(own.size());
    for (std::uint32_t at = 0; at < own.size(); ++at) order[at] = make_pair_key(own[at].key, at);
    sort_pairs(order);
    BlockVoter voter(source_starts, shard_starts, tuning);
    std::vector<KeyPosting> block;
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
      while (end < order.size() && first_of(order[end]) == first_of(order[begin])) ++end;
      if (end - begin == 1) continue;
      block.clear();
      for (std::size_t at = begin; at < end; ++at) block.push_back(own[second_of(order[at])]);
      voter.poll(block);
    }
    const std::vector<Ballot> ballots = std::move(voter).ballots();
    of_shares[share] = group_by_row<Vote>(shard_starts.size() - 1, [&](auto add) {
      for (const auto& [shard, vote] : ballots) add(shard, vote);
    });
  });
  shares = {};
  SparseRows<Vote> votes;
  std::size_t count = 0;
  for (const SparseRows<Vote>& some : of_shares) count += some.entries.size();
  make_room(votes.entries, count);
  for (std::size_t shard = 0; shard + 1 < shard_starts.size(); ++shard) {
    for (const SparseRows<Vote>& some : of_shares)
      votes.entries.insert(votes.entries.end(), some.row(shard).begin(), some.row(shard).end());
    votes.end_row();
  }
  return votes;
}

SparseRows<Pair> ties_from_votes(std::vector<Vote> votes, std::uint32_t first_row,
                                 const TieTuning& tuning) {
  sort_pairs(votes);
  std::vector<std::vector<Pair>> ties(kTies);
  std::vector<Pair> sums;  // Of one voter: each weight, and the row that has it.
  for (std::size_t at = 0; at < votes.size();) {
    const auto voter = static_cast<std::uint32_t>(votes[at] >> kVoterShift);
    sums.clear();
    while (at < votes.size() && votes[at] >> kVoterShift == voter) {
      const Vote pair = votes[at] >> kWeightBits;
      std::uint32_t weight = 0;
      for (; at < votes.size() && votes[at] >> kWeightBits == pair; ++at)
        weight += static_cast<std::uint32_t>(votes[at] & kDecisiveVote);
      if (static_cast<float>(weight) >= tuning.least_tied)
        sums.push_back(make_pair_key(weight, second_of(pair)));
    }
    std::ranges::sort(sums, std::greater());
    for (std::size_t rank = 0; rank < sums.size(); ++rank) {
      const auto own = static_cast<float>(first_of(sums[rank]));
      const Tie tie = tie_of(rank == 0 ? tuning.lead_of_best * own : own, tuning);
      if (tie > kLastFirmTie && static_cast<float>(rank) >= tuning.most_ties) break;
      ties[tie].push_back(make_pair_key(first_row + voter, second_of(sums[rank])));
    }
  }
  return joined_rows(ties);
}

}  // namespace sameish::matching::records
