// For fit.py: scores the candidate pairs of the terms of two sources, with
// given weights: whether they are the same, or whether the second is the first's place.
//
//   bench_term_pairs same|places A B FEATURES.npy ENCODER [WEIGHT...]
//
// It prints lines of JSON. Unless ENCODER is empty, those with "texts" ask for their vectors: on
// standard input, the number of floats as a uint64, and then the floats. The last line has the
// features' names, and each candidate's two IRIs and probability.
#include <iostream>
#include <nlohmann/json.hpp>

#include "io/matrices/npy_writer.hpp"
#include "jobs/match_names.hpp"
#include "jobs/matching_task.hpp"
#include "match/entities/task_part.hpp"
#include "match/ontology/placing/places.hpp"
#include "match/ontology/term_alignment.hpp"

namespace sameish::matching::ontology {
namespace {

std::vector<float> ask_for_vectors(const std::string& /*encoder*/,
                                   std::span<const std::string> texts) {
  const nlohmann::json asked{{"texts", std::vector(texts.begin(), texts.end())}};
  std::cout << asked << '\n' << std::flush;
  std::uint64_t count = 0;
  std::cin.read(reinterpret_cast<char*>(&count), sizeof count);
  std::vector<float> values(count);
  std::cin.read(reinterpret_cast<char*>(values.data()),
                static_cast<std::streamsize>(count * sizeof(float)));
  return values;
}

/// The candidates, and a row of features for each.
struct Scored {
  std::vector<Candidate> pairs;
  std::vector<float> values;
  std::vector<NamedValue> features;
};

template <class Weights>
Weights overwritten(Weights weights, std::span<char*> words) {
  for (std::size_t at = 0; at < words.size(); ++at) weights.at(at).value = std::stof(words[at]);
  return weights;
}

Scored equal_terms(const Task& task, const Problem& problem, const TermFeatures& weights,
                   jobs::Run& run) {
  TermEvidence evidence(task, *task.terms);
  std::vector<float> values;  // Of the last round. There is one thread.
  const auto score = [&](std::size_t place, const TermFeatures& features) {
    values.resize(std::max(values.size(), (place + 1) * features.size()));
    for (std::size_t i = 0; i < features.size(); ++i)
      values[place * features.size() + i] = features[i].value;
    return log_odds_of(features, weights);
  };
  Identity identity = align_terms(task, problem, evidence, run.backend(), ignore_progress, score);
  return {std::move(identity.candidates), std::move(values), {weights.begin(), weights.end()}};
}

Scored places_of_terms(const Task& task, const Problem& problem, const PlaceFeatures& weights,
                       jobs::Run& run) {
  Scored scored{{}, {}, {weights.begin(), weights.end()}};
  const SparseRows<Place> places =
      find_places(task, problem.pairing, TermTexts(task), {}, {}, run.backend(), weights);
  for (const Place& one : places.entries) {
    scored.pairs.push_back({{one.term, one.place, Relation::close_match}, one.chance});
    for (const NamedValue& feature : features_of_place(one)) scored.values.push_back(feature.value);
  }
  return scored;
}

void print_pairs(MatchOptions options, bool of_places, std::span<char*> weights,
                 const std::filesystem::path& features_file, jobs::Run& run) {
  Task whole = jobs::read_task(jobs::with_files({}, options.inputs), options.inputs, run);
  std::vector<std::uint32_t> terms = indices_below(whole.targets.size());
  std::erase_if(terms, [&](std::uint32_t target) { return !whole.is_term(target); });
  TaskPart part(whole, terms);
  Task& task = part.task();
  task.has_terms = true;
  jobs::add_names(options, task, run);
  jobs::add_meanings(options, task, run);
  const Problem problem = pose_problem(task, pools_of_targets(task), Duplicates::no);
  const auto [pairs, values, features] =
      of_places ? places_of_terms(task, problem, overwritten(kPlaceWeights, weights), run)
                : equal_terms(task, problem, overwritten(kTermWeights, weights), run);
  if (!values.empty()) io::write_npy(features_file, values, pairs.size());
  nlohmann::json found{{"pairs", nlohmann::json::array()}};
  for (const NamedValue& feature : features) found["features"].push_back(feature.name);
  for (const auto& [link, probability, log_odds] : pairs) {
    // The term of the first source comes first.
    auto [a, b] = std::pair(task.targets[link.from], task.targets[link.to]);
    if (task.node_sources[a] > task.node_sources[b]) std::swap(a, b);
    found["pairs"].push_back({task.graph.names[a], task.graph.names[b], probability});
  }
  std::cout << found << '\n';
}

int run_on(std::span<char*> words) {
  constexpr std::size_t kFirstWeight = 6;
  if (words.size() < kFirstWeight) {
    std::cerr << "usage: bench_term_pairs same|places A B FEATURES.npy ENCODER [WEIGHT...]\n";
    return 2;
  }
  MatchOptions options;
  options.inputs.sources = {words[2], words[3]};
  options.encoder = words[5];
  RunOptions run_options;
  run_options.threads = 1;
  run_options.encode = ask_for_vectors;
  jobs::with_run("match", run_options, [&](jobs::Run& run) {
    print_pairs(options, std::string_view(words[1]) == "places", words.subspan(kFirstWeight),
                words[4], run);
  });
  return 0;
}

}  // namespace
}  // namespace sameish::matching::ontology

int main(int count, char** words) try {
  return sameish::matching::ontology::run_on({words, static_cast<std::size_t>(count)});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
