#include "match/records/sieve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/prefetch.hpp"

namespace sameish::matching::records {
namespace {

std::uint64_t bigram_bits(std::string_view text) {
  std::uint64_t bits = 0;
  std::uint64_t last = 0;
  for (const unsigned char letter : text)
    bits |= std::uint64_t{1} << ((std::exchange(last, letter) << 8 | letter) * 0x9e3779b97f4a7c15 >>
                                 58);
  return bits;
}

}  // namespace

Sieve::Sieve(const Values& values, std::span<const std::uint32_t> fields,
             std::span<const Pair> pairs, std::span<const float> probabilities)
    : sketches_(values.size()) {
  fields = fields.first(std::min(fields.size(), kFields));
  Labels place_of(values.fields.size(), kNone);
  std::vector<std::vector<std::uint64_t>> bits(fields.size());
  parallel_for(fields.size(), [&](std::size_t place) {
    place_of[fields[place]] = static_cast<std::uint32_t>(place);
    make_room(bits[place], values.fields[fields[place]].values.size());
    for (const Value& value : values.fields[fields[place]].values)
      bits[place].push_back(bigram_bits(value.tight()));
  });
  parallel_each(values.size(), [&](std::size_t record) {
    for (const auto& [field, value] : values.entries.row(record)) {
      if (const std::uint32_t place = place_of[field]; place != kNone)
        sketches_[record][place] |= bits[place][value];
    }
  });

  parallel_for(fields.size(), [&](std::size_t place) {
    // Laplace's one pair of each kind.
    std::array<double, kOverlaps> links{};
    links.fill(1);
    std::array<double, kOverlaps> others = links;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const std::size_t overlap = overlap_in(place, pairs[at]);
      links[overlap] += probabilities[at];
      others[overlap] += 1 - probabilities[at];
    }
    const double odds =
        std::reduce(links.begin(), links.end()) / std::reduce(others.begin(), others.end());
    for (std::size_t overlap = 0; overlap < kOverlaps; ++overlap)
      weights_[place][overlap] =
          static_cast<float>(std::log(links[overlap] / others[overlap] / odds));
  });
}

inline std::size_t Sieve::overlap_in(std::size_t field, Pair pair) const {
  const std::uint64_t a = sketches_[first_of(pair)][field];
  const std::uint64_t b = sketches_[second_of(pair)][field];
  if (a == 0 || b == 0) return kOverlaps - 1;
  return (kOverlaps - 2) * static_cast<unsigned>(std::popcount(a & b)) /
         static_cast<unsigned>(std::popcount(a | b));
}

std::vector<float> Sieve::weights_of(std::span<const Pair> pairs) const {
  constexpr std::size_t kAhead = 8;
  std::vector<float> weights = large_vector<float>(pairs.size());
  parallel_each(pairs.size(), [&](std::size_t at) {
    if (at + kAhead < pairs.size()) prefetch(&sketches_[second_of(pairs[at + kAhead])]);
    float sum = 0;
    for (std::size_t field = 0; field < kFields; ++field)
      sum += weights_[field][overlap_in(field, pairs[at])];
    weights[at] = sum;
  });
  return weights;
}

void Sieve::sift(std::vector<Pair>& pairs, float least) const {
  const std::vector<float> weights = weights_of(pairs);
  std::erase_if(pairs, [&](const Pair& pair) { return weights[&pair - pairs.data()] < least; });
}

}  // namespace sameish::matching::records
