#include "match/records/populations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "match/records/content_order.hpp"
#include "match/records/prepared.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {
namespace {

/// Two rows agree in their first r min-hashes with the rth power of their words' Jaccard index. So
/// these depths go from rows that share a word to those that share nearly all.
constexpr std::array<std::size_t, 4> kDepths{1, 2, 4, 8};
using DepthKeys = std::array<std::uint32_t, kDepths.size()>;

/// The log of 20, the Bayes factor from which Kass and Raftery (1995) call evidence strong.
constexpr double kStrongEvidence = 3;

// Bounds on the time.
constexpr std::size_t kRowsForStopWords = 1000;
constexpr std::size_t kMostKeysOfDepth = 16'384;

/// Calls `visit(hash)` for the runs of letters and digits in a row, each tied to its heading.
template <class Visit>
void for_each_word(std::span<const Cell> cells, std::span<const std::uint32_t> headings,
                   const Visit& visit) {
  for (const auto& [column, text] : cells) {
    if (headings[column] == kNone) continue;
    for (auto at = text.begin(); at != text.end();) {
      const auto is_inside = [](unsigned char byte) {
        return byte > 127 || std::isalnum(byte) != 0;
      };
      const auto begin = std::find_if(at, text.end(), is_inside);
      at = std::find_if_not(begin, text.end(), is_inside);
      if (begin != at) visit(headings[column] ^ text::hash_of({begin, at}));
    }
  }
}

/// Those that over a tenth of some source's rows have. The month or the branch that a slice was cut
/// by is among them.
std::vector<std::uint32_t> stop_words(const Records& records, const Schema& schema,
                                      std::span<const std::uint32_t> headings) {
  constexpr std::size_t kFewestRows = 5;
  const std::vector<std::uint32_t> order = content_order(records, records.sources, schema.columns);
  std::vector<std::uint32_t> stops;
  for (auto begin = order.begin(); begin != order.end();) {
    const auto end =
        std::ranges::upper_bound(begin, order.end(), records.sources[*begin], {},
                                 [&](std::uint32_t one) { return records.sources[one]; });
    const std::size_t rows = std::min<std::size_t>(end - begin, kRowsForStopWords);
    std::unordered_map<std::uint32_t, std::size_t> counts;
    for (const std::uint32_t record : std::span(std::exchange(begin, end), rows)) {
      for_each_word(records.cells.row(record), headings, [&](std::uint32_t word) {
        if (++counts[word] == std::max(kFewestRows, rows / 10)) stops.push_back(word);
      });
    }
  }
  text::keep_distinct(stops);
  return stops;
}

/// 0 for a row with no word.
std::vector<DepthKeys> keys_of_rows(const Records& records, const Schema& schema) {
  std::vector<std::uint32_t> headings;
  headings.reserve(schema.columns.size());
  for (const ColumnFormat& format : schema.columns)
    headings.push_back(format.kind == FieldKind::row_number ? kNone
                                                            : text::hash_of(format.column.name));
  const std::vector<std::uint32_t> stops = stop_words(records, schema, headings);

  std::array<std::uint32_t, kDepths.back()> factors{};
  Random random(0);
  for (std::uint32_t& factor : factors) factor = static_cast<std::uint32_t>(random.next()) | 1;
  std::vector<DepthKeys> keys(records.sources.size());
  parallel_each(keys.size(), [&](std::size_t record) {
    std::array<std::uint32_t, kDepths.back()> least{};
    least.fill(kNone);
    for_each_word(records.cells.row(record), headings, [&](std::uint32_t word) {
      if (std::ranges::binary_search(stops, word)) return;
      for (std::size_t at = 0; at < least.size(); ++at)
        least[at] = std::min(least[at], word * factors[at]);
    });
    for (std::size_t depth = 0; depth < kDepths.size() && least[0] != kNone; ++depth) {
      keys[record][depth] = text::hash_of(
          {reinterpret_cast<const char*>(least.data()), kDepths[depth] * sizeof least[0]});
    }
  });
  return keys;
}

/// The rows that agree at one depth.
struct Likes {
  std::size_t count = 0;  ///< Of the rows whose key an earlier row has.
  /// A row for each key that several records have. Keys are hashes, so the first are a fair sample.
  SparseRows<std::uint32_t> sources;
};

Likes likes_at(std::size_t depth, std::span<const DepthKeys> keys,
               std::span<const std::uint32_t> sources) {
  /// So many rows of one key show as much as any more would.
  constexpr std::size_t kMostOfKey = 256;
  std::vector<Pair> sorted;
  sorted.reserve(keys.size());
  for (std::size_t record = 0; record < keys.size(); ++record) {
    if (keys[record][depth] != 0)
      sorted.push_back(make_pair_key(keys[record][depth], sources[record]));
  }
  sort_pairs(sorted);

  Likes likes;
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && first_of(sorted[end]) == first_of(sorted[begin])) ++end;
    if (end - begin < 2 || end - begin > kMostOfKey) continue;
    likes.count += end - begin - 1;
    if (likes.sources.entries.size() >= kMostKeysOfDepth) continue;
    std::ranges::transform(std::span(sorted).subspan(begin, end - begin),
                           std::back_inserter(likes.sources.entries), second_of);
    likes.sources.end_row();
  }
  return likes;
}

/// The pairs inside each side, and across. A row counts once, however many likes it has. `side_of`
/// gives kNone for a source that is left out.
template <class SideOf>
std::pair<std::vector<double>, double> count_likes(const Likes& likes, std::size_t sides,
                                                   const SideOf& side_of) {
  std::vector<double> inside(sides);
  std::vector<double> holders(sides);
  double across = 0;
  Labels held_by;
  for (std::size_t key = 0; key < likes.sources.rows(); ++key) {
    held_by.clear();
    std::ranges::transform(likes.sources.row(key), std::back_inserter(held_by), side_of);
    std::erase(held_by, kNone);
    if (held_by.size() < 2) continue;
    const auto all = static_cast<double>(held_by.size());
    for (const std::uint32_t side : held_by) ++holders[side];
    for (const std::uint32_t side : held_by) {
      const double own = std::exchange(holders[side], 0);
      inside[side] += own * (own - 1) / (all - 1) / 2;
      across += own * (all - own) / (all - 1) / 2;
    }
  }
  return {std::move(inside), across};
}

/// The log of the Bayes factor for slices, where rows have found so many likes `inside` their side
/// and `across`. `even` is the log of the ratio of the two that the sides' sizes would give.
double evidence_of_slices(double inside, double across, double even) {
  /// Of the log of the true ratio. That of slices is within a factor of two of the even one, and
  /// that of registers within a hundred.
  constexpr std::array kDeviations{0.35, 2.3};
  constexpr int kShifts = 81;
  const auto shift_at = [](int place) { return 0.2 * (place - (kShifts - 1) / 2.0); };
  std::array<double, kShifts> likelihoods{};
  for (int place = 0; place < kShifts; ++place) {
    const double odds = even + shift_at(place);
    likelihoods[place] = inside * odds - (inside + across) * std::log1p(std::exp(odds));
  }

  const double most = std::ranges::max(likelihoods);
  std::array<double, 2> marginals{};
  for (std::size_t kind = 0; kind < 2; ++kind) {
    for (int place = 0; place < kShifts; ++place) {
      const double z = shift_at(place) / kDeviations[kind];
      marginals[kind] += std::exp(likelihoods[place] - most - z * z / 2) / kDeviations[kind];
    }
  }
  return std::log(marginals[0] / marginals[1]);
}

/// Joins halves of the sources, so that the later tests are of large groups, which show more.
class PopulationFinder {
 public:
  PopulationFinder(const Records& records, const Schema& schema, std::size_t sources)
      : populations_(indices_below(sources)), sizes_(count_by_label(records.sources)) {
    sizes_.resize(sources);
    source_sizes_ = sizes_;
    for (std::uint32_t source = 0; source < sources; ++source) largest_.push_back(rows(source));
    slices_.assign(sources, 1);
    const std::vector<DepthKeys> keys = keys_of_rows(records, schema);
    parallel_for(kDepths.size(), [&](std::size_t depth) {
      by_depth_[depth] = likes_at(depth, keys, records.sources);
    });
  }

  Labels find() && {
    const auto sources = static_cast<std::uint32_t>(populations_.size());
    const Labels found = among(0, sources);
    if (found.size() == sources) return {};
    // Those that were too small to show anything get a second test, against the most slices.
    const std::uint32_t chief = std::ranges::max(found, {}, [&](auto one) { return slices_[one]; });
    for (const std::uint32_t own : found) {
      if (own != chief && log_odds_of_one({chief, own}) > 0) join(chief, own);
    }
    return slices_list_each_once(chief) ? Labels() : renumbered(populations_);
  }

 private:
  double rows(std::uint32_t population) const {
    return std::max(1.0, static_cast<double>(sizes_[population]));
  }

  /// The populations of these sources, each named by its first.
  Labels among(std::uint32_t begin, std::uint32_t end) {
    if (end - begin == 1) return {begin};
    Labels found = among(begin, std::midpoint(begin, end));
    const std::size_t earlier = found.size();
    for (const std::uint32_t own : among(std::midpoint(begin, end), end)) {
      std::pair<double, std::uint32_t> best(0, own);
      // Once the populations are too many for a block each, a few fewer would gain nothing.
      for (std::size_t at = 0; at < earlier && !is_pooled(earlier); ++at)
        best = std::max(best, {log_odds_of_one({found[at], own}), found[at]});
      if (best.second == own) {
        found.push_back(own);
      } else {
        join(best.second, own);
      }
    }
    return found;
  }

  void join(std::uint32_t into, std::uint32_t own) {
    sizes_[into] += sizes_[own];
    slices_[into] += slices_[own];
    largest_[into] = std::max(largest_[into], largest_[own]);
    std::ranges::replace(populations_, own, into);
  }

  double prior_log_odds_of_one(std::array<std::uint32_t, 2> sides) const {
    // A lone file beside k slices is one more at odds of k, as in the Chinese restaurant process.
    const auto [fewer, more] = std::minmax(slices_[sides[0]], slices_[sides[1]]);
    const double of_one_more = fewer == 1 && more > 1 ? std::log(more) : -HUGE_VAL;
    // Two files are given to be linked, short of strong evidence. Thirty are mostly one export.
    const double sources = std::min(30.0, static_cast<double>(populations_.size()));
    // A short list is looked up in a long one. Slices are mostly of like sizes.
    const double unevenness = std::log(largest_[sides[0]] / largest_[sides[1]]);
    return std::max(of_one_more, -kStrongEvidence + 2 * std::log(sources / 2) -
                                     std::min(3.0, unevenness * unevenness));
  }

  /// Whether the closest likes share most of their words. From one depth to a deeper one, likes
  /// thin out by a power of the share that they have in common.
  bool likes_are_copies() const {
    constexpr std::size_t kLast = kDepths.size() - 1;
    return by_depth_[kLast].count << (kDepths[kLast] - kDepths[kLast - 1]) >
           by_depth_[kLast - 1].count;
  }

  /// That two groups of sources are slices of one population.
  double log_odds_of_one(std::array<std::uint32_t, 2> sides) const {
    const auto side_of = [&](std::uint32_t source) -> std::uint32_t {
      if (populations_[source] == sides[0]) return 0;
      return populations_[source] == sides[1] ? 1 : kNone;
    };
    double evidence = 0;
    for (const Likes& likes : by_depth_) {
      const auto [inside, across] = count_likes(likes, sides.size(), side_of);
      const auto evidence_of_side = [&](std::size_t side) {
        const double own = std::max(rows(sides[side]) - 1, 0.5);
        return evidence_of_slices(inside[side], across, std::log(own / 2 / rows(sides[1 - side])));
      };
      // Both sides count the pairs across, so only one has a say: the one that is more against.
      evidence += std::min(evidence_of_side(0), evidence_of_side(1));
    }
    // Mere lookalikes are spread as evenly over registers that share nothing.
    if (!likes_are_copies()) evidence = std::min(evidence, kStrongEvidence);
    return prior_log_odds_of_one(sides) + evidence;
  }

  /// Small registers join by chance, and groups of them then look like slices. Only all together
  /// show that a row's likes are never in its own source.
  bool slices_list_each_once(std::uint32_t population) const {
    double pairs_inside = 0;
    for (std::size_t source = 0; source < populations_.size(); ++source) {
      const auto size = static_cast<double>(source_sizes_[source]);
      if (populations_[source] == population) pairs_inside += size * (size - 1);
    }
    const double pairs_across = rows(population) * (rows(population) - 1) - pairs_inside;
    if (pairs_inside == 0 || pairs_across == 0) return false;

    const double even = pairs_inside / pairs_across;
    const auto side_of = [&](std::uint32_t source) {
      return populations_[source] == population ? source : kNone;
    };
    double evidence = 0;
    for (const Likes& likes : by_depth_) {
      const auto [by_source, across] = count_likes(likes, populations_.size(), side_of);
      const double inside = std::accumulate(by_source.begin(), by_source.end(), 0.0);
      if (inside < even * across) evidence += evidence_of_slices(inside, across, std::log(even));
    }
    return evidence < -kStrongEvidence;
  }

  std::vector<std::size_t> source_sizes_;
  Labels populations_;
  std::vector<std::size_t> sizes_;  ///< By population, as the next two.
  std::vector<double> slices_;
  std::vector<double> largest_;  ///< The rows of its largest source.
  std::array<Likes, kDepths.size()> by_depth_;
};

}  // namespace

Labels find_populations(const Records& records, const Schema& schema, const Guidance& guidance,
                        std::size_t sources) {
  // A user who names a reference, or says whether there are duplicates, has said which they are.
  if (sources < 2 || guidance.reference || guidance.duplicates == false) return {};
  return guidance.duplicates ? Labels(sources) : PopulationFinder(records, schema, sources).find();
}

}  // namespace sameish::matching::records
