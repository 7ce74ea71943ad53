#include "match/records/terms.hpp"

#include <algorithm>
#include <cmath>

#include "core/prefetch.hpp"
#include "match/records/field_profile.hpp"
#include "match/records/incidental_fields.hpp"
#include "match/records/rows_in_parallel.hpp"
#include "search/term_search.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {
namespace {

/// The rarest terms of a text say nearly all that it has to say.
constexpr std::size_t kMostTerms = 160;
/// What long text weighs in a whole record, beside 1 for the rest: it describes, and does not name.
constexpr float kProseWeight = 0.4F;

/// `row` starts empty.
template <class Weight>
void weigh_terms(std::span<const std::uint32_t> terms, const Weight& weight,
                 std::vector<SparseEntry>& row) {
  row.resize(terms.size());
  for (std::size_t at = 0; at < terms.size(); ++at) row[at] = {terms[at], weight(terms[at])};
  search::keep_heaviest(row, kMostTerms);
}

/// N-grams or words.
struct TermKind {
  void (*append)(std::string_view, std::vector<std::uint32_t>&);
  SparseMatrix FieldValues::*weighed;
};
constexpr TermKind kGrams{text::append_gram_hashes, &FieldValues::grams};
constexpr TermKind kWords{text::append_word_hashes, &FieldValues::words};

/// `terms` starts empty.
void hash_value(const FieldValues& field, std::size_t value, TermKind kind,
                std::vector<std::uint32_t>& terms) {
  if (field.compared) kind.append(field.values[value].words(), terms);
  text::keep_distinct(terms);
}

void weigh_by_own_rarity(FieldValues& field, TermKind kind, TermRarity& rarity) {
  TermRows rows;
  extend_rows(rows, field.values.size(),
              [&](std::size_t value, auto& row) { hash_value(field, value, kind, row); });
  rarity = rarity_among(rows);
  extend_weighed(rows, rarity, field.*kind.weighed);
}

void extend_of_kind(FieldValues& field, TermKind kind, WeightOfTerm weight) {
  extend_rows(field.*kind.weighed, field.values.size(), [&](std::size_t value, auto& row) {
    thread_local std::vector<std::uint32_t> terms;
    terms.clear();
    hash_value(field, value, kind, terms);
    weigh_terms(terms, weight, row);
  });
}

/// Records mostly come in their order, so the terms of the next few are fetched meanwhile.
void fetch_later_terms(const Values& values, std::size_t record, TermKind kind) {
  constexpr std::size_t kAhead = 2;
  if (record + 2 * kAhead >= values.size()) return;
  for (const auto& [field, value] : values.entries.row(record + 2 * kAhead)) {
    const SparseMatrix& weighed = values.fields[field].*kind.weighed;
    if (value < weighed.rows()) prefetch(&weighed.offsets[value]);
  }
  for (const auto& [field, value] : values.entries.row(record + kAhead)) {
    const SparseMatrix& weighed = values.fields[field].*kind.weighed;
    if (value >= weighed.rows() || weighed.row(value).empty()) continue;
    prefetch(&weighed.row(value).front());
    prefetch(&weighed.row(value).back());
  }
}

/// All terms of a record's values in the fields that `wanted` picks, each once.
template <class Wanted>
void gather_terms(const Values& values, std::size_t record, TermKind kind, const Wanted& wanted,
                  std::vector<std::uint32_t>& terms) {
  terms.clear();
  for (const auto& [number, value] : values.entries.row(record)) {
    const FieldValues& field = values.fields[number];
    if (!field.compared || !wanted(field.kind)) continue;
    const SparseMatrix& weighed = field.*kind.weighed;
    if (value >= weighed.rows() || weighed.row(value).size() == kMostTerms) {
      kind.append(field.values[value].words(), terms);
      continue;
    }
    const auto own = weighed.row(value);
    terms.resize(terms.size() + own.size());
    std::ranges::transform(own, terms.end() - std::ssize(own), &SparseEntry::column);
  }
  text::keep_distinct(terms);
}

/// The n-grams of a record's long text are kept apart, so that they cannot drown the others.
void gather_grams(const Values& values, std::size_t record, bool of_prose,
                  std::vector<std::uint32_t>& terms) {
  const auto wanted = [&](FieldKind kind) {
    return of_prose ? kind == FieldKind::prose : keeps_grams(kind);
  };
  if (!of_prose) fetch_later_terms(values, record, kGrams);
  gather_terms(values, record, kGrams, wanted, terms);
}

/// `row` starts empty.
template <class Weight>
void weigh_record_grams(const Values& values, std::size_t record, const Weight& weight,
                        std::vector<SparseEntry>& row) {
  thread_local std::vector<std::uint32_t> terms;
  gather_grams(values, record, false, terms);
  weigh_terms(terms, weight, row);
  gather_grams(values, record, true, terms);
  if (terms.empty()) return;
  std::vector<SparseEntry> prose;
  weigh_terms(terms, weight, prose);
  const std::ptrdiff_t own = std::ssize(row);
  for (const auto& [gram, value] : prose) {
    const auto end = row.begin() + own;
    const auto shared = std::ranges::lower_bound(row.begin(), end, gram, {}, &SparseEntry::column);
    if (shared != end && shared->column == gram) {
      shared->value += kProseWeight * value;
    } else {
      row.push_back({gram, kProseWeight * value});
    }
  }
  std::ranges::inplace_merge(row, row.begin() + own, {}, &SparseEntry::column);
  search::keep_heaviest(row, row.size());
}

/// For the values that are new.
void note_key_words(FieldValues& field) {
  for (std::size_t value = field.words.rows(); value-- > 0;) {
    if (field.values[value].key_word) return;
    const auto words = field.words.row(value);
    const auto heaviest = std::ranges::max_element(words, {}, &SparseEntry::value);
    if (heaviest != words.end() && heaviest->value * heaviest->value > kMostAbsentShare)
      field.values[value].key_word = static_cast<std::uint8_t>(heaviest->column);
  }
}

TermRarity rarity_from(TermTable counts, std::size_t rows) {
  const auto weight = [rows](float count) { return weight_among(rows, count); };
  counts.change_values(weight);
  return {std::move(counts), weight(1)};
}

TermRarity rarity_of_record_grams(const Values& values) {
  constexpr std::size_t kTallies = 16;
  const std::size_t grain = values.size() / kTallies + 1;
  std::vector<TermTable> counts(kTallies);
  parallel_ranges(values.size(), grain, [&](std::size_t begin, std::size_t end) {
    TermTable own;
    std::vector<std::uint32_t> terms;
    for (std::size_t record = begin; record < end; ++record) {
      for (const bool of_prose : {false, true}) {
        gather_grams(values, record, of_prose, terms);
        for (const std::uint32_t term : terms) own.add(term, 1);
      }
    }
    counts[begin / grain] = std::move(own);
  });
  for (const TermTable& more : std::span(counts).subspan(1)) counts[0].add_all(more.slots());
  return rarity_from(std::move(counts[0]), 2 * std::size_t{values.size()});
}

}  // namespace

TermTable count_terms(const TermRows& rows) {
  TermTable counts;
  for (const std::uint32_t term : rows.entries) counts.add(term, 1);
  return counts;
}

float weight_among(std::size_t rows, float count) {
  return std::max(std::log(static_cast<float>(rows + 1) / count), kLeastWeight);
}

void weigh_row(std::span<const std::uint32_t> terms, WeightOfTerm weight,
               std::vector<SparseEntry>& row) {
  weigh_terms(terms, weight, row);
}

TermRarity rarity_among(const TermRows& rows) {
  return rarity_from(count_terms(rows), rows.rows());
}

void extend_weighed(const TermRows& rows, WeightOfTerm weight, SparseMatrix& weighed) {
  extend_rows(weighed, rows.rows(),
              [&](std::size_t at, auto& row) { weigh_terms(rows.row(at), weight, row); });
}

void add_terms(Schema& schema, const Guidance& guidance, Values& values) {
  parallel_for(2 * values.fields.size(), [&](std::size_t task) {
    FieldValues& field = values.fields[task / 2];
    if (task % 2 == 0) return weigh_by_own_rarity(field, kWords, field.word_rarity);
    if (keeps_grams(field.kind)) weigh_by_own_rarity(field, kGrams, field.gram_rarity);
  });
  std::vector<std::uint32_t> decisive = guidance.keys;
  decisive.insert(decisive.end(), guidance.must_agree.begin(), guidance.must_agree.end());
  if (!schema.incidental) schema.incidental = incidental_fields(schema, values, decisive);
  if (!schema.incidental->empty()) {
    for (const std::uint32_t field : *schema.incidental) values.fields[field].is_incidental = true;
    values.originals = originals_of(values);
    profile_fields(values);
  }
  gather_record_words(values);
  values.gram_rarity = rarity_of_record_grams(values);
}

void extend_words(FieldValues& field, WeightOfTerm weight) {
  extend_of_kind(field, kWords, weight);
}

void extend_terms(FieldValues& field, WeightOfTerm of_word, WeightOfTerm of_gram) {
  extend_words(field, of_word);
  if (keeps_grams(field.kind)) extend_of_kind(field, kGrams, of_gram);
}

void gather_record_words(Values& values) {
  parallel_for(values.fields.size(),
               [&](std::size_t field) { note_key_words(values.fields[field]); });
  values.record_words = {};
  values.word_bits.assign(values.size(), 0);
  extend_rows(values.record_words, values.size(), [&](std::size_t record, auto& row) {
    fetch_later_terms(values, record, kWords);
    gather_terms(
        values, record, kWords, [](FieldKind /*kind*/) { return true; }, row);
    for (const std::uint32_t word : row) values.word_bits[record] |= word_bit(word);
  });
}

SparseMatrix record_grams_of(const Values& values, WeightOfTerm weight) {
  SparseMatrix grams;
  extend_rows(grams, values.size(), [&](std::size_t record, std::vector<SparseEntry>& row) {
    weigh_record_grams(values, record, weight, row);
  });
  return grams;
}

std::span<const SparseEntry> grams_of_record(const Values& values, std::uint32_t record,
                                             std::vector<SparseEntry>& row) {
  if (record < values.record_grams.rows()) return values.record_grams.row(record);
  weigh_record_grams(values, record, values.gram_rarity, row);
  return row;
}

float record_likeness(const Values& values, std::uint32_t a, std::uint32_t b) {
  thread_local std::vector<SparseEntry> of_a;
  thread_local std::vector<SparseEntry> of_b;
  of_a.clear();
  of_b.clear();
  return search::overlap_of(grams_of_record(values, a, of_a), grams_of_record(values, b, of_b))
      .product;
}

}  // namespace sameish::matching::records
