// Models that were changed and then given valid checksums, so that every later check is reached.
// For more of them: sameish_tests --gtest_filter='*DamagedModel*' --gtest_random_seed=N
#include <fmt/core.h>
#include <xxhash.h>

#include <cstring>

#include "io/models/model_layout.hpp"
#include "sameish/apply.hpp"
#include "sameish/error.hpp"
#include "sameish/match.hpp"
#include "support/support.hpp"

namespace sameish::jobs {
namespace {

std::string with_one_change(std::string bytes, Random& random) {
  io::ModelTrailer trailer;
  std::memcpy(&trailer, bytes.data() + bytes.size() - sizeof trailer, sizeof trailer);
  const std::size_t at =
      io::kModelHeaderBytes + random.below(trailer.checksums - io::kModelHeaderBytes);
  const std::array<std::size_t, 4> values{0, 255, random.below(8), random.below(256)};
  bytes[at] = static_cast<char>(values[random.below(values.size())]);
  const std::size_t block = at / io::kModelBlockBytes;
  const std::string_view body = std::string_view(bytes).substr(0, trailer.checksums);
  const std::string_view changed = body.substr(block * io::kModelBlockBytes, io::kModelBlockBytes);
  const std::uint64_t sum = XXH3_64bits_withSeed(changed.data(), changed.size(), block);
  std::memcpy(bytes.data() + trailer.checksums + sizeof sum * block, &sum, sizeof sum);
  return bytes;
}

SavedModel released(const std::string& kind) {
  return SavedModel::load(repository_file("tests/fixtures/models/format-1") / (kind + ".model"));
}

void expect_results_or_refusals(const SavedModel& sound, const ApplyData& data) {
  const std::string whole(sound.bytes());
  Random random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  std::size_t refused = 0;
  constexpr std::size_t kMutants = 300;
  for (std::size_t mutant = 0; mutant < kMutants; ++mutant) {
    try {
      const ApplyResult result = apply_data(SavedModel::from_bytes(with_one_change(whole, random)),
                                            data, {.keep_model = true});
      EXPECT_EQ(result.clusters.size(), result.nodes.size());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0U);
  EXPECT_LT(refused, kMutants);
}

Input new_nodes(const std::string& file) { return repository_file("tests/fixtures/models") / file; }

TEST(DamagedModel, OfTables) {
  expect_results_or_refusals(released("tables"), {.inputs = {new_nodes("rows.csv")}});
}

TEST(DamagedModel, OfSlices) {
  MatchOptions options;
  options.duplicates = Duplicates::yes;
  options.keep_model = true;
  const std::vector<std::string> header{"id", "title"};
  const Table first{"first", header, {{"a", "Salt roads"}, {"b", "Salt road"}, {"c", "Low tide"}}};
  const Table second{"second", header, {{"d", "Low tides"}, {"e", "A dry year"}}};
  const Table added{"first", header, {{"f", "Dry year"}}};
  expect_results_or_refusals(match_data({.sources = {first, second}}, options).model,
                             {.inputs = {added}});
}

TEST(DamagedModel, OfGraphsWithTheirRecordModel) {
  const Scratch scratch;
  const auto shelf = [&](const std::string& name, const std::string& side,
                         const std::string& title) {
    return Input(scratch.write(name, fmt::format("<urn:{0}:{1}> <urn:title> \"{2}\" .\n"
                                                 "<urn:{0}:last> <urn:title> \"Low tide\" .\n",
                                                 side, name, title)));
  };
  MatchOptions options;
  options.keep_model = true;
  const MatchResult fitted = match_data(
      {.sources = {shelf("a.nt", "a", "Salt roads"), shelf("b.nt", "b", "Salt road")}}, options);
  expect_results_or_refusals(fitted.model, {.inputs = {shelf("new.nt", "b", "Salt roads")}});
}

TEST(DamagedModel, ThatIsAsked) {
  const SavedModel sound =
      SavedModel::load(repository_file("tests/fixtures/models/format-2/tables.model"));
  const SavedNode a = sound.members(1).at(0);
  const SavedNode b = sound.members(2).at(0);
  const Table answer{"answers", {"id_a", "id_b", "same"}, {{a.id, b.id, "1"}}};
  const auto ask = [&](const SavedModel& model) {
    const std::vector<Candidate> found = model.search({.values = a.values});
    model.explain(a.id, b.id);
    apply_data(model.remove({sound.members(3).at(0).id}), {.links = {answer}});
    return !found.empty() && found[0].node.cluster == a.cluster;
  };
  ASSERT_TRUE(ask(sound));
  Random random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  std::size_t refused = 0;
  constexpr std::size_t kMutants = 100;
  for (std::size_t mutant = 0; mutant < kMutants; ++mutant) {
    try {
      ask(SavedModel::from_bytes(with_one_change(std::string(sound.bytes()), random)));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_LT(refused, kMutants);
}

TEST(DamagedModel, OfOntologies) {
  expect_results_or_refusals(released("ontologies"), {.inputs = {new_nodes("terms.ttl")}});
}

TEST(DamagedModel, OfLayers) {
  expect_results_or_refusals(
      released("layers"), {.inputs = {new_nodes("edges.csv")}, .views = {new_nodes("view.csv")}});
}

}  // namespace
}  // namespace sameish::jobs
