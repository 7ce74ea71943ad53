#include "layout_flags.hpp"

#include <fmt/core.h>

#include "sameish/error.hpp"

namespace sameish::cli {

std::vector<Flag> layout_flags(LayoutOptions& layout) {
  const auto set_header = [&layout](const std::string& value) {
    if (value != "yes" && value != "no" && value != "auto") {
      throw InputError(fmt::format("--header: '{}' is not a choice. Give auto, yes or no.", value));
    }
    if (value != "auto") layout.header = value == "yes";
  };
  return {{"--transpose", "", &layout.transpose, "The nodes are the columns of the feature tables"},
          {"--id", "COLUMN", &layout.id, "The column that names a feature table's rows, or none"},
          {"--columns", "ROLES", &layout.columns,
           "An edge list's columns, as layer,source,target,weight or source=from,target=to"},
          {"--header", "auto|yes|no", set_header, "Whether tables start with a header"},
          {"--variable", "NAME", &layout.variables, "A variable to read from a MATLAB file"}};
}

}  // namespace sameish::cli
