#pragma once

#include <map>

#include "core/monitor.hpp"
#include "core/random.hpp"
#include "data/links.hpp"
#include "match/entities/entities.hpp"
#include "match/grounds.hpp"
#include "report/report.hpp"
#include "sameish/match.hpp"

namespace sameish::report {

/// What the page needs of the model, which is not kept until the page is made.
struct ModelPictures {
  std::vector<TrainingCurve> curves;
  std::vector<FieldChart> fields;
  std::map<Pair, std::vector<ScorePart>> parts;  ///< Of the `pairs_shown`.
  std::vector<matching::Alternative> alternatives;
};

/// How many links a page lists. These keep it to a few megabytes.
struct LinksShown {
  std::size_t least_certain = 2000;
  std::size_t sampled_others = 1000;
};
/// A day's worth.
inline constexpr LinksShown kLinksOfApply{400, 100};

/// The pairs of nodes that the page lets a user open, by `unordered_pair`.
std::vector<Pair> pairs_shown(const MatchResult& result, LinksShown shown = {});

Report match_page(const matching::Entities& entities, std::span<const data::Link> known,
                  const MatchResult& result, const ModelPictures& model, const Random& random,
                  Monitor& monitor);

/// That of `apply`, which has the links and the review alone.
Report links_page(const matching::Entities& entities, std::span<const data::Link> known,
                  const MatchResult& result, const ModelPictures& model);

}  // namespace sameish::report
