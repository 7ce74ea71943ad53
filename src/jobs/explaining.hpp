// Puts the verdict on two saved nodes into words.
#pragma once

#include "jobs/catalogue.hpp"
#include "jobs/json.hpp"
#include "match/records/breakdown.hpp"
#include "sameish/explanation.hpp"

namespace sameish::jobs {

Explanation explain_pair(const Catalogue& catalogue, std::string_view first,
                         std::string_view second);

/// The fields that both records have, as in the breakdown, and then those that just one has.
std::vector<ExplainedField> values_side_by_side(const matching::records::SavedTables& saved,
                                                std::uint32_t a, std::uint32_t b,
                                                const matching::records::Breakdown& breakdown);

Json json_of(const SavedNode& node);
Json json_of(const ExplainedField& field);
Json json_of(const Explanation& told);

/// A float as JSON's double, with no digits that it does not have.
double shown_number(float number);

}  // namespace sameish::jobs
