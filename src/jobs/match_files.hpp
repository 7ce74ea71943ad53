#pragma once

#include "jobs/result_files.hpp"
#include "match/grounds.hpp"
#include "match/task.hpp"
#include "sameish/match.hpp"

namespace sameish::jobs {

inline constexpr const char* kKnownFile = "known.sssom.tsv";

/// What the files of `match` are made from.
struct MatchOutcome {
  matching::Entities entities;
  matching::Knowledge known;
  MatchResult result;
  std::vector<std::string> source_names;
  MatchMethod method = MatchMethod::automatic;
  matching::Grounds grounds;
  /// The nodes from here on are only what the others are linked to, as the saved ones are.
  std::size_t listed = SIZE_MAX;
  std::vector<double> recency;  ///< By node, under `latest`.

  /// Once the links are found. The result must be in place.
  void take(matching::Task&& task) {
    result.exact_match = task.exact_match;
    std::swap<matching::Knowledge>(known, task);
    std::swap<matching::Entities>(entities, task);
  }

  /// Empty for a node that is in several sources.
  std::string_view source_of(std::uint32_t node) const {
    const std::optional<std::uint32_t> source = result.sources[node];
    return source ? source_names[*source] : std::string_view();
  }
};

/// The most links of a node under `automatic`; 0 for no limit.
inline std::size_t link_limit(const MatchOptions& options) {
  return options.limit_links ? options.links_per_node : 0;
}

std::vector<FileWriter> match_files(const std::shared_ptr<const MatchOutcome>& outcome,
                                    bool lists_candidates);

}  // namespace sameish::jobs
