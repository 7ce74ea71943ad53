#include "match/ontology/term_evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/strings.hpp"
#include "match/entities/iri_names.hpp"
#include "match/ontology/shared_instances.hpp"
#include "search/term_search.hpp"
#include "text/grams.hpp"
#include "text/identifiers.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::ontology {
namespace {

SparseMatrix words_of_definitions(const Entities& entities, const Terms& terms) {
  constexpr std::size_t kMostWords = 48;  // The rarest; bounds the time of a comparison.
  SparseMatrix rows = build_rows(entities.targets.size(), [&](std::size_t target, auto& entries) {
    const std::string plain = text::plain_text(terms.definitions[entities.targets[target]]);
    for (const std::uint32_t word : text::word_hashes(plain)) entries.push_back({word, 1});
  });
  search::weigh_by_rarity(rows, kMostWords);
  return rows;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kMostQuoted = 60;  // Two fit on a line.
  return "'" + shortened(text, kMostQuoted) + "'";
}

TermEvidence::TermEvidence(const Entities& entities, const Terms& terms)
    : entities_(entities),
      terms_(terms),
      sources_(select(entities.node_sources, entities.targets)),
      lexicon_(terms, entities.targets, sources_),
      context_(terms, entities.targets),
      definitions_(words_of_definitions(entities, terms)),
      instances_(shared_instances(entities)) {
  index_references();
}

void TermEvidence::index_references() {
  for (const data::NodeId node : entities_.targets) {
    for (const std::string& key : terms_.references.row(node)) reference_names_.intern(key);
  }
  citers_.resize(reference_names_.size());
  for (const data::NodeId node : entities_.targets) {
    std::vector<Pair> cited{reference_names_.find(reference_key(entities_.graph.names[node]))};
    for (const std::string& key : terms_.references.row(node))
      cited.push_back(reference_names_.find(key));
    std::erase(cited, kNone);
    sort_unique(cited);
    for (const Pair reference : cited)
      ++citers_[references_.entries.emplace_back(second_of(reference))];
    references_.end_row();
  }
}

TermComparison TermEvidence::compare_terms(Item a, Item b) const {
  TermComparison result{
      .names = compare_names(lexicon_, {a, b}, {sources_[a], sources_[b]}),
      .across_languages = !lexicon_.share_a_language(a, b),
      .definitions = search::overlap_of(definitions_.row(a), definitions_.row(b)).product,
      .meaning = entities_.meanings ? entities_.meanings->nearest(a, b) : Meanings::Nearest()};
  result.instances = value_at(instances_.row(std::min(a, b)), std::max(a, b));
  const auto [first, second] = result.names.entries;
  result.genus_and_species =
      first != kNone && second != kNone &&
      ((lexicon_.names_a_genus[second] && lexicon_.qualifies(first, second)) ||
       (lexicon_.names_a_genus[first] && lexicon_.qualifies(second, first)));
  for (const std::uint32_t reference : references_.row(a)) {
    if (!std::ranges::binary_search(references_.row(b), reference)) continue;
    const float weight = 1 / static_cast<float>(citers_[reference] - 1);
    if (weight > result.references)
      std::tie(result.references, result.reference) = std::pair(weight, reference);
  }
  return result;
}

Ground TermEvidence::ground_of(Item a, Item b) const {
  const TermComparison terms = compare_terms(a, b);
  const NameComparison& names = terms.names;
  // Names that are mostly unlike were not what decided.
  if (std::max(names.words, names.grams) < 0.5F)
    return {terms.meaning.cosine > terms.references ? Ground::Kind::meaning : Ground::Kind::mixed};
  Ground ground{names.equal ? Ground::Kind::equal_names : Ground::Kind::like_names};
  for (const std::size_t side : {1, 0}) {
    const Name& name = *lexicon_.entries.entries[names.entries[side]].name;
    if (entities_.graph.names[name.predicate] != kIriName) ground.fields[side] = name.predicate;
    ground.text = text::spaced_words(name.text);
  }
  return ground;
}

std::string TermEvidence::quoted_pair(std::array<data::NodeId, 2> nodes) const {
  const std::string first = terms_.label(entities_.graph, nodes[0]);
  const std::string second = terms_.label(entities_.graph, nodes[1]);
  if (ascii_lower(first) == ascii_lower(second)) return in_quotes(first);
  return in_quotes(first) + " = " + in_quotes(second);
}

void TermEvidence::explain_names(const TermComparison& terms, std::vector<Phrase>& phrases) const {
  const NameComparison& names = terms.names;
  if (!names.equal && terms.meaning.rows[0] != terms.meaning.rows[1])
    phrases.push_back(
        {terms.meaning.cosine * 0.9F, entities_.meanings->phrase(terms.meaning.rows)});
  if (names.entries[0] == kNone || std::max(names.words, names.grams) < 0.3F) return;
  std::array<std::string, 2> fields;
  std::array<std::string, 2> texts;
  for (std::size_t side = 0; side < 2; ++side) {
    const Name& name = *lexicon_.entries.entries[names.entries[side]].name;
    const bool is_in_iri = entities_.graph.names[name.predicate] == kIriName;
    fields[side] = is_in_iri ? "name" : to_string(name.scope);
    texts[side] = in_quotes(text::spaced_words(name.text));
  }
  const bool read_alike = fields[0] == fields[1] && ascii_lower(texts[0]) == ascii_lower(texts[1]);
  phrases.push_back({1, read_alike
                            ? fmt::format("same {} {}", fields[0], texts[0])
                            : fmt::format("{} {} {} {} {}", fields[0], texts[0],
                                          names.equal ? "is" : "like", fields[1], texts[1])});
}

void TermEvidence::explain(Item a, Item b, std::vector<Phrase>& phrases) const {
  /// Less support than this did little for a link, and is not named.
  constexpr float kWorthSaying = 0.3F;
  const TermComparison terms = compare_terms(a, b);
  explain_names(terms, phrases);
  if (terms.reference != kNone) {
    phrases.push_back({terms.references * 0.9F,
                       "cross-reference " + in_quotes(reference_names_[terms.reference])});
  }
  if (terms.definitions > kWorthSaying)
    phrases.push_back({terms.definitions * 0.8F, "like definitions"});
  if (terms.instances > kWorthSaying)
    phrases.push_back({terms.instances * 0.9F, "shared instances"});
  const ContextComparison context = compare_context(a, b);
  const auto add = [&](const char* opening, const Support& support) {
    if (support.strength > kWorthSaying)
      phrases.push_back({support.strength * 0.8F, opening + quoted_pair(support.nodes)});
  };
  add("both under ", context.above);
  add("both over ", context.below);
  add("same domain ", context.domain);
  add("same range ", context.range);
  const auto object = [&](bool holds, const char* text) {
    if (holds) phrases.push_back({0, text, kNone, true});
  };
  object(context.placed_apart > 0.5F && context.above.strength <= kWorthSaying,
         "but their parents differ");
  object(context.ends_apart > 0.5F, "but their domains or ranges differ");
  object(terms_.deprecated[entities_.targets[a]] || terms_.deprecated[entities_.targets[b]],
         "but one is deprecated");
}

}  // namespace sameish::matching::ontology
