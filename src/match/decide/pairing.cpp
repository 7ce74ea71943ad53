#include "match/decide/pairing.hpp"

namespace sameish::matching {

void sort_by(float Candidate::*field, std::vector<Candidate>& candidates) {
  // The vectorised sort of keys is several times as fast as comparing the candidates.
  std::vector<Pair> keys(candidates.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i)
    keys[i] = make_pair_key(falling_key(candidates[i].*field), i);
  sort_pairs(keys);
  std::vector<Candidate> sorted;
  sorted.reserve(keys.size());
  for (const Pair key : keys) sorted.push_back(candidates[second_of(key)]);
  candidates = std::move(sorted);
}

Pairing::Pairing(std::vector<Pool> pools, std::size_t sources)
    : has_duplicates(sources, sources == 1),
      originals(indices_below(pools.size())),
      pools_(std::move(pools)),
      members_(group_by_row<Item>(2 * sources, [&](auto add) {
        for (Item item = 0; item < pools_.size(); ++item) {
          if (pools_[item] != kNone) add(pools_[item], item);
        }
      })) {}

}  // namespace sameish::matching
