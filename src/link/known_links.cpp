#include "link/known_links.hpp"

#include <algorithm>

#include "score/folds.hpp"

namespace sameish {

KnownLinks::KnownLinks(std::size_t targets, std::span<const Link> links,
                       std::vector<Relation> cluster_by)
    : links_(links),
      same_(link_components(targets, links, RelationSet(std::array{Relation::same_as}))),
      has_link_(targets) {
  cluster_by.push_back(Relation::same_as);
  clusters_ = link_components(targets, links, RelationSet(cluster_by));
  cluster_sizes_ = cluster_size_of_each(clusters_);
  for (const Link& link : links) has_link_[link.from] = has_link_[link.to] = true;
}

std::optional<Link> KnownLinks::between(std::uint32_t a, std::uint32_t b) const {
  if (same_[a] == same_[b]) return canonical({a, b, Relation::same_as});
  std::optional<Link> strongest;
  for (const Link& first : {Link{a, b, Relation::same_as}, Link{b, a, Relation::same_as}}) {
    const auto found = std::ranges::lower_bound(links_, first);
    if (found == links_.end() || found->from != first.from || found->to != first.to) continue;
    if (!strongest || found->relation < strongest->relation) strongest = *found;
  }
  return strongest;
}

}  // namespace sameish
