#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sameish {

/// What a link says. Only `broad_match` has a direction: from the specific to the general.
enum class Relation : std::uint8_t { same_as, close_match, related_match, related, broad_match };

inline constexpr std::array kRelations{Relation::same_as, Relation::close_match,
                                       Relation::related_match, Relation::related,
                                       Relation::broad_match};

/// "sameAs", "closeMatch", "relatedMatch", "related" or "broadMatch".
std::string_view to_string(Relation relation);

/// The reverse of `to_string`. Also takes "exactMatch", and the prefixes "owl:" and "skos:".
Relation parse_relation(std::string_view name);

}  // namespace sameish
