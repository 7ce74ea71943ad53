#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sameish {

/// Settles what the layout of a network or a feature table leaves open. A column is given by its
/// name in the header, or by its number from 1.
struct LayoutOptions {
  /// An edge list's columns: their roles in order, as "layer,source,target,weight" with "-" for one
  /// to pass over, or roles with their columns, as "source=from,target=to". Empty: recognise them.
  std::string columns;
  /// Whether the first row of a table is a header. Unset: tell from its cells.
  std::optional<bool> header;
  /// The column that names a feature table's rows, or "none". Empty: recognise it.
  std::string id;
  /// Whether the nodes of a feature table are its columns.
  bool transpose = false;
  /// The variables to take from a MATLAB file. Empty: the only one that fits.
  std::vector<std::string> variables;
};

}  // namespace sameish
