#pragma once

#include <span>

#include "core/sparse_matrix.hpp"
#include "link/evidence.hpp"

namespace sameish {

/// For each item, the likeliest few that it may be, with their probabilities.
SparseMatrix counterparts_of(std::size_t items, std::span<const Match> matches);

}  // namespace sameish
