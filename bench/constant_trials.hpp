// What the programs share through which a script tries constants on some tables.
//
// They print lines of JSON. The first has the constants by name, and the rows' nodes. For each line
// of constants that they then read, they print what came of those.
#pragma once

#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "jobs/matching_task.hpp"
#include "match/entities/record_input.hpp"

namespace sameish::bench {

using Constants = std::map<std::string, float*>;
using Trial = std::function<nlohmann::json()>;

/// Takes the program's arguments. The trial that `prepare` gives may borrow the rows.
inline int answer_trials(int count, char** words, const Constants& constants,
                         FunctionRef<Trial(const matching::RecordInput&)> prepare) try {
  MatchingInputs inputs;
  inputs.sources.assign(words + 1, words + count);
  RunOptions options;
  options.threads = 1;
  jobs::with_run("match", options, [&](jobs::Run& run) {
    const matching::Task task = jobs::read_task(jobs::with_files({}, inputs), inputs, run);
    const matching::RecordInput input = record_input(task, task.targets, Duplicates::estimate);
    const Trial trial = prepare(input);
    nlohmann::json opening;
    for (const auto& [name, value] : constants) opening["constants"][name] = *value;
    for (const data::NodeId row : task.targets) opening["nodes"].push_back(task.graph.names[row]);
    std::cout << opening << '\n' << std::flush;
    for (std::string line; std::getline(std::cin, line);) {
      const auto given = nlohmann::json::parse(line);
      for (const auto& [name, value] : constants) *value = given.at(name);
      std::cout << trial() << '\n' << std::flush;
    }
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace sameish::bench
