// What the user knows before a run: of pairs, and of fields and sources.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/exclusions.hpp"
#include "data/link_notes.hpp"

namespace sameish::matching {

struct Knowledge {
  /// Between places among the targets; normalised, as are the rejected ones.
  std::vector<data::Link> links;
  std::vector<data::Link> rejected;
  std::vector<data::Link> found{};  ///< Those of `links` that a saved model found.
  data::Exclusions exclusions{};    ///< By node, as the next three.
  data::LinkNotes notes{};
  std::set<data::Link> inherited{};  ///< The known links that a retired term has passed on.
  /// Of the terms that are retired: the one that takes its place, or kNone.
  std::map<data::NodeId, data::NodeId> successors{};
  bool exact_match = false;  ///< Whether the known links say exactMatch rather than sameAs.
};

/// The options that name predicates or a source, as `MatchOptions` has them.
struct NamedRoles {
  std::vector<data::NodeId> keys{};
  std::vector<data::NodeId> must_agree{};
  std::map<data::NodeId, std::string> compare_as{};
  std::optional<std::uint32_t> reference{};
};

std::size_t count_links(std::span<const data::Link> links, Relation relation);

/// Whether the user's sameAs links are enough to learn from alone, and to show the duplicates.
bool has_ample_links(const Knowledge& known);

}  // namespace sameish::matching
