#include "io/networks/edge_attributes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/strings.hpp"
#include "io/tables/headings.hpp"

namespace sameish::io {

AttributeRoles find_attribute_roles(std::span<const std::string> attributes,
                                    const LayoutOptions& layout, const std::string& file,
                                    Reading& reading) {
  const auto called = [&](std::string_view name) {
    const auto found = std::ranges::find(attributes, ascii_lower(name), ascii_lower);
    return found == attributes.end() ? std::string() : *found;
  };
  const auto of_role = [&](const std::string& role, std::string_view other_name) {
    for (const std::string_view part : split(layout.columns, ',')) {
      if (!ascii_lower(part).starts_with(role + "=")) continue;
      const std::string_view given = part.substr(role.size() + 1);
      if (!called(given).empty()) return called(given);
      // `columns` may be meant for another input.
      reading.warn(fmt::format("{}: its edges have no attribute '{}'", file, given));
    }
    return called(called(role).empty() ? other_name : role);
  };
  AttributeRoles roles{of_role("weight", "value"), of_role("layer", "relation")};
  std::vector<std::string> unused;
  for (const std::string& name : attributes) {
    const bool only_names =
        std::ranges::count(split("id key label name", ' '), ascii_lower(name)) > 0;
    if (!name.empty() && name != roles.weight && name != roles.layer && !only_names &&
        std::ranges::count(unused, name) == 0)
      unused.push_back(name);
  }
  if (!unused.empty()) {
    reading.warn(
        fmt::format("{}: passed over the edges' {}. To use one, give `columns` "
                    "weight=NAME or layer=NAME",
                    file, listed("attribute", unused)));
  }
  return roles;
}

}  // namespace sameish::io
