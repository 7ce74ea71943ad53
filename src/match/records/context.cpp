#include "match/records/context.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "text/edit_distance.hpp"
#include "text/grams.hpp"
#include "text/words.hpp"

namespace sameish::matching::records {
namespace {

/// Whether a word that a record lacks as such is there all the same: run together with another,
/// abbreviated or mistyped. A number is never any of those.
bool has_form_of(const Values& values, std::uint32_t record, std::uint32_t field,
                 std::string_view word) {
  constexpr std::size_t kShortestInside = 3;
  constexpr std::size_t kShortestMistyped = 5;
  if (text::is_digit(word[0])) return false;
  for (const Entry entry : values.entries_of(record, field)) {
    const Value& value = values.value(entry);
    if (word.size() >= kShortestInside && value.tight().find(word) != std::string_view::npos)
      return true;
    for (std::string_view rest = value.words(); !rest.empty();) {
      const std::string_view other = text::take_word(rest);
      if (other.size() >= kShortestInside && word.find(other) != word.npos &&
          (word.starts_with(other) || word.ends_with(other)) && 2 * other.size() >= word.size() - 1)
        return true;
      if (word.size() >= kShortestMistyped && other.size() + 1 >= word.size() &&
          other.size() <= word.size() + 1 && text::edit_distance(word, other) <= 1)
        return true;
    }
  }
  return false;
}

/// The share of the weight of a value's words that the record lacks.
float lacking_share(const Values& values, Entry entry, std::uint32_t record, PairContext& context) {
  const FieldValues& field = values.fields[entry.field];
  const auto weights = field.words.row(entry.value);
  float share = 0;
  for (std::string_view rest = field.values[entry.value].words(); !rest.empty();) {
    const std::string_view word = text::take_word(rest);
    const std::uint32_t hash = text::hash_of(word);
    if (values.has_word(record, hash)) continue;
    const auto weight = std::ranges::lower_bound(weights, hash, {}, &SparseEntry::column);
    if (weight == weights.end() || weight->column != hash ||
        has_form_of(values, record, entry.field, word))
      continue;
    share += weight->value * weight->value;
    if (context.word_count < context.words.size()) context.words[context.word_count++] = hash;
  }
  return std::min(share, 1.0F);
}

}  // namespace

void add_unshared_words(const Values& values, std::uint32_t a, std::uint32_t b,
                        PairContext& context) {
  float fields = 0;
  for (const Entry entry : values.entries.row(a)) {
    const FieldValues& field = values.fields[entry.field];
    if (!field.identifying || field.kind != FieldKind::text || field.mean_words < 1.5 ||
        (field.meaning != Meaning::unknown && field.meaning != Meaning::organisation))
      continue;
    const auto others = values.entries_of(b, entry.field);
    if (others.empty()) continue;
    const float of_a = lacking_share(values, entry, b, context);
    const float of_b = lacking_share(values, others[0], a, context);
    context.values[kReplaced] += std::min(of_a, of_b);
    context.values[kAdded] += std::abs(of_a - of_b);
    ++fields;
  }
  for (const Context one : {kReplaced, kAdded}) context.values[one] /= std::max(fields, 1.0F);
}

Rivals::Rivals(const Values& values, const Block& block, const Labels& groups,
               const std::vector<bool>& absent)
    : values_(&values), groups_(&groups) {
  by_group_ = group_by_row<Rival>(groups.size(), [&](auto add) {
    for (std::size_t at = 0; at < block.candidates; ++at) {
      const std::uint32_t a = first_of(block.pairs[at]);
      const std::uint32_t b = second_of(block.pairs[at]);
      if (!absent.empty() && (absent[a] || absent[b])) continue;
      add(groups[a], {values.sources[b], block.likeness[at], groups[b]});
      add(groups[b], {values.sources[a], block.likeness[at], groups[a]});
    }
  });
  parallel_ranges(by_group_.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t group = begin; group < end; ++group)
      std::ranges::sort(by_group_.row(group), {},
                        [](const Rival& one) { return std::pair(one.source, -one.likeness); });
  });
}

float Rivals::likeness(std::uint32_t record, std::uint32_t partner, std::uint32_t gone) const {
  if (groups_ == nullptr) return 0;
  const Labels& groups = *groups_;
  const std::uint32_t source = values_->sources[partner];
  const auto rivals = by_group_.row(groups[record]);
  for (auto rival = std::ranges::lower_bound(rivals, source, {}, &Rival::source);
       rival != rivals.end() && rival->source == source; ++rival) {
    if (rival->group != groups[partner] && (gone == kNone || rival->group != groups[gone]))
      return rival->likeness;
  }
  return 0;
}

}  // namespace sameish::matching::records
