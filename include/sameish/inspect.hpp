#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "sameish/layer_input.hpp"
#include "sameish/run.hpp"

namespace sameish {

struct InspectOptions {
  std::vector<std::filesystem::path> files;  ///< Files or folders; "-" is standard input.
  std::vector<std::filesystem::path> views;  ///< Files to read as feature tables.
  LayoutOptions layout;
};

struct NamedCount {
  std::string name;
  std::size_t count = 0;
};

/// One kind of thing in a file, such as "classes", with how often each occurs.
struct CountList {
  std::string title;
  std::vector<NamedCount> items;
};

struct FileContents {
  std::filesystem::path path;
  std::string format;
  std::vector<NamedCount> counts;
  std::vector<CountList> lists;
};

struct InspectResult {
  std::vector<FileContents> files;
  std::string summary_json;
};

/// Reads each file on its own, and says what it holds.
InspectResult inspect(const InspectOptions& options, const RunOptions& run_options = {});

}  // namespace sameish
