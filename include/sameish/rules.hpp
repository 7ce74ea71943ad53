#pragma once

#include <string>
#include <string_view>

namespace sameish {

/// The inference rules to run, together, until nothing new follows.
struct Rules {
  bool same_as = true;        ///< Merge nodes joined by owl:sameAs or owl:equivalentClass.
  bool inverses = true;       ///< Complete inverse and symmetric predicates.
  bool subproperties = true;  ///< Repeat each triple under its predicate's super-properties.
  bool subclasses = true;     ///< Give each instance the super-classes of its classes.

  friend bool operator==(const Rules&, const Rules&) = default;
};

/// Takes "all", "none", or a comma-separated list of sameas, inverses, subproperties, subclasses.
Rules parse_rules(std::string_view list);
std::string to_string(const Rules& rules);

}  // namespace sameish
