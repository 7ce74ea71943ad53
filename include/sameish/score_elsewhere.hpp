#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sameish {

/// Spreads the search and the comparison of a table's rows. It hands `shared` and each request to
/// `score_part`, on any machine, and returns the replies in the order of the requests.
using ScoreElsewhere = std::function<std::vector<std::string>(
    std::string_view shared, const std::vector<std::string>& requests)>;

/// Answers one request. It needs no file, but the same version of the library: it refuses another's
/// bytes, and trusts its own. 0 threads stands for every core.
std::string score_part(std::string_view shared, std::string_view request, std::size_t threads = 0);

}  // namespace sameish
