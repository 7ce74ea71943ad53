// Puts together what was found for each cohort of a run's targets.
#pragma once

#include "jobs/json.hpp"
#include "match/grounds.hpp"
#include "match/score/record_model.hpp"
#include "match/store/parameters.hpp"
#include "report/match_page.hpp"

namespace sameish::jobs {

inline constexpr double kUsualThreshold = 0.5;

struct CohortResult {
  std::string name;                    ///< Of its class. Empty for the terms, and for the rest.
  std::vector<std::uint32_t> members;  ///< The target of the whole run that each of its nodes is.
  MatchResult result;
  report::ModelPictures pictures;
  matching::Grounds grounds;
  Json findings{{"evidence", Json::array()}, {"candidates", 0}, {"held_out_links", 0}};
  bool lacks_a_start = false;  ///< Whether a graph had no match for the others to spread from.
  std::vector<matching::Parameters> parameters;
  std::unique_ptr<const matching::RecordModel> records;  ///< Of tables whose model is wanted.
};

/// As that of one cohort with all the targets. A target may be in two cohorts, or in none.
CohortResult joined_results(std::vector<CohortResult> cohorts, std::size_t targets,
                            std::span<const data::Link> known, const MatchOptions& options);

}  // namespace sameish::jobs
