// Sources may be registers, which each list a thing about once, or mere slices of one list, as the
// pages of an export are. A row's likes are in other registers, but in its own slice as often as in
// any other. Slices are one *population*, and the model takes them for one source.
#pragma once

#include "core/labels.hpp"
#include "match/records/schema.hpp"

namespace sameish::matching::records {

/// Of each of the sources, numbered in order of first appearance. Empty if each is its own.
Labels find_populations(const Records& records, const Schema& schema, const Guidance& guidance,
                        std::size_t sources);

}  // namespace sameish::matching::records
