// Chooses the nodes that are matched: those that the user names, or else all that can be.
#pragma once

#include <optional>

#include "io/links/link_table.hpp"
#include "jobs/source_reading.hpp"
#include "match/store/saved_graphs.hpp"

namespace sameish::jobs {

/// By node: whether it is a target. Settles `as_term`, and the sources and headers of terms.
/// `listed` is what `targets` names. A model's `saved` targets are among them.
std::vector<bool> choose_targets(ReadInputs& read, std::span<const std::string> classes,
                                 const std::optional<std::vector<data::NodeId>>& listed,
                                 std::span<const matching::SavedTarget> saved, Monitor& monitor);

std::vector<data::NodeId> read_listed_nodes(Input list, const io::NodeSpellings& spellings,
                                            const data::NameTable& names, Run& run);

/// The items of a file that name nodes outside the graph.
struct UnknownNodes {
  std::string_view what;  ///< As in "targets that are".
  std::size_t count = 0;
  std::string_view example{};

  /// Warns of any, and refuses a file that has no others among its `total`.
  void report(const std::string& file, std::size_t total, const data::NameTable& names,
              Monitor& monitor) const;
};

}  // namespace sameish::jobs
