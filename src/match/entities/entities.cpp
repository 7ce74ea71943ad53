#include "match/entities/entities.hpp"

#include <algorithm>

namespace sameish::matching {

bool spans_sources(const Entities& entities, std::span<const std::uint32_t> targets) {
  std::uint32_t first = kNone;
  return entities.sources == 1 || std::ranges::any_of(targets, [&](std::uint32_t target) {
           const std::uint32_t source = entities.node_sources[entities.targets[target]];
           if (first == kNone) first = source;
           return source != kNone && source != first;
         });
}

}  // namespace sameish::matching
