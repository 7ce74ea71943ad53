// The clusters of an earlier result, whose numbers a new run of `match` or `cluster` takes over.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/labels.hpp"
#include "data/name_table.hpp"

namespace sameish::jobs {

struct PreviousClusters {
  data::NameTable nodes;
  Labels numbers;                 ///< Of each node's cluster, from 1.
  std::uint32_t last_number = 0;  ///< The highest that it, or a result before it, has had.
};

/// Refuses a folder that is no result of `job`. Some arrays have a place for every number, so a
/// mistyped one above `largest` is refused too.
PreviousClusters read_previous_clusters(const std::filesystem::path& folder, std::string_view job,
                                        std::uint64_t largest);

}  // namespace sameish::jobs
