// Character n-grams, words and numbers, of an item's own literals and of those round it. The most
// terms of each bag bound the time; they and the weights were chosen on the evaluation sets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "match/compare/descriptions.hpp"
#include "match/compare/kinds.hpp"
#include "search/term_search.hpp"

namespace sameish::matching {
namespace {

using TermList = std::vector<std::uint32_t> text::TextTerms::*;

class TextEvidence final : public Evidence {
 public:
  TextEvidence(const MatchGraph& graph, std::shared_ptr<const Descriptions> shared)
      : graph_(graph), descriptions_(std::move(shared)) {
    const Descriptions& descriptions = *descriptions_;
    const SparseRows<Mention>& own = descriptions.own;
    grams_ =
        bags(256, [&](Item item, auto& bag) { add(own.row(item), &text::TextTerms::grams, bag); });
    numbers_ =
        bags(32, [&](Item item, auto& bag) { add(own.row(item), &text::TextTerms::numbers, bag); });
    words_ =
        bags(96, [&](Item item, auto& bag) { add(own.row(item), &text::TextTerms::words, bag); });
    wholes_ = bags(32, [&](Item item, auto& bag) {
      for (const Mention& mention : own.row(item))
        bag.push_back({descriptions.texts[mention.text].whole, 1});
    });
    near_ = bags(128, [&](Item item, auto& bag) {
      add(descriptions.near.row(item), &text::TextTerms::words, bag);
      for (const data::NodeId node : descriptions.landmarks.row(item)) bag.push_back({node, 1});
    });
    all_ = bags(384, [&](Item item, auto& bag) {
      add(descriptions.near.row(item), &text::TextTerms::grams, bag);
      // Many neighbours together may not drown the item's own words.
      const float own_terms = std::max(32.0F, static_cast<float>(grams_.row(item).size()));
      const float damping =
          std::min(0.7F, 0.7F * std::sqrt(own_terms / static_cast<float>(bag.size() + 1)));
      for (SparseEntry& entry : bag) entry.value *= damping * damping;
      add(own.row(item), &text::TextTerms::grams, bag);
      add(own.row(item), &text::TextTerms::words, bag);
    });
  }

  bool reads_literals() const override { return true; }

  SparseRows<Item> propose(std::span<const Item> queries, std::span<const Item> items,
                           std::size_t k) const override {
    return search::best_by_terms(all_, queries, all_, items, {k, 4096});
  }

  void compare(Item a, Item b, Features features) const override {
    const auto overlap = [&](const SparseMatrix& rows) {
      return search::overlap_of(rows.row(a), rows.row(b));
    };
    const auto size = [](const SparseMatrix& rows, Item item, std::uint32_t shared) {
      return std::log1p(static_cast<float>(rows.row(item).size() - shared)) / 3;
    };
    const search::Overlap grams = overlap(grams_);
    const search::Overlap words = overlap(words_);
    const search::Overlap numbers = overlap(numbers_);
    const float all = descriptions_->near.entries.empty() ? (3 * grams.product + words.product) / 4
                                                          : overlap(all_).product;
    features.set(kSimilarity, all);
    features.set(gram_cosine_, grams.product);
    features.set(word_cosine_, words.product);
    features.set(number_cosine_, numbers.product);
    features.set(literal_cosine_, overlap(wholes_).product);
    features.set(near_cosine_, overlap(near_).product);
    features.set(shared_grams_, std::log1p(static_cast<float>(grams.terms)) / 3);
    features.set(grams_contained_, grams.of_first, grams.of_second);
    features.set(words_contained_, words.of_first, words.of_second);
    features.set(other_numbers_, size(numbers_, a, numbers.terms),
                 size(numbers_, b, numbers.terms));
    features.set(other_grams_, size(grams_, a, grams.terms), size(grams_, b, grams.terms));
  }

  void explain(Item a, Item b, std::vector<Phrase>& phrases) const override {
    explain(descriptions_->own, a, b, 1, "", phrases);
    explain(descriptions_->near, a, b, 0.4F, "a neighbour has ", phrases);
  }

 private:
  template <class Fill>
  SparseMatrix bags(std::size_t most_terms, const Fill& fill) const {
    SparseMatrix rows = build_rows(graph_.items(), [&](std::size_t item, auto& entries) {
      std::vector<SparseEntry> bag;
      fill(static_cast<Item>(item), bag);
      entries.insert(entries.end(), bag.begin(), bag.end());
    });
    combine_repeats(rows);
    for (SparseEntry& entry : rows.entries) entry.value = std::sqrt(entry.value);
    search::weigh_by_rarity(rows, most_terms);
    return rows;
  }

  void add(std::span<const Mention> mentions, TermList list, std::vector<SparseEntry>& bag) const {
    for (const Mention& mention : mentions) {
      for (const std::uint32_t term : descriptions_->texts[mention.text].*list)
        bag.push_back({term, mention.weight});
    }
  }

  /// Names the pairs of literals whose shared terms weigh most.
  void explain(const SparseRows<Mention>& mentions, Item a, Item b, float strength,
               std::string_view opening, std::vector<Phrase>& phrases) const {
    /// Bounds the time of a reason, which compares each literal with each.
    constexpr std::size_t kMostExplained = 12;
    const auto few = [&](Item item) {
      return mentions.row(item).first(std::min(kMostExplained, mentions.row(item).size()));
    };
    for (const Mention& first : few(a)) {
      const text::TextTerms& text = descriptions_->texts[first.text];
      const Mention* best = nullptr;
      float best_similarity = 0.45F;
      for (const Mention& second : few(b)) {
        const float similarity = text::likeness_of(text, descriptions_->texts[second.text]);
        if (similarity > best_similarity)
          std::tie(best, best_similarity) = std::pair(&second, similarity);
      }
      if (best == nullptr) continue;
      const auto value = [&](const Mention& mention) {
        return graph_.value(descriptions_->literals[mention.text]);
      };
      const std::string predicate = graph_.label(first.predicate);
      phrases.push_back({strength * best_similarity * std::sqrt(weight_of(text, a)),
                         text.whole == descriptions_->texts[best->text].whole
                             ? fmt::format("{}same {} '{}'", opening, predicate, value(first))
                             : fmt::format("{}{} '{}' like '{}'", opening, predicate, value(first),
                                           value(*best))});
    }
  }

  float weight_of(const text::TextTerms& text, Item item) const {
    float squares = 0;
    for (const std::uint32_t gram : text.grams) {
      const float weight = value_at(all_.row(item), gram);
      squares += weight * weight;
    }
    return squares;
  }

  Feature gram_cosine_ = declare("cosine of n-grams");
  Feature word_cosine_ = declare("cosine of words");
  Feature number_cosine_ = declare("cosine of numbers");
  Feature literal_cosine_ = declare("cosine of whole literals");
  Feature near_cosine_ = declare("cosine of the neighbours' words");
  Feature shared_grams_ = declare("shared n-grams");
  DirectedFeature grams_contained_ = declare_directed("n-grams contained");
  DirectedFeature words_contained_ = declare_directed("words contained");
  DirectedFeature other_numbers_ = declare_directed("numbers not shared");
  DirectedFeature other_grams_ = declare_directed("n-grams not shared");

  const MatchGraph& graph_;
  std::shared_ptr<const Descriptions> descriptions_;
  SparseMatrix grams_;
  SparseMatrix words_;
  SparseMatrix numbers_;
  SparseMatrix wholes_;
  SparseMatrix near_;
  SparseMatrix all_;
};

}  // namespace

std::unique_ptr<Evidence> text_evidence(const EvidenceInput& input) {
  std::shared_ptr<const Descriptions> descriptions = input.descriptions();
  // Inside one source, the neighbours themselves say all that their labels would.
  if (descriptions->texts.empty() || (!input.problem.aligns && descriptions->own.entries.empty()))
    return nullptr;
  return std::make_unique<TextEvidence>(input.graph, std::move(descriptions));
}

}  // namespace sameish::matching
