// A model's probability for any pair: the mixture, then the correction, then the competition.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "match/decide/scored_pairs.hpp"
#include "match/records/competition.hpp"
#include "match/records/context.hpp"
#include "match/records/mixture.hpp"
#include "match/records/model.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {

/// Records that are more likely duplicates than not, inside each source, joined.
Labels duplicate_groups(const Prepared& prepared, const Constraints& constraints,
                        std::span<const std::vector<float>> probabilities);

/// Takes a block's number, and a first guess at the probabilities of its pairs.
using RarityOfBlock = std::function<Rarity(std::size_t, std::span<const float>)>;

/// Records are numbered as in `Values`, and `a` is before `b`. All arguments must outlive it.
class PairScorer {
 public:
  /// Records that are `absent` take no part, as if they had not been given. `rarity` is for
  /// records that are only a part of all, and so cannot show what is rare.
  PairScorer(const Prepared& prepared, const Constraints& constraints, const Model& model,
             std::vector<bool> absent = {}, const RarityOfBlock& rarity = {});
  PairScorer(const PairScorer&) = delete;
  PairScorer& operator=(const PairScorer&) = delete;

  PairScore score(std::uint32_t a, std::uint32_t b) const;
  /// Whether two pairs are of equal rows, and so need be scored only once.
  bool score_alike(Pair first, Pair second) const;

  struct ScoredBlock {
    MixtureWeights weights;
    Rarity rarity{};
    /// Of the candidates.
    std::vector<float> mixture_odds{};
    std::vector<float> log_odds{};
    std::vector<float> without_leads{};  ///< Across sources: the same, whatever its rivals.
    std::vector<float> probabilities{};
    Competition competition{};
    Rivals rivals{};
  };
  const ScoredBlock& scored(std::size_t block) const { return blocks_[block]; }
  /// The lead is taken as if `gone`, the partner of one of the ends, were not there.
  PairContext context_of(std::size_t block, Pair pair, std::span<const Comparison> pattern,
                         float likeness, std::uint32_t gone = kNone) const;
  float corrected(std::size_t block, std::span<const Comparison> pattern,
                  const PairContext& context) const;

  const Prepared& prepared() const { return prepared_; }
  const Constraints& constraints() const { return constraints_; }
  const Model& model() const { return model_; }
  const Labels& groups() const { return groups_; }
  bool is_absent(std::uint32_t record) const { return !absent_.empty() && absent_[record]; }

 private:
  void score_block(std::size_t number, const RarityOfBlock& rarity_of_block);
  void compete(std::size_t number, std::span<const float> log_odds);
  PairContext context_of(std::size_t block, Pair pair, ClassOdds odds, float rarity, float likeness,
                         std::uint32_t gone) const;

  const Prepared& prepared_;
  const Constraints& constraints_;
  const Model& model_;
  std::vector<bool> absent_;
  Labels groups_;
  std::vector<ScoredBlock> blocks_;
};

}  // namespace sameish::matching::records
