#include "match/ontology/lexicon.hpp"

#include <algorithm>
#include <cmath>

#include "core/strings.hpp"
#include "search/term_search.hpp"
#include "text/designators.hpp"
#include "text/grams.hpp"
#include "text/identifiers.hpp"
#include "text/plain_text.hpp"
#include "text/words.hpp"

namespace sameish::matching::ontology {
namespace {

/// Bounds the time of comparing two terms, which takes each name with each.
constexpr std::size_t kMostNames = 48;
/// Longer text is a definition, whatever its predicate.
constexpr std::size_t kMostNameWords = 32;

std::string singular(std::string word) {
  const auto ends = [&](std::string_view ending) { return word.ends_with(ending); };
  if (word.size() < 4 || !ends("s") || ends("ss") || ends("us") || ends("is")) return word;
  if (word.size() > 4 && ends("ies")) return word.replace(word.size() - 3, 3, "y");
  word.resize(word.size() - (ends("sses") || ends("xes") || ends("ches") || ends("shes") ? 2 : 1));
  return word;
}

/// Both sides are respelled alike, so it does no harm where the result is no word.
std::string american(std::string word) {
  constexpr std::size_t kShortestStem = 3;  // Spares "hour" and "rise".
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kEndings{
      {{"isation", "ization"},
       {"ise", "ize"},
       {"ised", "ized"},
       {"iser", "izer"},
       {"ising", "izing"},
       {"our", "or"},
       {"tre", "ter"},
       {"ogue", "og"}}};
  for (const auto& [british, ending] : kEndings) {
    if (word.ends_with(british) && word.size() >= british.size() + kShortestStem)
      return word.replace(word.size() - british.size(), british.size(), ending);
  }
  return word;
}

void keep_english_content(std::vector<std::string>& words) {
  const auto is_one_of = [](const std::string& word, std::initializer_list<std::string_view> set) {
    return std::ranges::count(set, word) > 0;
  };
  std::vector<std::string> kept;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const std::string before = at == 0 ? "" : words[at - 1];
    const bool leads = at + 1 < words.size();
    const bool is_filler =
        (leads && (word == "the" || (at == 0 && is_one_of(word, {"has", "is", "have"})) ||
                   (is_one_of(word, {"a", "an"}) && is_one_of(before, {"has", "is", "of"})))) ||
        (at > 0 && word == "s");
    if (!is_filler) kept.push_back(american(singular(word)));
  }
  words = std::move(kept);
  const auto of = std::ranges::find(words, "of");
  if (of == words.begin() || words.end() - of < 2) return;
  const auto tail = words.erase(of);
  std::rotate(words.begin(), tail, words.end());
}

std::vector<std::string> content_words(const std::string& plain, std::string_view language) {
  std::vector<std::string> words = text::split_words(plain);
  if (language.empty() || ascii_lower(language) == "en") keep_english_content(words);
  return words;
}

/// "Cell (biology)" and "Anaemia, unspecified" without their qualifiers; empty if it has none.
std::string unqualified(std::string_view name) {
  std::string kept(name);
  for (std::size_t open = 0; (open = kept.find_first_of("([", open + 1)) != kept.npos;) {
    const std::size_t close = kept.find(kept[open] == '(' ? ')' : ']', open);
    if (close == kept.npos) break;
    // Brackets inside a word, as in "poly(A)-binding", belong to it.
    if (close + 1 < kept.size() && (kept[open - 1] != ' ' || kept[close + 1] == '-')) continue;
    kept.erase(open, close + 1 - open);
    --open;
  }
  for (const std::string_view ending : {", unspecified", " NOS"}) {
    if (kept.ends_with(ending)) kept.resize(kept.size() - ending.size());
  }
  return kept == name ? "" : kept;
}

/// One word of capitals and digits, as "ALS" or "CMT1A".
bool is_abbreviation(std::string_view name) {
  /// Longer ones are mostly words in capitals, and too rare to clash by chance.
  constexpr std::size_t kLongest = 6;
  return name.size() <= kLongest &&
         name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.") == name.npos;
}

/// "T1" and "vertebra 1" have the same one. A sign is part of the one before it.
std::vector<std::uint32_t> designator_keys(std::string_view designators) {
  std::vector<std::uint32_t> keys;
  while (!designators.empty()) {
    std::string_view word = text::take_word(designators);
    if (const std::size_t digit = word.find_first_of(text::kDigits); digit != word.npos)
      word.remove_prefix(digit);
    if (keys.empty() || !text::is_among(word, "plus minus")) keys.push_back(0);
    keys.back() += text::hash_of(word);
  }
  text::keep_distinct(keys);
  return keys;
}

std::vector<bool> find_genera(const Lexicon& lexicon, const Terms& terms,
                              std::span<const data::NodeId> targets) {
  const auto target_of = places_among(targets, terms.children.rows());
  std::vector<bool> is_genus(lexicon.words.rows());
  for (std::uint32_t place = 0; place < is_genus.size(); ++place) {
    const auto children = terms.children.row(targets[lexicon.entries.entries[place].target]);
    is_genus[place] = std::ranges::any_of(children, [&](data::NodeId child) {
      if (target_of[child] == kNone) return false;
      const auto [label, end] = lexicon.places_of(target_of[child]);
      return label < end && lexicon.qualifies(label, place);
    });
  }
  return is_genus;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name, std::string_view language) {
  return content_words(text::read_designators(text::spaced_words(name)).words, language);
}

Lexicon::Lexicon(const Terms& terms, std::span<const data::NodeId> targets,
                 std::span<const std::uint32_t> sources) {
  data::NameTable spellings;
  std::vector<std::uint32_t> last_user;
  for (std::uint32_t target = 0; target < targets.size(); ++target) {
    const auto add = [&](const Name& name, std::string_view text, Scope scope) {
      const text::Designated read = text::read_designators(text::spaced_words(text));
      const std::vector<std::string> spelled = content_words(read.words, name.language);
      if (spelled.empty() || spelled.size() > kMostNameWords) return;
      std::string joined;
      for (const std::string& word : spelled) {
        // "1 11" is not "11 1".
        if (!joined.empty() && text::is_digit(joined.back())) joined += ' ';
        joined += word;
      }
      const Entry entry{&name,
                        target,
                        scope,
                        spellings.intern(joined),
                        {name.text, name.language},
                        scope != Scope::label && is_abbreviation(name.text)};
      const auto own = std::span(entries.entries).subspan(entries.offsets.back());
      if (own.size() == kMostNames || std::ranges::any_of(own, [&](const Entry& other) {
            return other.spelling == entry.spelling && other.language == entry.language;
          }))
        return;
      entries.entries.push_back(entry);
      joined.clear();
      for (const std::string& spelling : spelled) {
        joined += spelling + ' ';
        const Word word = words.entries.emplace_back(vocabulary.intern(spelling));
        weights.resize(vocabulary.size());
        users.resize(vocabulary.size());
        last_user.resize(vocabulary.size(), kNone);
        weights[word] += std::exchange(last_user[word], target) == target ? 0.0F : 1.0F;
        users[word] |= 1U << sources[target] % 32;
      }
      words.end_row();
      std::ranges::copy(designator_keys(read.designators), std::back_inserter(designators.entries));
      designators.end_row();
      for (const std::uint32_t gram : text::gram_hashes(joined)) grams.entries.push_back({gram, 1});
      grams.end_row();
    };
    for (const Name& name : terms.names.row(targets[target])) {
      // The OBO Foundry's mark of a deprecated term is no part of its name.
      const std::size_t mark = name.text.starts_with("obsolete ") ? name.text.find(' ') + 1 : 0;
      add(name, name.text.substr(mark), name.scope);
    }
    for (const Name& name : terms.names.row(targets[target]))
      add(name, unqualified(name.text), std::max(name.scope, Scope::related));
    entries.end_row();
  }
  for (float& weight : weights) weight = std::log1p(static_cast<float>(targets.size()) / weight);
  search::weigh_by_rarity(grams, 4 * kMostNameWords);
  names_a_genus = find_genera(*this, terms, targets);
}

bool Lexicon::qualifies(std::uint32_t longer, std::uint32_t head) const {
  const auto ending = words.row(head);
  return words.row(longer).size() > ending.size() &&
         std::ranges::equal(words.row(longer).last(ending.size()), ending);
}

bool Lexicon::designate_others(std::uint32_t a, std::uint32_t b) const {
  return !std::ranges::includes(designators.row(a), designators.row(b)) &&
         !std::ranges::includes(designators.row(b), designators.row(a));
}

bool Lexicon::share_a_language(std::uint32_t a, std::uint32_t b) const {
  for (const Entry& first : entries.row(a)) {
    for (const Entry& second : entries.row(b)) {
      if (first.language.may_be(second.language)) return true;
    }
  }
  return false;
}

}  // namespace sameish::matching::ontology
