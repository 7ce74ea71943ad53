#include "match/ontology/placing/term_texts.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "match/ontology/lexicon.hpp"
#include "search/term_search.hpp"
#include "text/grams.hpp"
#include "text/plain_text.hpp"
#include "text/words.hpp"

namespace sameish::matching::ontology {
namespace {

/// Truncation, which stems any language that inflects its endings.
std::uint32_t stem_of(std::string_view word) {
  constexpr std::size_t kStemLetters = 6;
  return text::hash_of(word.substr(0, text::is_ascii(word) ? kStemLetters : 2 * kStemLetters));
}

std::string spaced(const std::vector<std::string>& words) {
  std::string plain;
  for (const std::string& word : words) text::append_word(plain, word);
  return plain;
}

/// Of each name, and last of the definition.
std::vector<std::vector<std::string>> words_by_text(const Terms& terms, data::NodeId node) {
  std::vector<std::vector<std::string>> texts;
  for (const Name& name : terms.names.row(node))
    texts.push_back(words_of(name.text, name.language));
  texts.push_back(words_of(terms.definitions[node], ""));
  return texts;
}

SparseMatrix weighed(std::vector<std::vector<std::uint32_t>> hashes) {
  constexpr std::size_t kMostTerms = 512;  // The rarest; bounds the time of a comparison.
  SparseMatrix rows = build_rows(hashes.size(), [&](std::size_t row, auto& entries) {
    for (const std::uint32_t hash : hashes[row]) entries.push_back({hash, 1});
  });
  combine_repeats(rows);
  for (SparseEntry& entry : rows.entries) entry.value = 1 + std::log(entry.value);
  search::weigh_by_rarity(rows, kMostTerms);
  return rows;
}

}  // namespace

TermTexts::TermTexts(const Entities& entities) : entities_(entities) {
  std::vector<std::vector<std::uint32_t>> grams(entities.targets.size());
  auto stems = grams;
  auto wholes = grams;
  parallel_for(entities.targets.size(), [&](std::size_t target) {
    const std::span<const Name> own = entities.terms->names.row(entities.targets[target]);
    const auto texts = words_by_text(*entities.terms, entities.targets[target]);
    for (std::size_t at = 0; at < texts.size(); ++at) {
      std::ranges::transform(texts[at], std::back_inserter(stems[target]), stem_of);
      if (at == own.size() || texts[at].empty()) continue;
      const std::string name = spaced(texts[at]);
      wholes[target].push_back(text::hash_of(name));
      if (own[at].scope == own.front().scope) text::append_gram_hashes(name, grams[target]);
    }
  });
  labels = weighed(std::move(grams));
  words = weighed(std::move(stems));
  names = weighed(std::move(wholes));
}

TextLikeness TermTexts::compare(std::uint32_t a, std::uint32_t b) const {
  const search::Overlap of_labels = search::overlap_of(labels.row(a), labels.row(b));
  return {of_labels.product,
          search::overlap_of(words.row(a), words.row(b)).product,
          search::overlap_of(names.row(a), names.row(b)).product,
          {of_labels.of_first, of_labels.of_second}};
}

std::vector<std::string> TermTexts::shared_words(std::uint32_t a, std::uint32_t b) const {
  constexpr std::size_t kMostShown = 3;
  std::vector<SparseEntry> shared;
  for (const auto& [stem, weight] : words.row(a)) {
    if (const float other = value_at(words.row(b), stem); other > 0)
      shared.push_back({stem, weight * other});
  }
  std::ranges::stable_sort(shared, std::greater(), &SparseEntry::value);
  std::map<std::uint32_t, std::string> spellings;
  for (const auto& text : words_by_text(*entities_.terms, entities_.targets[a])) {
    for (const std::string& word : text) spellings.try_emplace(stem_of(word), word);
  }
  std::vector<std::string> shown;
  for (const auto& [stem, weight] : shared) {
    // A word that counts a quarter as much as the best is mostly one that every text has.
    if (shown.size() < kMostShown && weight > shared.front().value / 4)
      shown.push_back(spellings[stem]);
  }
  return shown;
}

}  // namespace sameish::matching::ontology
