#include "io/tables/headings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/strings.hpp"

namespace sameish::io {

bool is_one_of(std::string_view text, std::string_view words) {
  return std::ranges::count(split(words, ' '), ascii_lower(text)) > 0;
}

std::string plain_heading(std::string_view cell) {
  std::string text = ascii_lower(cell);
  std::erase_if(text, [](char letter) {
    return std::string_view(" _-.#").find(letter) != std::string::npos;
  });
  return text;
}

std::optional<std::size_t> find_heading(std::span<const std::string> row,
                                        std::string_view headings) {
  for (const std::string_view name : split(headings, ' ')) {
    const auto found = std::ranges::find(row, name, plain_heading);
    if (found != row.end()) return static_cast<std::size_t>(found - row.begin());
  }
  return std::nullopt;
}

std::vector<std::string> distinct_headings(std::span<const std::string> header) {
  const std::set<std::string_view> given(header.begin(), header.end());
  std::set<std::string> taken;
  std::vector<std::string> headings;
  for (const std::string& cell : header) {
    const std::string stem = cell.empty() ? fmt::format("column {}", headings.size() + 1) : cell;
    std::string heading = stem;
    for (std::size_t copy = 2;
         (heading != cell && given.contains(heading)) || !taken.insert(heading).second; ++copy)
      heading = fmt::format("{} ({})", stem, copy);
    headings.push_back(std::move(heading));
  }
  return headings;
}

std::string listed(std::string_view noun, std::span<const std::string> names) {
  return fmt::format("{}{} '{}'", noun, names.size() == 1 ? "" : "s", fmt::join(names, "', '"));
}

}  // namespace sameish::io
