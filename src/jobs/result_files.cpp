#include "jobs/result_files.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "io/files/byte_stream.hpp"
#include "io/results/result_folder.hpp"
#include "jobs/json.hpp"
#include "jobs/options/flag_names.hpp"

namespace sameish {
namespace {

constexpr const char* kSummaryFile = "summary.json";

}  // namespace

jobs::FileWriter jobs::table_file(std::string name, std::vector<std::string> header,
                                  std::function<void(io::TableWriter&)> write_rows) {
  return {std::move(name), [header = std::move(header),
                            write_rows = std::move(write_rows)](const io::Destination& file) {
            io::TableWriter table(file);
            table.row(std::vector<std::string_view>(header.begin(), header.end()));
            write_rows(table);
            table.commit();
          }};
}

ResultFiles jobs::files_in_folder(const std::filesystem::path& folder,
                                  std::span<const std::string> names, std::string summary_json) {
  ResultFiles::Writers writers{{}, std::move(summary_json)};
  for (const std::string& name : names) {
    const auto copy =
        [file = std::filesystem::absolute(folder / name)](const io::Destination& destination) {
          io::Reading ours;
          io::ByteStream bytes(file, ours);
          io::OutputFile output(destination);
          for (std::string_view piece; !(piece = bytes.next()).empty();) output.write(piece);
          output.commit();
        };
    writers.files.push_back({name, copy});
  }
  return ResultFiles(std::make_shared<const ResultFiles::Writers>(std::move(writers)));
}

ResultFiles::ResultFiles(std::map<std::string, std::string> contents) {
  Writers writers{{}, std::string(trimmed(contents.at(kSummaryFile)))};
  contents.erase(kSummaryFile);
  for (auto& [name, content] : contents) {
    // A name with a folder in it would be written outside the result.
    writers.files.push_back({std::filesystem::path(name).filename().string(),
                             [bytes = std::move(content)](const io::Destination& destination) {
                               io::write_file(destination, bytes);
                             }});
  }
  writers_ = std::make_shared<const Writers>(std::move(writers));
}

ResultFiles ResultFiles::load(const std::filesystem::path& folder) {
  jobs::naming_flags([&] { io::require_result_folder(folder); });
  std::map<std::string, std::string> contents{
      {kSummaryFile, io::file_bytes(folder / kSummaryFile)}};
  const auto summary = jobs::parsed(contents[kSummaryFile]);
  for (const std::string& listed : summary.value("files", std::vector<std::string>())) {
    const std::filesystem::path name = std::filesystem::path(listed).filename();
    io::require_exists(folder / name);
    contents[name.string()] = io::file_bytes(folder / name);
  }
  return ResultFiles(std::move(contents));
}

std::vector<std::string> ResultFiles::names() const {
  if (!writers_) return {};
  std::vector<std::string> all{kSummaryFile};
  for (const jobs::FileWriter& file : writers_->files) all.push_back(file.name);
  return all;
}

std::string ResultFiles::content(const std::string& name) const {
  if (std::ranges::count(names(), name) == 0)
    throw std::out_of_range("this result has no file " + name);
  if (name == kSummaryFile) return writers_->summary_json + "\n";
  std::string bytes;
  with_threads(writers_->threads, [&] {
    std::ranges::find(writers_->files, name, &jobs::FileWriter::name)
        ->write(io::Destination(bytes));
  });
  return bytes;
}

void ResultFiles::save(const std::filesystem::path& folder, bool force) const {
  if (!writers_) throw std::logic_error("this result holds no files");
  jobs::naming_flags([&] {
    io::ResultFolder saved(folder, force);
    writers_->write_to(saved);
    saved.commit();
  });
}

void ResultFiles::Writers::write_to(io::ResultFolder& folder) const {
  with_threads(threads, [&] {
    for (const auto& [name, write] : files) write(folder.add(name));
  });
  folder.complete(summary_json);
}

}  // namespace sameish
