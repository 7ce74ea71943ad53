#include "match/ontology/name_comparison.hpp"

#include <algorithm>

#include "search/term_search.hpp"
#include "text/edit_distance.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::ontology {
namespace {

/// The likeness of a word and what may stand for it, as an acronym does. Most such are right.
constexpr float kAbbreviated = 0.8F;

/// The words of one name, and how well each has found a counterpart.
struct WordList {
  std::span<const Word> words;
  std::array<float, 32> found{};
};

/// Pairs the words of two names: equal ones, compounds and acronyms, and then the likest.
class WordAlignment {
 public:
  WordAlignment(const Lexicon& lexicon, std::array<std::uint32_t, 2> entries)
      : lexicon_(lexicon),
        sides_{WordList{lexicon.words.row(entries[0])}, WordList{lexicon.words.row(entries[1])}} {
    auto& [first, second] = sides_;
    for (std::size_t i = 0; i < first.words.size(); ++i) {
      for (std::size_t j = 0; j < second.words.size() && first.found[i] == 0; ++j) {
        if (first.words[i] == second.words[j] && second.found[j] == 0)
          first.found[i] = second.found[j] = 1;
      }
    }
    pair_with_runs(first, second);
    pair_with_runs(second, first);
    pair_the_likest();
  }

  void describe(std::array<std::uint32_t, 2> sources, NameComparison& result) const {
    float shared = 0;
    float total = 0;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto& [words, found] = sides_[side];
      for (std::size_t i = 0; i < words.size(); ++i) {
        const float left = 1 - found[i];
        shared += lexicon_.weights[words[i]] * found[i];
        total += lexicon_.weights[words[i]];
        result.left[side] += left;
        if (found[i] > 0) continue;
        if ((lexicon_.users[words[i]] >> sources[1 - side] % 32 & 1U) != 0)
          result.known_left += left;
        result.numbers_differ = result.numbers_differ || text::is_digit(spelling(words[i]).front());
      }
    }
    result.words = shared / total;
  }

 private:
  std::string_view spelling(Word word) const { return lexicon_.vocabulary[word]; }

  /// "hindlimb" with "hind limb", and "pc" with "program committee".
  void pair_with_runs(WordList& short_side, WordList& long_side) const {
    for (std::size_t i = 0; i < short_side.words.size(); ++i) {
      const std::string_view word = spelling(short_side.words[i]);
      if (text::is_digit(word.front())) continue;
      for (std::size_t begin = 0; begin < long_side.words.size() && short_side.found[i] == 0;
           ++begin) {
        std::string_view rest = word;
        bool is_compound = true;
        bool is_acronym = true;
        for (std::size_t j = begin; j < long_side.words.size() && long_side.found[j] == 0; ++j) {
          const std::string_view part = spelling(long_side.words[j]);
          is_compound = is_compound && rest.starts_with(part);
          is_acronym = is_acronym && j - begin < word.size() && word[j - begin] == part.front();
          if (!is_compound && !is_acronym) break;
          if (is_compound) rest.remove_prefix(part.size());
          // Words are in the singular here, but a compound may keep a part's plural.
          if (is_compound && j + 1 < long_side.words.size() && rest.starts_with('s') &&
              !rest.starts_with(spelling(long_side.words[j + 1])))
            rest.remove_prefix(1);
          if (j == begin || !(rest.empty() || (is_acronym && j - begin + 1 == word.size())))
            continue;
          short_side.found[i] = rest.empty() ? 1 : kAbbreviated;
          std::fill(&long_side.found[begin], &long_side.found[j] + 1, short_side.found[i]);
          break;
        }
      }
    }
  }

  void pair_the_likest() {
    auto& [first, second] = sides_;
    std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
    for (std::size_t i = 0; i < first.words.size(); ++i) {
      for (std::size_t j = 0; j < second.words.size() && first.found[i] == 0; ++j) {
        if (second.found[j] > 0) continue;
        const float likeness =
            spelling_likeness(spelling(first.words[i]), spelling(second.words[j]));
        if (likeness > 0) pairs.emplace_back(likeness, i, j);
      }
    }
    std::ranges::sort(pairs, std::greater());
    for (const auto& [likeness, i, j] : pairs) {
      if (first.found[i] == 0 && second.found[j] == 0) first.found[i] = second.found[j] = likeness;
    }
  }

  const Lexicon& lexicon_;
  std::array<WordList, 2> sides_;
};

/// Only ranks the names of one pair of terms.
float trust_in(const Lexicon::Entry& a, const Lexicon::Entry& b) {
  return 1 - static_cast<float>(static_cast<int>(a.scope) + static_cast<int>(b.scope)) / 20;
}

NameComparison with_its_names_described(const Lexicon& lexicon, NameComparison names) {
  const auto [first, second] = names.entries;
  const Lexicon::Entry& a = lexicon.entries.entries[first];
  const Lexicon::Entry& b = lexicon.entries.entries[second];
  names.scope = std::max(a.scope, b.scope);
  names.in_two_languages = !a.language.may_be(b.language);
  names.fewest_words = std::min(lexicon.words.row(first).size(), lexicon.words.row(second).size());
  names.fewest_letters = std::min(a.name->text.size(), b.name->text.size());
  // A synonym with no number may be shared by all numbered subtypes, so then the labels decide.
  const bool by_labels =
      lexicon.designators.row(first).empty() && lexicon.designators.row(second).empty();
  names.other_subtypes = by_labels ? lexicon.designate_others(lexicon.places_of(a.target).first,
                                                              lexicon.places_of(b.target).first)
                                   : !names.equal && lexicon.designate_others(first, second);
  return names;
}

}  // namespace

float spelling_likeness(std::string_view a, std::string_view b) {
  /// Shorter words differ by a letter from too many others.
  constexpr std::size_t kShortestStem = 4;
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() < kShortestStem || text::is_digit(a.front()) || text::is_digit(b.front())) return 0;
  const auto stem = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto length = static_cast<float>(b.size());
  // Words that differ at the end are inflections, and in the middle misspellings. Those that
  // differ at the start, as "abduct" and "adduct" do, are different words.
  const bool share_a_stem = stem >= kShortestStem && 3 * stem >= 2 * a.size();
  const float by_stem = share_a_stem ? static_cast<float>(stem) / length : 0;
  if (4 * (b.size() - a.size()) > b.size()) return by_stem;
  const float by_edits = 1 - static_cast<float>(text::edit_distance(a, b)) / length;
  const bool is_misspelt = by_edits >= 0.75F && (stem >= 2 || a.size() != b.size());
  return std::max(by_stem, is_misspelt ? by_edits : 0);
}

NameComparison compare_names(const Lexicon& lexicon, std::array<std::uint32_t, 2> targets,
                             std::array<std::uint32_t, 2> sources) {
  /// Words are aligned only for the names whose n-grams are likest, which saves most of the time.
  constexpr std::size_t kMostAligned = 4;
  const auto& entries = lexicon.entries.entries;
  const auto [a_begin, a_end] = lexicon.places_of(targets[0]);
  const auto [b_begin, b_end] = lexicon.places_of(targets[1]);
  // Unrelated terms often share an abbreviation, so it only adds to what their other names show.
  const auto are_abbreviations = [&](std::uint32_t a, std::uint32_t b) {
    return entries[a].is_abbreviation && entries[b].is_abbreviation;
  };
  float equal_abbreviations = 0;
  NameComparison best;
  float best_rank = -1;
  for (std::uint32_t a = a_begin; a < a_end; ++a) {
    for (std::uint32_t b = b_begin; b < b_end; ++b) {
      if (entries[a].spelling != entries[b].spelling) continue;
      if (are_abbreviations(a, b)) {
        ++equal_abbreviations;
        continue;
      }
      best.also_equal += std::exchange(best.equal, true) ? 1.0F : 0.0F;
      if (trust_in(entries[a], entries[b]) <= best_rank) continue;
      best_rank = trust_in(entries[a], entries[b]);
      best.entries = {a, b};
    }
  }
  if (best.equal) {
    best.words = best.grams = 1;
    best.also_equal += equal_abbreviations;
    return with_its_names_described(lexicon, best);
  }

  std::vector<std::tuple<float, float, std::uint32_t, std::uint32_t>> likest;
  for (std::uint32_t a = a_begin; a < a_end; ++a) {
    for (std::uint32_t b = b_begin; b < b_end; ++b) {
      if (are_abbreviations(a, b)) continue;
      const float cosine = search::overlap_of(lexicon.grams.row(a), lexicon.grams.row(b)).product;
      likest.emplace_back(-cosine * trust_in(entries[a], entries[b]), cosine, a, b);
    }
  }
  const std::size_t aligned = std::min(kMostAligned, likest.size());
  std::partial_sort(likest.begin(), likest.begin() + std::ptrdiff_t(aligned), likest.end());
  for (const auto& [order, cosine, a, b] : std::span(likest).first(aligned)) {
    NameComparison next{.entries = {a, b}, .grams = cosine, .also_equal = equal_abbreviations};
    WordAlignment(lexicon, {a, b}).describe(sources, next);
    const float rank = (3 * next.words + next.grams) * trust_in(entries[a], entries[b]);
    if (rank > best_rank) std::tie(best, best_rank) = std::pair(next, rank);
  }
  return best_rank < 0 ? best : with_its_names_described(lexicon, best);
}

}  // namespace sameish::matching::ontology
