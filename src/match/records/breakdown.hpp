// What the record model says of a pair, and of a field. Records are named by their places in
// `Records`, and a < b.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sameish::matching::records {

struct ScoredPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  /// The log-odds of a match in bits, before the pair competes with others.
  float match_weight = 0;
  float probability = 0;
};

/// How a pair compares in one field, and what that adds to its match weight.
struct FieldScore {
  enum class Outcome : std::uint8_t { same, similar, different };
  std::uint32_t field = 0;  ///< A place in `Schema::fields`.
  Outcome outcome = Outcome::same;
  std::string level;  ///< In words: "same", "one edit", "70% alike", "within 7 days".
  float bits = 0;
};

/// The parts add up to the pair's match weight, in bits.
struct Breakdown {
  float prior = 0;
  std::vector<FieldScore> fields;  ///< Those that both records have.
  /// What no one field gives: that the pair looks like lookalikes, which differ in one field and
  /// share the rest; how alike the whole records are; and what known links have taught.
  float context = 0;
};

/// What a field weighs, in bits, where the most matches are: inside a source or across two.
struct FieldWeight {
  struct Level {
    std::string name;
    float bits = 0;
    float of_matches = 0;      ///< The share at this level: Fellegi and Sunter's m.
    float of_non_matches = 0;  ///< Their u.
  };
  std::uint32_t field = 0;
  bool compared = false;     ///< Not if it is constant, a row number or without a counterpart.
  bool identifying = false;  ///< Whether matches must mostly agree on it.
  float agreeing = 0;        ///< For a value of usual rarity.
  float differing = 0;
  std::vector<Level> levels;  ///< Those that occur, from the least alike up.
};

}  // namespace sameish::matching::records
