#include "match/entities/task_part.hpp"

#include <utility>

namespace sameish::matching {

TaskPart::TaskPart(Task& whole, std::vector<std::uint32_t> members,
                   std::span<const data::Link> found)
    : whole_(whole), members_(std::move(members)) {
  std::vector<std::uint32_t> place_of(whole.targets.size(), kNone);
  for (std::uint32_t place = 0; place < members_.size(); ++place) place_of[members_[place]] = place;
  const auto inside = [&](std::span<const data::Link> links) {
    std::vector<data::Link> own;
    for (const auto& [from, to, relation] : links) {
      if (place_of[from] != kNone && place_of[to] != kNone)
        own.push_back({place_of[from], place_of[to], relation});
    }
    return own;
  };
  part_.targets = select(whole.targets, members_);
  part_.links = inside(whole.links);
  part_.found = inside(whole.found);
  part_.rejected = inside(whole.rejected);
  part_.only = select(place_of, whole.only);
  std::erase(part_.only, kNone);
  static_cast<NamedRoles&>(part_) = whole;
  part_.exclusions = whole.exclusions;
  part_.has_iri_names = whole.has_iri_names;
  part_.across_languages = whole.across_languages;

  const std::span<const Pair> stated = data::pairs_of(whole.edges, data::term::same_as);
  stated_same_.assign(stated.begin(), stated.end());
  std::vector<Pair> same = stated_same_;
  for (const std::span<const data::Link> links :
       {std::span<const data::Link>(whole.links), found}) {
    for (const auto& [from, to, relation] : links) {
      if (relation == Relation::same_as && place_of[from] == kNone && place_of[to] == kNone)
        same.push_back(make_pair_key(whole.targets[from], whole.targets[to]));
    }
  }
  sort_unique(same);
  if (!same.empty()) whole.edges[data::term::same_as] = std::move(same);
  std::swap<Inputs>(whole_, part_);
}

TaskPart::~TaskPart() {
  std::swap<Inputs>(whole_, part_);
  if (const auto same = whole_.edges.find(data::term::same_as); same != whole_.edges.end()) {
    same->second = std::move(stated_same_);
    if (same->second.empty()) whole_.edges.erase(same);
  }
}

}  // namespace sameish::matching
