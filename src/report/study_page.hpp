#pragma once

#include "report/report.hpp"
#include "study/design.hpp"

namespace sameish::report {

Report study_page(const matching::Entities& entities,
                  std::span<const studying::GoldClustering> golds,
                  std::span<const studying::FinishedFold> folds, Monitor& monitor);

}  // namespace sameish::report
