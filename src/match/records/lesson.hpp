// The questions from which a correction learns, and its fit to them.
#pragma once

#include <unordered_map>
#include <vector>

#include "match/records/pair_scorer.hpp"
#include "match/score/softmax_regression.hpp"

namespace sameish::matching::records {

/// The standard deviations of the prior on each weight, about its present value.
struct Leeway {
  std::array<double, kContexts> by_context{};  ///< In the order of `Context`.
  double by_comparison = 0;
  double by_word = 0;
};

class Lesson {
 public:
  explicit Lesson(const PairScorer& scorer) : scorer_(scorer) {}

  /// Adds a block's pair as an option of the next question, with `more` on top of its log-odds.
  /// Its leads are taken as if the record `gone` were not there.
  void add_option(std::size_t block, std::size_t pair, float more, std::uint32_t gone = kNone);
  /// Ends a question over the options that were added since the last.
  void ask(std::size_t answer, double weight, double unlabelled_odds = 0);

  std::size_t options() const { return questions.offsets.size(); }

  /// Adds what the questions teach.
  void teach(const Leeway& leeway, Correction& correction) const;

  Questions questions;

 private:
  const PairScorer& scorer_;
  struct Word {
    std::uint32_t hash = 0;
    std::size_t questions = 0;
    std::size_t last_question = kNone;
  };
  std::vector<Word> words_;
  std::unordered_map<std::uint32_t, std::uint32_t> word_places_;
};

}  // namespace sameish::matching::records
