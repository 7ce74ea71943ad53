#include "match/records/anchors.hpp"

#include <algorithm>
#include <cmath>

#include "match/records/mixture.hpp"

namespace sameish::matching::records {
namespace {

/// At most this share of the matches are below this level.
struct Limit {
  Level level;
  double share;
};

/// Loose enough for titles that two shops wrote apart, the least alike matches that we know.
/// They were set on tables of products, citations and people.
std::span<const Limit> limits_of(FieldKind kind, bool often_equal) {
  static constexpr std::array<Limit, 4> kOfText{
      {{3, 0.2}, {kSimilar, 0.55}, {8, 0.8}, {kOneEdit, 0.6}}};
  static constexpr std::array<Limit, 1> kOfCodes{{{kExact, 0.35}}};
  if (kind == FieldKind::code) return kOfCodes;
  return std::span(kOfText).first(kind != FieldKind::text ? 1 : often_equal ? 4 : 3);
}

/// A factor of twenty. Beyond that, the data are believed over the limit.
constexpr double kMostPenalty = 3;

/// Drops the codes that number the records and not the things, such as a source's own ids: they
/// differ even where all other identifying fields agree.
void drop_serial_numbers(const Values& values, const Block& block,
                         std::vector<std::uint32_t>& fields) {
  std::vector<std::uint32_t> suspects;
  std::vector<std::uint32_t> others;
  for (const std::uint32_t number : fields) {
    const FieldValues& field = values.fields[number];
    const auto with_digits = std::ranges::count_if(
        field.values, [](const Value& value) { return !value.codes().empty(); });
    const bool is_code =
        field.kind == FieldKind::code ||
        (field.mean_words < 1.5 && 10 * with_digits > 9 * std::ssize(field.values));
    (is_code && field.collisions < 3.0 / values.size() ? suspects : others).push_back(number);
  }
  for (const std::uint32_t suspect : suspects) {
    double twins = 0;
    double agreeing = 0;
    for (std::size_t pair = 0; pair < block.searched; ++pair) {
      const auto pattern = block.pattern(pair);
      const int level = level_in(pattern, suspect);
      if (level < 0 || !looks_like_match(pattern, others)) continue;
      ++twins;
      agreeing += level == kExact ? 1 : 0;
    }
    // In a real identifier, most of them would agree.
    if (twins >= std::min(10.0, 0.05 * block.smaller_side) && agreeing < 0.02 * twins)
      std::erase(fields, suspect);
  }
}

}  // namespace

std::vector<std::uint32_t> identifying_fields(const Values& values, const Block& block,
                                              std::span<const ByLevel> seen) {
  const auto pairs_with = [&](std::uint32_t field) { return sum_of(seen[main_aspect(field)]); };
  std::vector<std::uint32_t> present;
  for (std::uint32_t field = 0; field < values.fields.size(); ++field) {
    if (pairs_with(field) > 0) present.push_back(field);
  }
  const auto information = [&](std::uint32_t field) {
    return -pairs_with(field) * std::log(values.fields[field].collisions + 1.0 / values.size());
  };
  std::ranges::stable_sort(present, std::greater{}, information);
  std::vector<std::uint32_t> fields;
  for (const std::uint32_t field : present) {
    if (values.fields[field].identifying || values.fields[field].kind == FieldKind::inner_codes)
      fields.push_back(field);
  }
  drop_serial_numbers(values, block, fields);
  // These sources may share none of the identifying fields, and still have others in common.
  if (fields.empty() && !present.empty()) fields.push_back(present.front());
  fields.resize(std::min(fields.size(), kMostSiblingClasses));
  return fields;
}

bool looks_like_match(std::span<const Comparison> pattern,
                      std::span<const std::uint32_t> identifying) {
  std::size_t similar = 0;
  for (const std::uint32_t field : identifying) {
    const int level = level_in(pattern, field);
    if (level >= 0 && level < kSimilar) return false;
    similar += level >= 0 ? 1 : 0;
  }
  return similar > 0 && 2 * similar >= identifying.size();
}

ByLevel expected_of_matches(const ByLevel& seen) {
  // Two in five are equal, one in eight is mistyped, and the rest thin out towards no likeness.
  ByLevel expected{};
  for (Level level = 0; level < kOneEdit; ++level) expected[level] = 0.475 * (level + 2) / 65;
  expected[kOneEdit] = 0.125;
  expected[kExact] = 0.4;
  // What falls on a high level that never occurs goes to the other high ones.
  const auto high = std::span(expected).subspan(kSimilar);
  const double before = sum_of(high);
  for (Level level = 0; level < kLevels; ++level)
    expected[level] *= std::min(1.0, 0.01 + seen[level] / 3);
  const double after = sum_of(high);
  for (double& share : high) share *= before / after;
  return normalised(expected);
}

void make_monotone(FieldKind kind, const ByLevel& strangers, ByLevel& matches) {
  // Pool adjacent violators. A mistyped quantity is no nearer than a near one, so it stays out.
  struct Pool {
    double matches;
    double strangers;
    Level first;
  };
  const auto is_ordered = [&](Level level) { return level != kOneEdit || !is_quantity(kind); };
  std::vector<Pool> pools;
  for (Level level = 0; level < kLevels; ++level) {
    if (!is_ordered(level)) continue;
    Pool pool{matches[level], strangers[level], level};
    for (; !pools.empty() &&
           pools.back().matches * pool.strangers > pool.matches * pools.back().strangers;
         pools.pop_back()) {
      pool = {pool.matches + pools.back().matches, pool.strangers + pools.back().strangers,
              pools.back().first};
    }
    pools.push_back(pool);
  }
  for (const Pool& pool : pools) {
    for (Level level = pool.first; level < kLevels; ++level) {
      if (is_ordered(level)) matches[level] = strangers[level] * pool.matches / pool.strangers;
    }
  }
}

void limit_disagreement(FieldKind kind, bool often_equal, const ByLevel& counts, ByLevel& matches,
                        ByLevel& penalties) {
  ByLevel steps{};
  for (const auto& [level, share] : limits_of(kind, often_equal)) {
    const double low = sum_of(std::span(counts).first(level));
    const double excess = std::log((low + 0.01) / (sum_of(counts) - low + 1) * (1 - share) / share);
    steps[level] = std::clamp(penalties[level - 1] - penalties[level] + excess, 0.0, kMostPenalty);
    const double held = sum_of(std::span(matches).first(level));
    if (held <= share) continue;
    for (Level other = 0; other < kLevels; ++other)
      matches[other] *= other < level ? share / held : (1 - share) / (1 - held);
  }
  for (Level level = 0; level < kLevels; ++level)
    penalties[level] = sum_of(std::span(steps).subspan(level + 1U));
}

}  // namespace sameish::matching::records
