#include "match/decide/one_to_one.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/memory.hpp"
#include "match/decide/assignment.hpp"

namespace sameish::matching {
namespace {

/// How often the priors are estimated anew, and the sweeps between. Chosen on the evaluation sets.
constexpr std::size_t kEstimates = 15;
constexpr std::size_t kSweepsPerEstimate = 4;
/// They end once the probabilities between any two pools move by less than this share of their sum.
/// All that are spared would then move them by about a thousandth.
constexpr double kStill = 1e-4;
/// Odds beyond e^25 change no probability that a float can hold, and cost the sums their digits.
constexpr float kMostScore = 25;
/// A pair that scores this far below the best of both its ends has under e^-11 of the odds, and is
/// passed over to save time.
constexpr float kHopeless = 11;

/// The counts of one pool's items that still lack a partner in another.
struct Openings {
  double all = 0;
  double asked = 0;
};

Openings openings_of(const Pairing& pairing, const std::vector<bool>& taken,
                     const std::vector<bool>& asked, Pool pool, Pool other) {
  Openings openings;
  for (const Item item : pairing.members(pool)) {
    if (pairing.is_exclusive(other) && taken[pairing.slot(item, other)]) continue;
    ++openings.all;
    openings.asked += asked[item] ? 1 : 0;
  }
  return openings;
}

/// The factor on the odds of all the pairs between two pools.
struct PoolPrior {
  std::array<Pool, 2> pools{};
  std::array<Openings, 2> openings{};
  double matched_ends = 0;  ///< Of the asked items, as the probabilities have it.
  double sum = 0;           ///< Of the probabilities.
  double moved = 0;         ///< How far they are from those of the last estimate.
  double factor = 1;

  /// The odds of one more match are the matches over the ways in which it could be made.
  void estimate(const Pairing& pairing, PriorBounds bounds) {
    const auto [a, b] = pools;
    const auto [first, second] = openings;
    if (first.all == 0 || second.all == 0 || first.asked + second.asked == 0) return;
    const double matches = 0.5 + std::exchange(matched_ends, 0) /
                                     (first.asked / first.all + second.asked / second.all);
    const auto left = [&](double open, Pool other) {
      return pairing.is_exclusive(other) ? std::max(open - matches, open / 50) + 1 : open;
    };
    const double ways = left(first.all, b) * left(second.all, a) / (a == b ? 2 : 1);
    const auto sizes = static_cast<double>(pairing.members(a).size() * pairing.members(b).size());
    factor = std::clamp(matches * std::sqrt(sizes) / ways, bounds.least, bounds.most);
  }
};

/// What a bid stands for.
struct Bidder {
  Candidate* candidate;
  PoolPrior* prior;
  double odds;  ///< Before the prior.
  double asked_ends;
};

void take_probabilities(std::span<const Bid> bids, std::span<const Bidder> bidders) {
  for (std::size_t i = 0; i < bids.size(); ++i) {
    const auto& [candidate, prior, odds, asked_ends] = bidders[i];
    const double probability = bids[i].probability();
    prior->matched_ends += probability * asked_ends;
    prior->sum += probability;
    prior->moved += std::abs(probability - candidate->probability);
    candidate->probability = static_cast<float>(probability);
  }
}

void compete_for_slots(const Pairing& pairing, const std::vector<bool>& taken,
                       const std::vector<bool>& asked, std::span<Candidate> candidates,
                       PriorBounds bounds) {
  // The end in the lower pool comes first.
  const auto slots_of = [&](const data::Link& link) {
    const auto slot = [&](Item item, Item other) {
      const Pool pool = pairing.pool_of(other);
      return pairing.is_exclusive(pool) ? static_cast<std::uint32_t>(pairing.slot(item, pool))
                                        : kNone;
    };
    const bool is_turned = pairing.pool_of(link.from) > pairing.pool_of(link.to);
    const auto [a, b] = is_turned ? std::pair(link.to, link.from) : std::pair(link.from, link.to);
    return std::array{slot(a, b), slot(b, a)};
  };
  const auto is_open = [&](std::uint32_t slot) { return slot == kNone || !taken[slot]; };
  std::vector<float> best(pairing.slots(), -kMostScore);
  std::vector<float> best_of_item(pairing.items(), -kMostScore);
  for (const Candidate& candidate : candidates) {
    const auto slots = slots_of(candidate.link);
    for (const std::uint32_t slot : slots) {
      if (slot == kNone || !std::ranges::all_of(slots, is_open)) continue;
      for (float* most : {&best[slot], &best_of_item[slot / pairing.has_duplicates.size()]})
        *most = std::max(*most, candidate.score);
    }
  }
  // Among many sources most slots have no bid. Numbered anew, the others lie close together.
  Labels numbers(pairing.slots(), kNone);
  std::uint32_t used = 0;
  const auto number_of = [&](std::uint32_t slot) {
    if (slot != kNone && numbers[slot] == kNone) numbers[slot] = used++;
    return slot == kNone ? kNone : numbers[slot];
  };
  std::map<Pair, PoolPrior> priors;
  std::vector<Bid> bids;
  std::vector<Bidder> bidders;
  make_room(bids, candidates.size());
  make_room(bidders, candidates.size());
  for (Candidate& candidate : candidates) {
    auto& [link, probability, score] = candidate;
    probability = 0;
    const auto slots = slots_of(link);
    const auto bar = [&](std::uint32_t slot) {
      if (slot == kNone) return -kHopeless;
      // A small source may hold nothing but hopeless candidates.
      const float elsewhere = std::min(0.0F, best_of_item[slot / pairing.has_duplicates.size()]);
      return std::max(best[slot], elsewhere) - kHopeless;
    };
    if (!std::ranges::all_of(slots, is_open) || score < std::min(bar(slots[0]), bar(slots[1])))
      continue;
    const Pair pools = unordered_pair(pairing.pool_of(link.from), pairing.pool_of(link.to));
    const auto [prior, is_new] = priors.try_emplace(pools);
    if (const Pool a = first_of(pools), b = second_of(pools); is_new) {
      prior->second = {
          {a, b},
          {openings_of(pairing, taken, asked, a, b), openings_of(pairing, taken, asked, b, a)}};
    }
    bids.push_back({{number_of(slots[0]), number_of(slots[1])}, 0});
    bidders.push_back({&candidate, &prior->second,
                       std::exp(double{std::clamp(score, -kMostScore, kMostScore)}),
                       (asked[link.from] ? 1.0 : 0.0) + (asked[link.to] ? 1.0 : 0.0)});
  }

  Assignment assignment(used);
  for (std::size_t round = 0; round < kEstimates; ++round) {
    for (std::size_t i = 0; i < bids.size(); ++i)
      bids[i].odds = bidders[i].odds * bidders[i].prior->factor;
    assignment.propagate(bids, kSweepsPerEstimate);
    take_probabilities(bids, bidders);
    bool are_still = true;
    for (auto& [pools, prior] : priors) {
      are_still &= std::exchange(prior.moved, 0) <= kStill * std::exchange(prior.sum, 0);
      prior.estimate(pairing, bounds);
    }
    if (are_still) break;
  }
}

}  // namespace

std::vector<bool> taken_slots(const Pairing& pairing, const Labels& same) {
  std::vector<bool> taken(pairing.slots());
  const SparseRows<Item> groups = members_by_label(same);
  std::vector<std::size_t> members(pairing.pools());
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    if (groups.row(group).size() < 2) continue;
    std::ranges::fill(members, 0);
    for (const Item item : groups.row(group)) {
      if (pairing.pool_of(item) != kNone) ++members[pairing.pool_of(item)];
    }
    for (const Item item : groups.row(group)) {
      for (Pool pool = 0; pool < members.size(); ++pool) {
        if (members[pool] > (pool == pairing.pool_of(item) ? 1 : 0))
          taken[pairing.slot(item, pool)] = true;
      }
    }
  }
  return taken;
}

void assign_probabilities(const Pairing& pairing, const std::vector<bool>& taken,
                          const std::vector<bool>& asked, std::span<Candidate> candidates,
                          PriorBounds prior) {
  // The pairs of the copies of two things compete as one, with the best of their scores.
  const auto thing_of = [&](Item item) {
    return pairing.is_exclusive(pairing.pool_of(item)) ? pairing.originals[item] : item;
  };
  std::vector<bool> has_copies(pairing.items());
  for (Item item = 0; item < pairing.items(); ++item) {
    if (pairing.originals[item] != item)
      has_copies[item] = has_copies[pairing.originals[item]] = true;
  }
  std::vector<Candidate> things;
  std::vector<std::uint32_t> places;
  make_room(things, candidates.size());
  make_room(places, candidates.size());
  std::map<data::Link, std::uint32_t> shared;
  for (const auto& [link, probability, score] : candidates) {
    const data::Link ends =
        data::canonical({thing_of(link.from), thing_of(link.to), link.relation});
    auto place = static_cast<std::uint32_t>(things.size());
    if (ends.from == ends.to) {
      place = kNone;
    } else if (has_copies[link.from] || has_copies[link.to]) {
      place = shared.try_emplace(ends, place).first->second;
    }
    places.push_back(place);
    if (place == things.size()) things.push_back({ends, 0, score});
    if (place != kNone) things[place].score = std::max(things[place].score, score);
  }
  compete_for_slots(pairing, taken, asked, things, prior);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (places[i] != kNone) candidates[i].probability = things[places[i]].probability;
  }
}

}  // namespace sameish::matching
