// Two classes that have the same instances are likely to be the same, whatever they are called.
#pragma once

#include "core/sparse_matrix.hpp"
#include "match/entities/entities.hpp"

namespace sameish::matching::ontology {

/// By target: the later ones, of other sources, that share an instance with it, in rising order.
/// Each has Jaccard's index of their direct instances, among those that two sources classify.
/// Individuals are one instance if they have one IRI, or if sameAs edges join them.
SparseMatrix shared_instances(const Entities& entities);

}  // namespace sameish::matching::ontology
