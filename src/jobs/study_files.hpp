#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "jobs/run.hpp"
#include "sameish/study.hpp"

namespace sameish {

/// The folds that a study has finished, a file each, so that a stopped study can go on.
class FinishedFolds {
 public:
  /// `identity` holds all that a fold's result depends on. Folds made under another one are
  /// refused, or under `force` discarded.
  FinishedFolds(std::filesystem::path folder, const Json& identity, bool force);

  std::optional<FoldResult> find(const std::string& graph, const std::string& gold,
                                 std::size_t fold) const;
  void save(const FoldResult& result) const;

 private:
  std::filesystem::path path_of(const std::string& graph, const std::string& gold,
                                std::size_t fold) const;

  std::filesystem::path folder_;
  std::string identity_;
};

/// results.tsv and distances.tsv.
void write_study_tables(std::span<const FoldResult> folds, ResultFolder& folder);

}  // namespace sameish
