// A cell that a spreadsheet would run as a formula is written with a leading apostrophe. So is one
// that would be such a cell without its own apostrophes, so that every name reads back whole.
#pragma once

#include <string_view>

namespace sameish::io {

inline bool needs_apostrophe(std::string_view cell) {
  while (cell.starts_with('\'')) cell.remove_prefix(1);
  if (cell.starts_with('=')) return true;
  const bool has_sign = cell.starts_with('+') || cell.starts_with('-') || cell.starts_with('@');
  return has_sign && cell.find_first_of("(|!") != std::string_view::npos;
}

inline std::string_view without_added_apostrophe(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0);
}

}  // namespace sameish::io
