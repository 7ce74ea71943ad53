// Why two saved records are in one cluster, or are not.
#pragma once

#include <string>
#include <vector>

#include "match/records/breakdown.hpp"
#include "match/records/saved/saved_tables.hpp"
#include "sameish/explanation.hpp"

namespace sameish::matching::records {

struct Verdict {
  bool linked = false;
  float confidence = 0;  ///< Of the pair alone, before any constraint or competitor.
  std::string reason;
  Breakdown breakdown;
  /// Of each of its fields: the confidence if that alone spoke for the other answer.
  std::vector<float> otherwise;
  /// A few fields that would together give the other answer. Empty if none would, or if the fields
  /// did not decide.
  std::vector<std::uint32_t> decisive;

  DecidedBy decided_by = DecidedBy::fields;
  std::uint32_t field = kNone;  ///< The key, or the one that must agree.
  std::uint32_t third = kNone;  ///< The competitor, or the member that joins or parts the two.
};

Verdict judge_pair(const SavedTables& saved, std::uint32_t a, std::uint32_t b);

}  // namespace sameish::matching::records
