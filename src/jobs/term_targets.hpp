// Sees which nodes are terms and which are individuals, and which source each term belongs to.
#pragma once

#include <vector>

#include "jobs/source_reading.hpp"

namespace sameish::jobs {

/// By node. None unless two sources have terms, or the only one does. The concepts of a lone
/// thesaurus are matched as individuals where the other sources have more of those than classes.
std::vector<bool> terms_to_match(const ReadInputs& read);

/// By node: whether it is a thing that the graph speaks of, and no part of its schema.
std::vector<bool> individuals_to_match(const matching::Inputs& read);

/// A term belongs to the one source that describes it, though others may declare or cite it. One
/// that the sources only cite, and the further triples describe, belongs to none.
void settle_sources_of_terms(ReadInputs& read);

/// Those of the sources. Warns of each import that is none of the inputs.
std::vector<data::OntologyHeader> read_headers(const ReadInputs& read, Monitor& monitor);

}  // namespace sameish::jobs
