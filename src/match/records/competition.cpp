#include "match/records/competition.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace sameish::matching::records {
namespace {

/// Weaker pairs take less than a thousandth from their rivals.
constexpr float kLeastLogOdds = -7;
constexpr std::size_t kSweeps = 20;

}  // namespace

Competition::Competition(const Prepared& prepared, const Labels& groups,
                         std::array<double, 2> sharing, std::span<const Pair> pairs,
                         std::span<const float> log_odds)
    : prepared_(&prepared), groups_(&groups) {
  const std::vector<std::uint32_t>& sources = prepared.values.sources;
  std::unordered_map<Pair, std::uint32_t> claimed;
  const auto claim = [&](std::uint32_t record, std::uint32_t other) {
    if (!prepared.pooled) return groups[record];
    const auto next = static_cast<std::uint32_t>(claimed.size());
    return claimed.try_emplace(make_pair_key(groups[record], sources[other]), next).first->second;
  };
  std::vector<Bid> all;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (log_odds[i] < kLeastLogOdds) continue;
    const std::uint32_t a = first_of(pairs[i]);
    const std::uint32_t b = second_of(pairs[i]);
    all.push_back({{claim(a, b), claim(b, a)}, std::exp(double{log_odds[i]})});
  }
  const std::size_t slots = prepared.pooled ? claimed.size() : groups.size();
  if (prepared.pooled) {
    pooled_slots_ = group_by_row<Pair>(groups.size(), [&](auto add) {
      for (const auto& [key, slot] : claimed)
        add(first_of(key), make_pair_key(second_of(key), slot));
    });
  }
  auto by_slot = group_by_row<Bid>(slots, [&](auto add) {
    for (const Bid& bid : all) add(bid.slots[0], bid);
  });
  for (std::size_t slot = 0; slot < by_slot.rows(); ++slot) {
    const auto row = by_slot.row(slot);
    std::ranges::sort(row, {}, [](const Bid& bid) { return std::pair(bid.slots[1], -bid.odds); });
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i > 0 && row[i].slots[1] == row[i - 1].slots[1]) continue;
      bids_.push_back(row[i]);
      partners_.entries.push_back(row[i].slots[1]);
    }
    partners_.end_row();
  }
  assignment_ = Assignment(slots, {sharing[1], sharing[0]});
  assignment_.propagate(bids_, kSweeps);
}

std::uint32_t Competition::slot_of(std::uint32_t record, std::uint32_t other) const {
  if (!prepared_->pooled) return (*groups_)[record];
  const auto own = pooled_slots_.row((*groups_)[record]);
  const auto slot = std::ranges::find(own, prepared_->values.sources[other], first_of);
  return slot == own.end() ? kNone : second_of(*slot);
}

Competition::Freedom Competition::freedom(std::uint32_t a, std::uint32_t b) const {
  if (bids_.empty()) return {};
  const std::uint32_t of_a = slot_of(a, b);
  const std::uint32_t of_b = slot_of(b, a);
  if (of_a != kNone) {
    const auto row = partners_.row(of_a);
    if (const auto at = std::ranges::lower_bound(row, of_b); at != row.end() && *at == of_b) {
      const Bid& bid = bids_[static_cast<std::size_t>(&*at - partners_.entries.data())];
      return {static_cast<float>(std::log(bid.free[0])), static_cast<float>(std::log(bid.free[1]))};
    }
  }
  return {static_cast<float>(assignment_.log_unclaimed(of_a, 0)),
          static_cast<float>(assignment_.log_unclaimed(of_b, 1))};
}

float Competition::log_odds(std::uint32_t a, std::uint32_t b, float alone) const {
  const Freedom both = freedom(a, b);
  return alone + both.of_a + both.of_b;
}

}  // namespace sameish::matching::records
