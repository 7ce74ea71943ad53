#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/results/result_folder.hpp"
#include "io/tables/table_writer.hpp"
#include "sameish/result_files.hpp"

namespace sameish::jobs {

inline constexpr const char* kPageFile = "report.html";

/// Makes one file of a result, as often as it is asked to. It owns what it needs.
struct FileWriter {
  std::string name;
  std::function<void(const io::Destination&)> write;
};

/// A tab-separated one.
FileWriter table_file(std::string name, std::vector<std::string> header,
                      std::function<void(io::TableWriter&)> write_rows);

/// Of a result that is too large to hold. Each file is read from the folder when it is asked for.
ResultFiles files_in_folder(const std::filesystem::path& folder, std::span<const std::string> names,
                            std::string summary_json);

}  // namespace sameish::jobs

struct sameish::ResultFiles::Writers {
  std::vector<jobs::FileWriter> files;  ///< Without summary.json.
  std::string summary_json;
  std::size_t threads = 0;

  /// Leaves the folder complete, and not yet committed.
  void write_to(io::ResultFolder& folder) const;
};
