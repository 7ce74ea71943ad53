#pragma once

#include <vector>

#include "command.hpp"
#include "sameish/layer_input.hpp"

namespace sameish::cli {

/// The flags that say how networks and feature tables are laid out.
std::vector<Flag> layout_flags(LayoutOptions& layout);

}  // namespace sameish::cli
