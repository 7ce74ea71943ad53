#include "jobs/study_files.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/table_writer.hpp"

namespace sameish {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClusterScores, acc, ari, nmi, ami, purity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FoldScores, min_size, algorithm, scores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkDistances, relation, links, quartiles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FoldResult, graph, gold, fold, epochs, epoch_seconds, scores,
                                   distances)

namespace {

constexpr std::string_view kIdentityFile = "study.json";

std::string digits(double value) { return fmt::format("{:.6f}", value); }

}  // namespace

FinishedFolds::FinishedFolds(fs::path folder, const Json& identity, bool force)
    : folder_(std::move(folder)),
      identity_(identity.dump(2, ' ', false, Json::error_handler_t::replace)) {
  if (!fs::exists(folder_ / kIdentityFile)) return;
  const Json earlier = Json::parse(std::ifstream(folder_ / kIdentityFile), nullptr, false);
  const Json present = Json::parse(identity_);
  for (const auto& [key, value] : present.items()) {
    if (earlier.contains(key) && earlier[key] == value) continue;
    if (!force) {
      refuse({folder_.parent_path().string()},
             fmt::format("this holds a stopped study that differs in its {}", key),
             "Repeat that study's command to go on with it, or start anew with --force");
    }
    fs::remove_all(folder_);
    fs::create_directory(folder_);
    return;
  }
}

fs::path FinishedFolds::path_of(const std::string& graph, const std::string& gold,
                                std::size_t fold) const {
  return folder_ / fmt::format("{}-{}-{}.json", graph, gold, fold);
}

std::optional<FoldResult> FinishedFolds::find(const std::string& graph, const std::string& gold,
                                              std::size_t fold) const {
  const auto json =
      nlohmann::json::parse(std::ifstream(path_of(graph, gold, fold)), nullptr, false);
  if (json.is_discarded() || !fs::exists(folder_ / kIdentityFile)) return std::nullopt;
  return json.get<FoldResult>();
}

void FinishedFolds::save(const FoldResult& result) const {
  write_file(folder_ / kIdentityFile, identity_);
  write_file(path_of(result.graph, result.gold, result.fold), nlohmann::json(result).dump());
}

void write_study_tables(std::span<const FoldResult> folds, ResultFolder& folder) {
  using std::to_string;
  TableWriter results(folder.add("results.tsv"));
  TableWriter distances(folder.add("distances.tsv"));
  results.row({"graph", "gold", "min_size", "algorithm", "fold", "acc", "ari", "nmi", "ami",
               "epochs", "epoch_seconds"});
  distances.row({"graph", "gold", "fold", "relation", "links", "min", "q1", "median", "q3", "max"});
  for (const FoldResult& fold : folds) {
    for (const auto& [min_size, algorithm, scores] : fold.scores) {
      if (algorithm == kOneCluster) continue;
      results.row({fold.graph, fold.gold, to_string(min_size), algorithm, to_string(fold.fold),
                   digits(scores.acc), digits(scores.ari), digits(scores.nmi), digits(scores.ami),
                   to_string(fold.epochs), digits(fold.epoch_seconds)});
    }
    for (const auto& [relation, links, quartiles] : fold.distances) {
      distances.row({fold.graph, fold.gold, to_string(fold.fold), sameish::to_string(relation),
                     to_string(links), digits(quartiles[0]), digits(quartiles[1]),
                     digits(quartiles[2]), digits(quartiles[3]), digits(quartiles[4])});
    }
  }
  results.commit();
  distances.commit();
}

}  // namespace sameish
