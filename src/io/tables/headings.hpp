#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sameish::io {

/// Whether the text is, in any case, one of the lower-case `words`, which spaces separate.
bool is_one_of(std::string_view text, std::string_view words);

/// Lower case, without the marks between words.
std::string plain_heading(std::string_view cell);

/// The column of the first of the plain `headings` that the row has. Spaces separate them.
std::optional<std::size_t> find_heading(std::span<const std::string> row,
                                        std::string_view headings);

/// A name of its own for each column: "column 3" for one that has none, and "name (2)" for the
/// second "name", as a join of two tables writes them.
std::vector<std::string> distinct_headings(std::span<const std::string> header);

/// For a message: "column 'a'", or "columns 'a', 'b'".
std::string listed(std::string_view noun, std::span<const std::string> names);

}  // namespace sameish::io
