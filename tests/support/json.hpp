#pragma once

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace sameish {

inline nlohmann::json json_of(const std::filesystem::path& path) {
  return nlohmann::json::parse(content_of(path));
}

inline nlohmann::json fixture(std::string_view name) {
  return json_of(repository_file("tests/fixtures") / name);
}

}  // namespace sameish
