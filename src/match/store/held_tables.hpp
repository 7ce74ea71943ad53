// The tables among the sources of a model of graphs.
#pragma once

#include "data/sections.hpp"
#include "match/store/held_graphs.hpp"

namespace sameish::matching {

/// Each must have a column of ids.
void write_tables(std::span<const HeldTriples> sources, data::SectionWriter& writer);
/// Their rows and predicates are looked up in `names`, or added to it.
std::vector<data::RecordTable> read_tables(const data::Sections& sections, data::NameTable& names);

}  // namespace sameish::matching
