#include "match/records/partition/blocking_keys.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "core/random.hpp"
#include "match/records/candidates.hpp"
#include "match/records/conjunctions.hpp"
#include "match/records/constraints.hpp"
#include "match/records/partition/signature.hpp"
#include "match/records/rows_in_parallel.hpp"
#include "match/records/value_reader.hpp"

namespace sameish::matching::records {
namespace {

/// With fewer fields, one slip can change every conjunction.
constexpr std::size_t kFieldsThatSuffice = 4;
/// Alone and in twos, they give about half as many keys as the conjunctions do.
constexpr std::size_t kRarestWords = 6;
/// Bands of MinHash. Texts that share half of their n-grams meet in one with a chance of
/// 1 - (1 - 0.5^3)^12, which is 0.8.
constexpr std::size_t kBands = 12;
constexpr std::size_t kHashesOfBand = 3;

using KeyHashes = std::vector<std::uint64_t>;

void add_word_keys(const Values& values, const KeyPlan& plan, std::uint32_t record,
                   KeyHashes& keys) {
  thread_local std::vector<Pair> words;
  words.clear();
  for (const auto& [number, value] : values.entries.row(record)) {
    const FieldValues& field = values.fields[number];
    if (!field.identifying || is_quantity(field.kind)) continue;
    for (const SparseEntry& word : field.words.row(value))
      words.push_back(
          make_pair_key(falling_key(plan.words[number].or_rarest(word.column)), word.column));
  }
  sort_unique(words);
  for (std::size_t i = 0; i < std::min(words.size(), kRarestWords); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      keys.push_back(Random(unordered_pair(second_of(words[i]), second_of(words[j]))).next());
  }
}

void add_gram_keys(const Values& values, std::uint32_t record, KeyHashes& keys) {
  const auto grams = distinct_grams(values, record, &FieldValues::identifying);
  Random multipliers(0);
  for (std::size_t band = 0; band < kBands && !grams.empty(); ++band) {
    std::uint64_t key = band;
    for (std::size_t turn = 0; turn < kHashesOfBand; ++turn) {
      const auto odd = static_cast<std::uint32_t>(multipliers.next() | 1U);
      std::uint32_t least = kNone;
      for (const std::uint32_t gram : grams) least = std::min(least, gram * odd);
      key = Random(key + least).next();
    }
    keys.push_back(key);
  }
}

/// With the words' weights of the plan, so that the rarest of a value is the same in every shard.
Values values_by_plan(const KeyPlan& plan, const SparseRows<Cell>& cells) {
  Values values;
  values.places = indices_below(cells.rows());
  values.fields = plan.profiles;
  ValueReader(plan.schema).read(cells, values.places, values.fields, values.entries);
  parallel_for(values.fields.size(), [&](std::size_t number) {
    extend_words(values.fields[number],
                 [&](std::uint32_t word) { return plan.words[number].or_rarest(word); });
  });
  return values;
}

}  // namespace

KeyPlan plan_keys(const Records& sample, const Guidance& guidance) {
  KeyPlan plan;
  plan.schema = infer_schema(sample);
  Values values = read_values(sample, plan.schema);
  add_terms(plan.schema, guidance, values);
  plan.telling = plan_searches(values).fields;
  plan.decisive = read_constraints(guidance, plan.schema, values).keys;
  plan.features = rarity_of_features(values, plan.telling);
  plan.by_words = has_titles(values) || plan.telling.size() < kFieldsThatSuffice;
  for (const FieldValues& field : values.fields) {
    plan.profiles.push_back(profile_of(field));
    plan.words.push_back(field.word_rarity);
  }
  return plan;
}

SparseRows<KeyPosting> postings_of_rows(const KeyPlan& plan, const SparseRows<Cell>& cells,
                                        std::uint32_t source, std::uint32_t first_row,
                                        std::size_t partitions) {
  const Values values = values_by_plan(plan, cells);
  SparseRows<std::uint64_t> keys;
  std::vector<std::uint64_t> signatures(values.size());
  extend_rows(keys, values.size(), [&](std::size_t number, KeyHashes& own) {
    const auto record = static_cast<std::uint32_t>(number);
    signatures[record] = signature_of(values, plan.telling, plan.features, record) | 1U;
    atoms_of(values, plan.telling, record).for_each_term([&](std::uint64_t hash, bool is_term) {
      if (is_term) own.push_back(hash);
    });
    if (plan.by_words) add_word_keys(values, plan, record, own);
    add_gram_keys(values, record, own);
  });
  return group_by_row<KeyPosting>(partitions, [&](auto add) {
    for (std::uint32_t record = 0; record < values.size(); ++record) {
      const auto post = [&](std::uint64_t key, std::uint64_t signature) {
        add(second_of(key) * std::uint64_t{partitions} >> 32,
            {first_of(key), first_row + record, signature});
      };
      const auto own = keys.row(record);
      for (const std::uint64_t key : own) post(key, signatures[record]);
      if (!own.empty()) post(Random(signatures[record]).fork(source).next(), KeyPosting::kDecisive);
      for (const std::uint32_t field : plan.decisive) {
        for (const Entry entry : values.entries_of(record, field))
          post(Digest().add_number(field).add(values.value(entry).tight()).value(),
               KeyPosting::kDecisive);
      }
    }
  });
}

}  // namespace sameish::matching::records
