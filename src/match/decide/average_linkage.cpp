#include "match/decide/average_linkage.hpp"

#include <array>
#include <memory_resource>
#include <numeric>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "match/decide/pair_memo.hpp"

namespace sameish::matching {
namespace {

/// The mean of this many pairs is within about 0.07 of that of all.
constexpr std::size_t kMostPairsAveraged = 48;
/// A merge this close to the best that waits is taken at once. Otherwise each merge into a large
/// cluster would have all the others weighed again.
constexpr float kNearlyBest = 0.02F;
/// A known link between two items says that their whole clusters are one. So small known groups
/// wait until the merges this sure are made; joined first, they would only be torn from one side.
constexpr float kKnownAfter = 0.8F;
constexpr std::size_t kLargestLateGroup = 4;
/// A row with few cells can suit two groups whose other pairs clash, being less probable than this.
constexpr float kClash = 0.01F;
constexpr float kWeightOfClashes = 0.7F;
/// Clusters that are likelier one than not have at most 40% of clashes, so the chance that this
/// many of their pairs all clash is under 1 in 200.
constexpr std::size_t kFirstPairs = 6;
/// Turns. The further ahead, the more clusters have changed by the time of theirs.
constexpr std::size_t kScoredAhead = 1024;
/// About how many pairs are scored for each candidate, where clusters are large.
constexpr std::size_t kPairsOfCandidate = 4;

struct Cluster {
  std::vector<std::uint32_t> members;
  std::vector<std::uint32_t> rejected;  ///< Items that may not join it.
  float probability = 1;                ///< That of its weakest merge.
};

/// Shared by the components, each of which touches only its own items.
class Clusters {
 public:
  Clusters(const MergeRules& rules, std::span<const Pair> known)
      : rules_(&rules),
        exclusions_(rules.exclusions),
        roots_(indices_below(rules.sources.size())),
        clusters_(roots_.size()) {
    for (const std::uint32_t item : roots_) clusters_[item].members = {item};
    for (const Pair pair : rules.rejected) {
      clusters_[first_of(pair)].rejected.push_back(second_of(pair));
      clusters_[second_of(pair)].rejected.push_back(first_of(pair));
    }
    join_all(rules.joined);
    join_all(known);
  }

  std::uint32_t root(std::uint32_t item) const { return roots_[item]; }
  Members members(std::uint32_t item) const { return clusters_[root(item)].members; }

  bool may_join(std::uint32_t a, std::uint32_t b) const {
    if (root(a) == root(b) || exclusions_.exclude(root(a), root(b))) return false;
    if (members(a).size() > members(b).size()) std::swap(a, b);
    return std::ranges::find_first_of(clusters_[root(a)].rejected, members(b)) ==
               clusters_[root(a)].rejected.end() &&
           !(rules_->clash && rules_->clash(members(a), members(b)));
  }

  /// Whether the two have different things of one source that holds each once, or of `any` source.
  bool crowd_a_source(std::uint32_t a, std::uint32_t b, bool any) const {
    if (members(a).size() > members(b).size()) std::swap(a, b);
    return std::ranges::any_of(members(a), [&](std::uint32_t one) {
      const std::uint32_t source = rules_->sources[one];
      return source != kNone && (any || rules_->holds_once[source]) &&
             std::ranges::any_of(members(b), [&](std::uint32_t other) {
               return rules_->sources[other] == source &&
                      (rules_->originals.empty() ||
                       rules_->originals[one] != rules_->originals[other]);
             });
    });
  }

  /// Returns the merge's probability, which is never above that of an earlier one in the cluster.
  float join(std::uint32_t a, std::uint32_t b, float probability) {
    if (members(a).size() < members(b).size()) std::swap(a, b);
    exclusions_.absorb(root(a), root(b));
    Cluster& kept = clusters_[root(a)];
    const Cluster gone = std::exchange(clusters_[root(b)], {});
    for (const std::uint32_t member : gone.members) roots_[member] = root(a);
    kept.members.insert(kept.members.end(), gone.members.begin(), gone.members.end());
    kept.rejected.insert(kept.rejected.end(), gone.rejected.begin(), gone.rejected.end());
    return kept.probability = std::min({probability, kept.probability, gone.probability});
  }

  void join_all(std::span<const Pair> pairs) {
    for (const Pair pair : pairs) {
      if (root(first_of(pair)) != root(second_of(pair))) join(first_of(pair), second_of(pair), 1);
    }
  }

 private:
  const MergeRules* rules_;
  data::Exclusions exclusions_;  ///< A root stands for its cluster.
  Labels roots_;
  std::vector<Cluster> clusters_;
};

/// The candidates of one connected component, waiting for their turns.
class MergeQueue {
 public:
  MergeQueue(const MergeRules& rules, std::span<const Merge> candidates, Clusters& clusters,
             PairMemo& memo)
      : rules_(rules), candidates_(candidates), clusters_(clusters), memo_(memo) {
    fresh_.reserve(candidates.size());
    for (std::uint32_t at = 0; at < candidates.size(); ++at)
      fresh_.push_back(make_pair_key(falling_key(candidates[at].probability), at));
    sort_pairs(fresh_);
  }

  void merge_down_to(float least, std::vector<Merge>& merges) {
    for (std::optional<Turn> turn; (turn = next()) && std::get<0>(*turn) >= least;) {
      auto [probability, order, weighed_size] = *turn;
      pop(*turn);
      const Merge& candidate = candidates_[-order];
      const std::uint32_t a = clusters_.root(candidate.a);
      const std::uint32_t b = clusters_.root(candidate.b);
      if (a == b) continue;
      const std::size_t size = clusters_.members(a).size() + clusters_.members(b).size();
      if (probability != kByKey && size != weighed_size) {
        // Another candidate may have had these two weighed, as they are now.
        if (std::exchange(weighed_sizes_[unordered_pair(a, b)], size) == size) continue;
        if (clusters_.crowd_a_source(a, b, false)) continue;
        probability = cohesion(clusters_.members(a), clusters_.members(b), candidate.probability);
        if (probability < kLeastMerge) continue;
        if (const auto best = next(); best && probability < std::get<0>(*best) - kNearlyBest) {
          put_back_.emplace(probability, order, size);
          continue;
        }
      }
      if (clusters_.may_join(a, b))
        merges.push_back({candidate.a, candidate.b, clusters_.join(a, b, probability)});
    }
  }

 private:
  /// A probability, its candidate's place negated, and how many items it was worked out over.
  using Turn = std::tuple<float, std::ptrdiff_t, std::size_t>;

  std::optional<Turn> next() const {
    std::optional<Turn> best;
    if (taken_ < fresh_.size()) {
      const std::ptrdiff_t at = second_of(fresh_[taken_]);
      best = {candidates_[at].probability, -at, 2};
    }
    return put_back_.empty() || put_back_.top() < best ? best : put_back_.top();
  }

  void pop(const Turn& turn) {
    if (!put_back_.empty() && put_back_.top() == turn) return put_back_.pop();
    if (taken_ % kScoredAhead == 0 && taken_ + kScoredAhead <= fresh_.size() && thread_count() > 1)
      score_ahead();
    ++taken_;
  }

  /// Merges are made one by one, and one component may hold most of the items. So all threads fill
  /// the memo with the pairs that the next turns are likely to ask for.
  void score_ahead() {
    std::vector<Pair> roots;
    for (const Pair key : std::span(fresh_).subspan(taken_, kScoredAhead)) {
      const auto& [a, b, probability] = candidates_[second_of(key)];
      if (clusters_.root(a) != clusters_.root(b))
        roots.push_back(unordered_pair(clusters_.root(a), clusters_.root(b)));
    }
    sort_unique(roots);
    parallel_ranges(roots.size(), 4, [&](std::size_t begin, std::size_t end) {
      for (const Pair pair : std::span(roots).subspan(begin, end - begin)) {
        const Members a = clusters_.members(first_of(pair));
        const Members b = clusters_.members(second_of(pair));
        const auto weighed = weighed_sizes_.find(pair);
        if (weighed == weighed_sizes_.end() || weighed->second != a.size() + b.size())
          cohesion(a, b, 0);
      }
    });
  }

  /// The probability that two clusters are one thing, from that of some of the pairs between them.
  float cohesion(Members a, Members b, float if_unscored) {
    if (a.size() > b.size()) std::swap(a, b);
    const std::size_t of_a = std::min<std::size_t>(a.size(), 6);
    const std::size_t of_b = std::min(b.size(), kMostPairsAveraged / of_a);
    float sum = 0;
    float clashes = 0;
    std::array<float, kMostPairsAveraged> best_a{};
    std::array<float, kMostPairsAveraged> best_b{};
    std::array<Pair, kMostPairsAveraged> drawn{};
    for (std::size_t j = 0; j < of_b; ++j) {
      const std::uint32_t other = b[j * b.size() / of_b];
      for (std::size_t i = 0; i < of_a; ++i)
        memo_.fetch_ahead(drawn[i * of_b + j] = unordered_pair(a[i * a.size() / of_a], other));
    }
    const auto probability_of = [&](std::size_t i, std::size_t j) {
      const Pair pair = drawn[i * of_b + j];
      const float own = memo_.of(pair, rules_.probability).value_or(if_unscored);
      // Two mentions of one thing need not be alike. The competition has weighed that they repeat
      // it.
      return own < 0.5F && rules_.holds_once.size() > 1 &&
                     rules_.sources[first_of(pair)] == rules_.sources[second_of(pair)]
                 ? if_unscored
                 : own;
    };
    // Most clusters that one candidate ties have nothing else in common, and a few pairs show it.
    std::size_t tried = 0;
    while (of_a * of_b > 2 * kFirstPairs && tried < kFirstPairs &&
           probability_of(tried % of_a, tried * of_b / kFirstPairs) < kClash)
      ++tried;
    if (tried == kFirstPairs) return 0;
    for (std::size_t i = 0; i < of_a; ++i) {
      for (std::size_t j = 0; j < of_b; ++j) {
        const float own = probability_of(i, j);
        sum += own;
        clashes += own < kClash ? 1 : 0;
        best_a[i] = std::max(best_a[i], own);
        best_b[j] = std::max(best_b[j], own);
      }
    }
    // Two spellings of one thing make many weak pairs, but each item has a good partner among
    // the others. Across a bridge, most have none.
    const float partnered =
        std::min(std::reduce(best_a.begin(), best_a.end()) / static_cast<float>(of_a),
                 std::reduce(best_b.begin(), best_b.end()) / static_cast<float>(of_b));
    const auto pairs = static_cast<float>(of_a * of_b);
    return (sum / pairs + partnered) / 2 * (1 - kWeightOfClashes * clashes / pairs);
  }

  const MergeRules& rules_;
  std::span<const Merge> candidates_;
  Clusters& clusters_;
  PairMemo& memo_;
  std::vector<Pair> fresh_;  ///< The candidates' places, by falling probability.
  std::size_t taken_ = 0;
  std::priority_queue<Turn> put_back_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<Pair, std::size_t> weighed_sizes_{&memory_};
};

/// Merges each connected component by itself. `late` are the known links not yet in `clusters`.
std::vector<Merge> merge_components(std::span<const Merge> candidates, const MergeRules& rules,
                                    std::span<const Pair> late, Clusters& clusters) {
  DisjointSets components(rules.sources.size());
  for (const Merge& candidate : candidates) components.join(candidate.a, candidate.b);
  for (const std::span<const Pair> pairs : {rules.known, std::span(rules.joined)}) {
    for (const Pair pair : pairs) components.join(first_of(pair), second_of(pair));
  }
  const Labels labels = components.labels();
  const auto own_candidates = group_by_row<Merge>(labels.size(), [&](auto add) {
    for (const Merge& candidate : candidates) add(labels[candidate.a], candidate);
  });
  const auto own_links = group_by_row<Pair>(labels.size(), [&](auto add) {
    for (const Pair pair : late) add(labels[first_of(pair)], pair);
  });
  PairMemo memo(labels.size(), kPairsOfCandidate * candidates.size());
  constexpr std::size_t kGrain = 256;
  std::vector<std::vector<Merge>> parts(ceil_div(labels.size(), kGrain));
  parallel_ranges(labels.size(), kGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t component = begin; component < end; ++component) {
      MergeQueue queue(rules, own_candidates.row(component), clusters, memo);
      queue.merge_down_to(kKnownAfter, parts[begin / kGrain]);
      clusters.join_all(own_links.row(component));
      queue.merge_down_to(0, parts[begin / kGrain]);
    }
  });
  std::vector<Merge> merges = joined_rows(parts).entries;
  std::ranges::stable_sort(merges, std::greater(), &Merge::probability);
  return merges;
}

}  // namespace

std::vector<Merge> average_linkage(std::vector<Merge> candidates, const MergeRules& rules) {
  DisjointSets known(rules.sources.size());
  for (const Pair pair : rules.known) known.join(first_of(pair), second_of(pair));
  std::vector<std::uint32_t> sizes(rules.sources.size());
  for (std::uint32_t item = 0; item < sizes.size(); ++item) ++sizes[known.find(item)];
  std::vector<Pair> early;
  std::vector<Pair> late;
  for (const Pair pair : rules.known)
    (sizes[known.find(first_of(pair))] <= kLargestLateGroup ? late : early).push_back(pair);

  const auto weak = std::ranges::stable_partition(
      candidates, [](const Merge& candidate) { return candidate.probability >= kLeastMerge; });
  Clusters clusters(rules, early);
  std::vector<Merge> merges =
      merge_components({candidates.begin(), weak.begin()}, rules, late, clusters);
  if (!late.empty()) {
    // With the known links first, some merges are needless, and some may be ruled out.
    clusters = Clusters(rules, rules.known);
    for (const auto& [a, b, probability] : std::exchange(merges, {})) {
      if (!clusters.may_join(a, b)) continue;
      clusters.join(a, b, probability);
      merges.push_back({a, b, probability});
    }
  }
  std::ranges::stable_sort(weak, std::greater(), &Merge::probability);
  for (const auto& [a, b, probability] : weak) {
    const bool is_alone = clusters.members(a).size() == 1 || clusters.members(b).size() == 1;
    // So weak a pair is no reason to think that one of several sources has a duplicate.
    if (is_alone && !clusters.crowd_a_source(a, b, rules.holds_once.size() > 1) &&
        clusters.may_join(a, b))
      merges.push_back({a, b, clusters.join(a, b, probability)});
  }
  return merges;
}

std::span<const Merge> merges_from(std::span<const Merge> merges, double threshold) {
  return {merges.begin(), std::ranges::partition_point(merges, [&](const Merge& merge) {
            return merge.probability >= threshold;
          })};
}

Labels replay(Labels clusters, std::span<const Merge> merges,
              FunctionRef<void(const Merge&, Members, Members)> visit) {
  const SparseRows<std::uint32_t> at_start = members_by_label(clusters);
  std::vector<std::vector<std::uint32_t>> grown(at_start.rows());
  const auto members = [&](std::uint32_t cluster) {
    return grown[cluster].empty() ? at_start.row(cluster) : Members(grown[cluster]);
  };
  constexpr std::size_t kAhead = 8;
  for (const Merge& merge : merges) {
    if (const auto later = merges.subspan(&merge - merges.data()); later.size() > 2 * kAhead) {
      for (const auto end : {&Merge::a, &Merge::b}) {
        prefetch(&clusters[later[2 * kAhead].*end]);
        prefetch(&grown[clusters[later[kAhead].*end]]);
        prefetch(&at_start.offsets[clusters[later[kAhead].*end]]);
      }
    }
    std::uint32_t kept = clusters[merge.a];
    std::uint32_t gone = clusters[merge.b];
    visit(merge, members(kept), members(gone));
    if (members(kept).size() < members(gone).size()) std::swap(kept, gone);
    if (grown[kept].empty())
      grown[kept].assign(at_start.row(kept).begin(), at_start.row(kept).end());
    for (const std::uint32_t item : members(gone)) {
      clusters[item] = kept;
      grown[kept].push_back(item);
    }
    grown[gone] = std::vector<std::uint32_t>();
  }
  return renumbered(clusters);
}

}  // namespace sameish::matching
