// The pairs whose answers would teach most: those in doubt, and the more so the more pairs hang on
// them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "match/decide/decision.hpp"

namespace sameish::matching {

inline constexpr std::size_t kMostQuestions = 200;
inline constexpr std::size_t kEveryRandom = 10;
inline constexpr std::size_t kOpeningQuestions = 25;

struct PairToAsk {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  float probability = 0;
  bool linked = false;
  bool random = false;  ///< Drawn from the links by chance, to check the estimate.
};

struct Doubt {
  double worth = 0;  ///< The log of what an answer is worth.
  PairToAsk pair;
  Pair clusters = 0;  ///< One answer settles all pairs of the two.
};

/// The unlinked pairs that may be asked about. The first two arguments must outlive it.
class OpenPairs {
 public:
  OpenPairs(const ScoredPairs& pairs, const Decision& decision, std::span<const Pair> rejected);

  /// A quick test, to come before `doubt_about`.
  bool may_have(Pair pair) const {
    const auto [a, b] = std::pair(first_of(pair), second_of(pair));
    return decision_.clusters[a] != decision_.clusters[b] &&
           (decision_.asked[a] || decision_.asked[b]);
  }

  /// `chance` is that of the answer "same". None if the question is settled, or not worth asking.
  std::optional<Doubt> doubt_about(Pair pair, float probability, double chance) const;

 private:
  const ScoredPairs& pairs_;
  const Decision& decision_;
  std::vector<std::size_t> sizes_;  ///< By cluster.
  std::vector<Pair> apart_;         ///< Of clusters.
};

/// The first `kOpeningQuestions` of all cover the whole ranking. Linked and unlinked pairs
/// alternate, and every `kEveryRandom`th is one of the `links`, drawn by chance.
std::vector<PairToAsk> choose_review(const ScoredPairs& pairs, const Decision& decision,
                                     std::span<const JoinedPair> links, std::size_t count,
                                     std::uint64_t seed);

}  // namespace sameish::matching
