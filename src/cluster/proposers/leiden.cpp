#include "cluster/proposers/leiden.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cluster/levels.hpp"
#include "cluster/proposers/mending.hpp"
#include "cluster/proposers/own_rates.hpp"
#include "cluster/proposers/spectral.hpp"
#include "group/leiden.hpp"

namespace sameish::clustering {
namespace {

/// A pass over a graph with more edge ends takes a tenth of a second, and few are made.
bool passes_are_dear(const group::CommunityGraph& graph) {
  return graph.edges.entries.size() > 2'000'000;
}

Candidate communities_at(const Judge& judge, Labels labels, double resolution) {
  Candidate found{std::move(labels), 0, Proposer::leiden, 0, resolution};
  found.k = group::cluster_count(found.labels);
  found.description = judge.describe(found.labels);
  return found;
}

/// A candidate with the graph of its communities.
struct Rung {
  Candidate candidate;
  group::Contraction between;
};

Rung rung_of(const Judge& judge, group::Communities found, double resolution) {
  Candidate one{std::move(found.labels), found.between.edges.rows(), Proposer::leiden, 0,
                resolution};
  one.description = judge.describe(one.labels, found.between);
  return {std::move(one), std::move(found.between)};
}

Rung after_pass(const Judge& judge, const Labels& labels, double resolution,
                const OnProgress& progress) {
  return rung_of(judge, group::leiden_pass(judge.graph(), labels, resolution, progress),
                 resolution);
}

Candidate after_moves(const Judge& judge, Labels labels, double resolution,
                      const OnProgress& progress) {
  group::move_nodes(judge.graph(), labels, {resolution}, progress);
  return communities_at(judge, renumbered(labels), resolution);
}

Rung fitted_communities(const Judge& judge, Candidate groups, const OnProgress& progress) {
  // That of about a hundred communities with half of their edges inside.
  constexpr double kMiddleResolution = 10;
  const bool dear = passes_are_dear(judge.graph());
  const std::size_t most_passes = dear ? 2 : 8;
  // The partition hardly moves within such a factor of the resolution.
  const double near = dear ? 2 : 1.05;
  Rung rung{std::move(groups), {}};
  const Candidate& found = rung.candidate;
  // In large, faint communities the moves find only pairs. Those fit a resolution that is far too
  // high, and the way down would be long.
  if (dear && saving(found.description) <= 0) {
    rung = after_pass(judge, found.labels, kMiddleResolution, progress);
    if (saving(found.description) <= 0) return rung;
  }
  for (std::size_t pass = 0; pass < most_passes; ++pass) {
    rung = after_pass(judge, found.labels, found.description.resolution, progress);
    const double change = std::abs(std::log(found.description.resolution / found.resolution));
    if (change < std::log(near) && (dear || pass > 0)) break;
  }
  return rung;
}

/// For a rung that only merged communities. Where single nodes gain next to nothing by moving, a
/// whole pass is spared.
Candidate polished(const Judge& judge, const Candidate& merged, const OnProgress& progress) {
  constexpr double kSettled = 1e-3;  // Of the nats that the edges save.
  Candidate moved = after_moves(judge, merged.labels, merged.resolution, progress);
  if (moved.description.edges < (1 + kSettled) * merged.description.edges) return moved;
  return after_pass(judge, moved.labels, moved.resolution, progress).candidate;
}

Labels at_most(const group::CommunityGraph& graph, const Labels& labels, std::size_t k,
               Merging merging) {
  // At a finer rung's resolution, merging would go by size alone. K communities with half of their
  // edges inside have about this fitted resolution.
  const auto count = static_cast<double>(k);
  const double resolution = std::max(1.0, count / 2 / std::log(count + 1));
  return group::merged_to(
      graph, labels, k,
      merging == Merging::by_modularity ? std::optional(resolution) : std::nullopt);
}

/// Among communities of one size, one rate serves and there are no lumps. Among few, the spectrum
/// is sought too, which takes longer than a search for lumps does.
bool are_few_and_unequal(const Labels& labels) {
  std::vector<std::size_t> sizes(group::cluster_count(labels));
  for (const std::uint32_t label : labels) ++sizes[label];
  const auto [least, most] = std::ranges::minmax(sizes);
  return most > 2 * least && sizes.size() <= most_spectral_clusters(labels.size());
}

/// Unions of the communities, fine to coarse.
std::vector<Labels> coarser_ones(const group::CommunityGraph& graph, const Labels& labels,
                                 double resolution) {
  const group::Contraction between = group::contracted(graph, labels);
  const Labels apart = indices_below(between.edges.rows());
  std::vector<Labels> ladder;
  while (resolution > 1) {
    resolution /= 2;
    ladder.push_back(select(group::leiden_pass(between.graph(), apart, resolution).labels, labels));
  }
  return ladder;
}

/// Single nodes move, and no cluster is emptied.
void settle(const group::CommunityGraph& graph, Labels& labels, bool own_rates, double resolution) {
  if (own_rates)
    return move_by_own_rates(graph.edges, labels, std::vector(group::cluster_count(labels), true));
  group::move_nodes(graph, labels, {.resolution = resolution, .keeps_count = true});
}

Candidate merged_and_moved(const Judge& judge, const Candidate& start, std::size_t k,
                           Merging merging) {
  Candidate one{at_most(judge.graph(), completed(start.labels), k, merging),
                k,
                start.proposer,
                0,
                start.resolution,
                merging};
  one.is_mended = start.is_mended;
  settle(judge.graph(), one.labels, one.is_mended, judge.describe(one.labels).resolution);
  one.description = judge.describe(one.labels);
  return one;
}

}  // namespace

Candidate small_groups(const Judge& judge, const OnProgress& progress) {
  return after_moves(judge, indices_below(judge.graph().edges.rows()), 1, progress);
}

bool are_only_pairs(const Judge& judge, const Candidate& groups) {
  return passes_are_dear(judge.graph()) && 3 * groups.k > groups.labels.size() &&
         saving(groups.description) <= 0;
}

std::optional<Candidate> propose_settled(const Judge& judge, const Candidate& start,
                                         std::span<const Candidate> rungs) {
  const auto saves = [](const Candidate& one) { return saving(one.description) > 0; };
  if (!judge.has_plain_networks() || !passes_are_dear(judge.graph()) ||
      std::ranges::any_of(rungs, saves))
    return {};
  Labels labels = completed(start.labels);
  const Description before = judge.describe(labels);
  if (saving(before) <= 0) return {};
  settle(judge.graph(), labels, false, before.resolution);
  Candidate one = communities_at(judge, std::move(labels), before.resolution);
  one.merging = Merging::by_modularity;
  return one;
}

std::vector<Candidate> propose_communities(const Judge& judge, Candidate groups, std::size_t wanted,
                                           const OnProgress& progress) {
  // The rungs reach over a factor of 2^16 or more each way, which only bounds the time.
  constexpr int kMostRungs = 32;
  const group::CommunityGraph graph = judge.graph();
  const bool dear = passes_are_dear(graph);
  const double step = dear ? 2 : std::numbers::sqrt2;
  auto [first, coarse] = fitted_communities(judge, std::move(groups), progress);
  std::vector<Candidate> rungs{std::move(first)};
  // Stray nodes and small components count as communities too, so the ladder overshoots.
  const std::size_t finest = std::min(graph.edges.rows(), dear ? wanted : 3 * wanted);
  for (int rung = 0; rung < kMostRungs && (rungs.back().k < finest || (!dear && rung < 1));
       ++rung) {
    const double factor = 2 * rungs.back().k < wanted ? 2 : step;
    rungs.push_back(
        after_pass(judge, rungs.back().labels, factor * rungs.back().resolution, progress)
            .candidate);
  }
  if (rungs.back().k < wanted)
    rungs.push_back(
        communities_at(judge, indices_below(graph.edges.rows()), rungs.back().resolution));
  std::ranges::reverse(rungs);

  // Each coarser rung merges the communities of the one before.
  const auto saved = [](const Candidate& one) { return saving(one.description); };
  const std::size_t fitted = rungs.size() - 1;
  double resolution = rungs.back().resolution;
  bool has_saved = false;
  for (int rung = 0; rung < kMostRungs && !coarse.edges.entries.empty(); ++rung) {
    has_saved |= saved(rungs.back()) > 0;
    // Before any rung saves, and past the best one, a dear ladder takes two at a time.
    const bool hurries = dear && (!has_saved || saved(rungs.back()) < saved(rungs[fitted]));
    resolution /= hurries ? step * step : step;
    group::Communities merged = group::leiden_pass(
        coarse.graph(), indices_below(coarse.edges.rows()), resolution, progress);
    if (merged.between.edges.rows() == coarse.edges.rows()) continue;
    if (dear && merged.between.edges.rows() == 1) break;
    merged.labels = select(merged.labels, rungs.back().labels);
    // Merging alone will do once there are real communities to merge.
    Rung next = dear && has_saved ? rung_of(judge, std::move(merged), resolution)
                                  : after_pass(judge, merged.labels, resolution, progress);
    rungs.push_back(std::move(next.candidate));
    coarse = std::move(next.between);
  }
  if (Candidate& best = *std::ranges::max_element(rungs, {}, saved);
      dear && &best > &rungs[fitted] && best.k > 1)
    best = polished(judge, best, progress);
  std::ranges::stable_sort(rungs, std::greater(),
                           [&](const Candidate& one) { return std::pair(one.k, saved(one)); });
  rungs.erase(std::ranges::unique(rungs, {}, &Candidate::k).begin(), rungs.end());
  std::erase_if(rungs, [](const Candidate& one) { return one.k < 2; });
  return rungs;
}

std::optional<Candidate> propose_mended(const Judge& judge, const Candidate& start,
                                        std::span<const Candidate> candidates,
                                        const OnProgress& progress) {
  if (!judge.has_plain_networks()) return {};
  const Description before =
      start.description.labels > 0 ? start.description : judge.describe(start.labels);
  if (saving_if_independent(before) <= 0) return {};
  std::vector<Labels> coarser;
  for (const Candidate& one : candidates) {
    if (one.proposer == Proposer::leiden && one.merging == Merging::none && one.k < start.k)
      coarser.push_back(one.labels);
  }
  const double resolution = before.resolution;
  const Labels all = completed(start.labels);
  const bool parts = !passes_are_dear(judge.graph()) || are_few_and_unequal(all);
  auto mended =
      mend(judge.graph(), all, coarser, parts ? std::optional(resolution) : std::nullopt, progress);
  if (!mended || group::cluster_count(mended->labels) < 2) return {};
  Candidate one =
      communities_at(judge, std::move(mended->labels),
                     start.proposer == Proposer::leiden ? start.resolution : resolution);
  one.description.edges = std::max(one.description.edges, before.edges + mended->nats);
  one.is_mended = true;
  // A node that was left out still is, unless it was parted from the cluster that it was put with.
  const Labels heirs = parents_of(all, start.k, one.labels);
  for (std::size_t node = 0; node < all.size(); ++node) {
    if (start.labels[node] == kNone && one.labels[node] == heirs[all[node]])
      one.labels[node] = kNone;
  }
  return one;
}

std::vector<Candidate> reach_k(const Judge& judge, std::span<const Candidate> finer, std::size_t k,
                               const OnProgress& progress) {
  const group::CommunityGraph graph = judge.graph();
  std::vector<const Candidate*> starts;
  for (const Candidate& one : finer) {
    if (one.k >= k && one.proposer != Proposer::spectral) starts.push_back(&one);
  }
  // Small components can make up the count of a coarse rung, so those that save more come first.
  std::ranges::stable_sort(starts, std::greater(), [&](const Candidate* one) {
    return std::pair(one->k == k || one->proposer == Proposer::density, saving(one->description));
  });
  const bool dear = passes_are_dear(graph);
  starts.resize(std::min<std::size_t>(starts.size(), dear ? 2 : 12));
  // Where passes are dear, a candidate of that very K that saves something will do.
  const bool is_reached =
      dear && !starts.empty() && starts[0]->k == k && saving(starts[0]->description) > 0;
  if (is_reached) std::erase_if(starts, [&](const Candidate* one) { return one->k != k; });
  std::vector<Candidate> reached;
  for (const Candidate* start : starts) {
    progress(reached.size(), starts.size());
    reached.push_back(start->k == k ? *start
                                    : merged_and_moved(judge, *start, k, Merging::by_modularity));
  }
  if (is_reached) return reached;
  if (auto rare = keep_rare_clusters(judge, finer, k)) reached.push_back(std::move(*rare));
  return reached;
}

std::optional<Candidate> keep_rare_clusters(const Judge& judge, std::span<const Candidate> finer,
                                            std::size_t k) {
  const Candidate* finest = nullptr;
  for (const Candidate& one : finer) {
    const bool is_rung = one.proposer == Proposer::leiden && one.merging == Merging::none;
    if (is_rung && one.k > (finest == nullptr ? k : finest->k)) finest = &one;
  }
  if (finest == nullptr) return {};
  return merged_and_moved(judge, *finest, k, Merging::loosest_first);
}

Labels repeat_communities(const group::CommunityGraph& graph, const Candidate& like) {
  Labels labels = indices_below(graph.edges.rows());
  for (int pass = 0; pass < 2; ++pass)
    labels = group::leiden_pass(graph, labels, like.resolution).labels;
  if (like.is_mended) {
    if (auto mended =
            mend(graph, labels, coarser_ones(graph, labels, like.resolution), like.resolution))
      labels = std::move(mended->labels);
  }
  if (like.merging == Merging::none) return labels;
  labels = at_most(graph, labels, like.k, like.merging);
  settle(graph, labels, like.is_mended, like.description.resolution);
  return labels;
}

}  // namespace sameish::clustering
