// Measures the whole method on known links that it is not shown.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/function_ref.hpp"
#include "match/decide/validation.hpp"
#include "match/records/model.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {

/// Hides a third of the known groups, which must be whole, and links again with a model of the
/// rest. Null if there are too few groups.
std::shared_ptr<const Validation> hold_out(const Prepared& prepared, std::uint64_t seed,
                                           FunctionRef<Model(const Constraints&)> fit_with);

}  // namespace sameish::matching::records
