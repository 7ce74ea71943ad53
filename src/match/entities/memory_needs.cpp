// The bytes are rounded down from the peaks on the evaluation sets, and on generated ones.
#include "match/entities/memory_needs.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "match/entities/match_graph.hpp"
#include "text/grams.hpp"

namespace sameish::matching {
namespace {

/// Of the distinct values that a table holds, as a sample by their hashes shows them.
std::size_t letters_in(const data::RecordTable& table) {
  constexpr std::size_t kOneIn = 64;
  constexpr std::size_t kGrain = 4096;
  std::vector<std::vector<std::string_view>> parts(ceil_div(table.rows.size(), kGrain));
  parallel_ranges(table.rows.size(), kGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      table.for_each_value(row, [&](std::size_t /*column*/, std::string_view text) {
        if (text::hash_of(text) % kOneIn == 0) parts[begin / kGrain].push_back(text);
      });
    }
  });
  data::NameTable distinct;
  std::size_t letters = 0;
  for (const std::string_view text : joined_rows(parts).entries) {
    const std::uint32_t before = distinct.size();
    if (distinct.intern(text) == before) letters += kOneIn * text.size();
  }
  return letters;
}

}  // namespace

void require_memory_for_records(const Entities& entities) {
  constexpr std::size_t kBytesPerRecord = 300;
  constexpr std::size_t kBytesPerCell = 40;
  /// A distinct value has an n-gram and its weight for each letter.
  constexpr std::size_t kBytesPerLetter = 12;
  std::size_t letters = 0;
  std::size_t cells = entities.graph.attributes.size();
  for (std::uint32_t literal = 0; literal < entities.graph.literals.size(); ++literal)
    letters += entities.graph.literals[literal].size();
  for (const data::RecordTable& table : entities.tables) {
    letters += letters_in(table);
    cells += static_cast<std::size_t>(std::ranges::count(table.is_value, true));
  }
  require_memory(
      entities.targets.size() * kBytesPerRecord + cells * kBytesPerCell + letters * kBytesPerLetter,
      "Give `memory`, to match tables in parts, or leave out columns with `ignore`");
}

void require_memory_for_graph(const Task& task) {
  constexpr std::size_t kBytesPerNode = 32;
  constexpr std::size_t kCandidateBytesPerTarget = 1500;
  /// The examples from which trees learn the relations other than sameAs, whose number is bounded.
  constexpr std::size_t kBytesPerRelatedLink = 1500;
  constexpr std::size_t kMostBytesOfExamples = 200'000'000;
  const std::size_t graph = data::triple_count(task.edges) * (sizeof(Pair) + 2 * sizeof(Arc)) +
                            task.graph.attributes.size() * (sizeof(Pair) + sizeof(Fact)) +
                            task.graph.names.size() * kBytesPerNode;
  const std::size_t asked = task.only.empty() ? task.targets.size() : task.only.size();
  const std::size_t other_sources = std::max<std::size_t>(task.sources - 1, 1);
  const auto related = static_cast<std::size_t>(std::ranges::count_if(
      task.links, [](const data::Link& link) { return link.relation != Relation::same_as; }));
  require_memory(graph + asked * other_sources * kCandidateBytesPerTarget +
                     std::min(related * kBytesPerRelatedLink, kMostBytesOfExamples),
                 "Match fewer nodes with `class`, `targets` or `only`, or give fewer triples");
}

}  // namespace sameish::matching
