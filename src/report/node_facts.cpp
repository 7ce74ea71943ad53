#include "report/node_facts.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/linear_algebra.hpp"
#include "core/random.hpp"
#include "core/strings.hpp"

namespace sameish::report {
namespace {

/// For one node and for one text. They bound the size of the page.
constexpr std::size_t kMostFacts = 300;
constexpr std::size_t kMostBytes = 160;

std::uint64_t key_of(std::string_view text) {
  const std::string folded = ascii_lower(trimmed(text));
  return XXH3_64bits(folded.data(), folded.size());
}

}  // namespace

NodeFacts::NodeFacts(const matching::Entities& entities, std::span<const data::NodeId> wanted,
                     const Labels& groups)
    : graph_(entities.graph),
      labels_(data::label_of_each_node(graph_)),
      some_literal_(graph_.names.size(), kNone),
      rows_(graph_.names.size(), kNone),
      facts_(wanted.size()) {
  for (std::uint32_t row = 0; row < wanted.size(); ++row) rows_[wanted[row]] = row;
  const auto has_room = [&](data::NodeId node) {
    return rows_[node] != kNone && facts_[rows_[node]].size() < kMostFacts;
  };
  const auto add_literal = [&](data::NodeId node, data::NodeId predicate, std::string_view text) {
    if (!has_room(node)) return;
    facts_[rows_[node]].push_back(
        {Fact::Kind::literal, predicate, static_cast<std::uint32_t>(texts_.size()), key_of(text)});
    texts_.push_back(text);
  };
  for (const data::RecordTable& table : entities.tables) {
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (!has_room(table.rows[row])) continue;
      table.for_each_value(row, [&](std::size_t column, std::string_view text) {
        add_literal(table.rows[row], table.predicates[column], text);
      });
    }
  }
  for (const auto& [node, predicate, value] : graph_.attributes) {
    some_literal_[node] = std::min(some_literal_[node], value);
    if (has_room(node)) add_literal(node, predicate, graph_.literal(value).text);
  }
  for (const Fact::Kind kind : {Fact::Kind::outgoing, Fact::Kind::incoming}) {
    for (const auto& [predicate, pairs] : entities.edges) {
      for (const Pair stated : pairs) {
        const Pair pair = kind == Fact::Kind::outgoing ? stated : swapped(stated);
        if (has_room(first_of(pair)))
          facts_[rows_[first_of(pair)]].push_back(
              {kind, predicate, second_of(pair), groups[second_of(pair)]});
      }
    }
  }
}

std::string NodeFacts::label(data::NodeId node) const {
  if (labels_[node] != kNone) return shortened(graph_.literal(labels_[node]).text, kMostBytes);
  return shortened(percent_decoded(local_name(graph_.names[node])), kMostBytes);
}

std::string NodeFacts::predicate_text(const Fact& fact) const {
  return (fact.kind == Fact::Kind::incoming ? "← " : "") + label(fact.predicate);
}

std::string NodeFacts::value_text(const Fact& fact) const {
  const auto text_of = [&](std::uint32_t literal) {
    return shortened(graph_.literal(literal).text, kMostBytes);
  };
  if (fact.kind == Fact::Kind::literal) return shortened(texts_[fact.value], kMostBytes);
  if (labels_[fact.value] != kNone || some_literal_[fact.value] == kNone) return label(fact.value);
  const std::string said = "[" + text_of(some_literal_[fact.value]) + "]";
  return data::is_blank(graph_.names[fact.value]) ? said : label(fact.value) + " " + said;
}

Matrix NodeFacts::as_points(std::span<const data::NodeId> nodes) const {
  // The bits of one random word.
  constexpr std::size_t kWidth = 64;
  std::vector<std::vector<std::uint64_t>> terms(nodes.size());
  std::unordered_map<std::uint64_t, std::size_t> users;
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    for (const Fact& fact : of(nodes[row])) {
      if (fact.kind != Fact::Kind::literal) terms[row].push_back(fact.key);
      const std::string text = value_text(fact);
      for (const std::string_view word : split(text, ' ')) terms[row].push_back(key_of(word));
    }
    sort_unique(terms[row]);
    for (const std::uint64_t term : terms[row]) ++users[term];
  }
  // A random projection of idf weights: each term adds its own pattern of signs.
  Matrix points(nodes.size(), kWidth);
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    for (const std::uint64_t term : terms[row]) {
      if (users[term] < 2) continue;
      const float weight =
          std::log(static_cast<float>(nodes.size() + 1) / static_cast<float>(users[term]));
      const std::uint64_t signs = Random(term).next();
      for (std::size_t bit = 0; bit < kWidth; ++bit)
        points(row, bit) += (signs >> bit & 1) != 0 ? weight : -weight;
    }
  }
  normalise_rows(points);
  return points;
}

}  // namespace sameish::report
