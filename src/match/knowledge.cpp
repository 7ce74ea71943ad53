#include "match/knowledge.hpp"

#include <algorithm>

namespace sameish::matching {

std::size_t count_links(std::span<const data::Link> links, Relation relation) {
  return static_cast<std::size_t>(std::ranges::count(links, relation, &data::Link::relation));
}

bool has_ample_links(const Knowledge& known) {
  constexpr std::size_t kAmple = 100;  // Chosen on the evaluation sets.
  return count_links(known.links, Relation::same_as) >=
         kAmple + count_links(known.found, Relation::same_as);
}

}  // namespace sameish::matching
