// Communities by modularity, at the resolution that the planted-partition model fits to them
// (Newman 2016), and at a ladder of others around it. Its time does not depend on their number.
#pragma once

#include <optional>

#include "cluster/judge.hpp"

namespace sameish::clustering {

/// What moving single nodes gives. A whole pass at the resolution 1 would join communities that
/// later passes had to part again.
Candidate small_groups(const Judge& judge, const OnProgress& progress);

/// Whether passes are dear, and the small groups are the mere pairs of chance. Communities are then
/// large and faint, if there are any.
bool are_only_pairs(const Judge& judge, const Candidate& groups);

/// From the small groups. Fine to coarse, one for each K. The finest has at least `wanted`
/// communities.
std::vector<Candidate> propose_communities(const Judge& judge, Candidate groups, std::size_t wanted,
                                           const OnProgress& progress);

/// `start` after single nodes have moved, if passes are dear and it saves something where none of
/// the `rungs` does. Merging those would take many more moves to get as far.
std::optional<Candidate> propose_settled(const Judge& judge, const Candidate& start,
                                         std::span<const Candidate> rungs);

/// `start` after `mend`, if that applies and changes it. The rungs among the
/// `candidates` are fine to coarse.
std::optional<Candidate> propose_mended(const Judge& judge, const Candidate& start,
                                        std::span<const Candidate> candidates,
                                        const OnProgress& progress);

/// Some of the `finer` candidates, each merged down to `k` clusters whose nodes then move.
std::vector<Candidate> reach_k(const Judge& judge, std::span<const Candidate> finer, std::size_t k,
                               const OnProgress& progress = ignore_progress);

/// The finest communities in `k` clusters, of which a small one that stands apart may be one.
std::optional<Candidate> keep_rare_clusters(const Judge& judge, std::span<const Candidate> finer,
                                            std::size_t k);

/// What the steps that gave `like` find from scratch in another graph.
Labels repeat_communities(const group::CommunityGraph& graph, const Candidate& like);

}  // namespace sameish::clustering
