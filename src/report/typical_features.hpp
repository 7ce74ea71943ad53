// The columns of a feature table in which each cluster stands out.
#pragma once

#include <span>

#include "graph/layer_sources.hpp"
#include "report/report.hpp"

namespace sameish {

/// A copy of some rows, few enough to keep while clustering uses up the table.
FeatureTable sample_rows(const FeatureTable& table);

/// For each of `k` clusters, the `most` columns whose mean there lies furthest above the table's.
/// `clusters` has one for each row. Empty cells count for nothing.
std::vector<std::vector<TypicalFeature>> typical_features(const FeatureTable& table,
                                                          std::span<const std::uint32_t> clusters,
                                                          std::size_t k, std::size_t most);

}  // namespace sameish
