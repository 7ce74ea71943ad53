#pragma once

#include <vector>

#include "command.hpp"
#include "sameish/matching_inputs.hpp"
#include "sameish/rgcn_options.hpp"

namespace sameish::cli {

inline constexpr const char* kRulesHelp =
    "all (default), none, or a list of sameas,inverses,subproperties,subclasses";

/// The flags that `match` and `study` share, round a command's `own`.
std::vector<Flag> matching_flags(MatchingInputs& inputs, const std::vector<Flag>& own,
                                 RgcnOptions& model, std::filesystem::path& output);

}  // namespace sameish::cli
