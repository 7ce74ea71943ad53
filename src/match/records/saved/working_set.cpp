#include "match/records/saved/working_set.hpp"

#include <cmath>

namespace sameish::matching::records {

void add_things(std::size_t block, std::size_t field, const FieldValues& values, std::size_t value,
                float amount, TermTable& things) {
  if (!values.compared) return;
  things.add(key_of_thing(block, field, text::hash_of(values.values[value].tight()), false),
             amount);
  if (!has_parts(values)) return;
  for (const SparseEntry& word : values.words.row(value))
    things.add(key_of_thing(block, field, word.column, true), amount);
}

WorkingSet::WorkingSet(const Batch& batch)
    : batch_(batch), saved_(batch.saved()), reader_(saved_.head.model.schema) {
  prepared_.schema = saved_.head.model.schema;
  prepared_.values.fields = saved_.head.fields;
  prepared_.duplicates = saved_.head.duplicates;
  prepared_.reference = saved_.head.reference;
}

std::uint32_t WorkingSet::place_of(std::uint32_t record) const {
  const auto found = known_.find(record);
  return found == known_.end() ? kNone : found->second.place;
}

void WorkingSet::read_missing() {
  SparseRows<Cell> cells;
  for (const std::uint32_t record : records_) {
    const auto row = static_cast<std::uint32_t>(read_.rows() + cells.rows());
    if (known_.try_emplace(record, Known{row}).second) batch_.add_cells(record, cells);
  }
  if (cells.rows() == 0) return;
  std::vector<FieldValues>& fields = prepared_.values.fields;
  reader_.read(cells, indices_below(cells.rows()), fields, read_);
  parallel_for(fields.size(), [&](std::size_t number) {
    FieldValues& field = fields[number];
    const auto weight_in = [](const StoredTerms& stored, const TermRarity& rarity) {
      return [&](std::uint32_t term) { return stored.of(term, rarity.of_one_row); };
    };
    extend_terms(field, weight_in(saved_.words[number], field.word_rarity),
                 weight_in(saved_.grams[number], field.gram_rarity));
  });
}

void WorkingSet::lay_out(std::vector<std::uint32_t> records, bool with_grams) {
  for (const std::uint32_t record : records_) known_.at(record).place = kNone;
  std::vector<Pair> order;
  sort_records(records);
  order.reserve(records.size());
  for (const std::uint32_t record : records)
    order.push_back(make_pair_key(batch_.population_of(record), record));
  sort_pairs(order);
  Values& values = prepared_.values;
  records_.resize(order.size());
  values.sources.resize(order.size());
  std::ranges::transform(order, records_.begin(), second_of);
  std::ranges::transform(order, values.sources.begin(), first_of);
  values.slices.resize(order.size());
  std::ranges::transform(records_, values.slices.begin(),
                         [&](std::uint32_t record) { return batch_.source_of(record); });
  read_missing();

  values.numbers = values.places = indices_below(records_.size());
  values.entries = {};
  for (std::uint32_t place = 0; place < records_.size(); ++place) {
    Known& known = known_.at(records_[place]);
    known.place = place;
    const auto row = read_.row(known.read);
    values.entries.entries.insert(values.entries.entries.end(), row.begin(), row.end());
    values.entries.end_row();
  }
  values.originals = originals_of(values);
  gather_record_words(values);
  values.record_grams = {std::vector<std::size_t>(records_.size() + 1), {}};
  if (with_grams) {
    values.record_grams = record_grams_of(values, [&](std::uint32_t term) {
      return saved_.record_grams.of(term, saved_.head.record_grams.of_one_row);
    });
  }
  prepared_.codes = find_inner_codes(values);
  put_rarest_first(prepared_.codes, [&](std::uint32_t code) { return saved_.codes.of(code) + 1; });
}

void WorkingSet::constrain() {
  Guidance guidance = options_in(saved_.head);
  Labels saved(records_.size(), kNone);
  std::unordered_map<std::uint32_t, std::uint32_t> firsts;
  for (std::uint32_t place = 0; place < records_.size(); ++place) {
    const std::uint32_t record = records_[place];
    for (const bool same : {true, false}) {
      for (const std::uint32_t other : batch_.partners(record, same)) {
        if (place_of(other) != kNone)
          (same ? guidance.known : guidance.rejected)
              .push_back(make_pair_key(place, place_of(other)));
      }
    }
    if (!batch_.is_unplaced(record))
      saved[place] = firsts.try_emplace(batch_.group_of(record), place).first->second;
  }
  prepared_.constraints = read_constraints(guidance, prepared_.schema, prepared_.values);
  prepared_.constraints.saved = std::move(saved);
}

std::unique_ptr<const PairScorer> WorkingSet::score(std::span<const Pair> pairs,
                                                    const OnProgress& progress) {
  std::vector<Pair> placed;
  placed.reserve(pairs.size());
  for (const Pair pair : pairs)
    placed.push_back(unordered_pair(place_of(first_of(pair)), place_of(second_of(pair))));
  sort_unique(placed);
  constrain();
  compare_candidates(prepared_, saved_.head.populations(), placed, progress);
  new_things_ = {};
  return std::make_unique<PairScorer>(
      prepared_, prepared_.constraints, saved_.head.model, std::vector<bool>(),
      [&](std::size_t block, std::span<const float> guess) { return rarity_in(block, guess); });
}

Rarity WorkingSet::rarity_in(std::size_t number, std::span<const float> probabilities) {
  const Block& block = prepared_.blocks[number];
  const Values& values = prepared_.values;
  const auto for_each_entry = [&](const auto& visit) {
    for (const Stretch side :
         {block.first, block.second == block.first ? Stretch() : block.second}) {
      for (std::uint32_t place = side.begin; place < side.end; ++place) {
        for (const Entry entry : values.entries.row(place)) visit(place, entry);
      }
    }
  };
  // A new record is a new thing only as far as no saved one is the same.
  std::vector<float> copies(values.size(), 1);
  std::vector<float> as_saved(values.size());
  for (std::size_t at = 0; at < probabilities.size(); ++at) {
    for (const Pair pair : {block.pairs[at], swapped(block.pairs[at])}) {
      if (batch_.is_new(records_[second_of(pair)])) {
        copies[first_of(pair)] += probabilities[at];
      } else {
        as_saved[first_of(pair)] = std::max(as_saved[first_of(pair)], probabilities[at]);
      }
    }
  }
  for_each_entry([&](std::uint32_t place, Entry entry) {
    if (!batch_.is_new(records_[place])) return;
    add_things(number, entry.field, values.fields[entry.field], entry.value,
               (1 - as_saved[place]) / copies[place], new_things_);
  });

  // The mixture knows how common a value is among as many records as it was fitted to.
  const double growth = std::max(
      1.0, static_cast<double>(batch_.size()) / static_cast<double>(saved_.head.fitted_records));
  std::vector<std::vector<float>> by_value;
  by_value.reserve(values.fields.size());
  for (const FieldValues& field : values.fields) by_value.emplace_back(field.values.size(), NAN);
  for_each_entry([&](std::uint32_t /*place*/, Entry entry) {
    float& rarity = by_value[entry.field][entry.value];
    if (!std::isnan(rarity)) return;
    const auto things = [&](std::uint32_t hash, bool is_word) {
      const std::uint32_t key = key_of_thing(number, entry.field, hash, is_word);
      return saved_.things.of(key) + new_things_.of(key);
    };
    const FieldValues& field = values.fields[entry.field];
    float others = things(text::hash_of(values.value(entry).tight()), false) - 1;
    if (const auto words = field.words.row(entry.value); has_parts(field) && words.size() == 1)
      others = std::max(others, things(words[0].column, true));
    rarity = rarity_of(std::max(others / growth, 1.0), saved_.head.usual[number][entry.field]);
  });
  return Rarity(std::move(by_value));
}

}  // namespace sameish::matching::records
