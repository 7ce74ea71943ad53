// Measures the whole method on known links that it is not shown.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/function_ref.hpp"
#include "match/decide/validation.hpp"
#include "match/records/model.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {

/// Hides a third of the known groups, fits with the rest, and links: once with all their records,
/// and once with their decoys. Nothing if there are too few groups.
std::optional<HoldOut> hold_out(const Prepared& prepared, std::uint64_t seed,
                                FunctionRef<Model(const Constraints&)> fit_with);

inline constexpr float kEvenOdds = 0.5F;

/// The outcomes as checked links, with the decoys weighted to stand for the records that have no
/// partner. `alone` counts the records of each source that have no link at `kEvenOdds`.
Validation validation_of(const HoldOut& held, std::span<const double> alone);

}  // namespace sameish::matching::records
