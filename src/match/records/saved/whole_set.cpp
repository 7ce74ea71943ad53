#include "match/records/saved/whole_set.hpp"

#include <algorithm>

#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

bool WholeSet::can_hold(const Batch& batch) {
  std::vector<bool> has_record(batch.saved().head.populations());
  for (std::uint32_t record = 0; record < batch.size(); ++record) {
    if (!batch.is_removed(record)) has_record[batch.population_of(record)] = true;
  }
  return std::ranges::count(has_record, false) == 0;
}

WholeSet::WholeSet(const Batch& batch, const OnProgress& progress)
    : head_(batch.saved().head),
      records_(indices_below(batch.size())),
      places_(batch.next_numbers()) {
  std::erase_if(records_, [&](std::uint32_t record) { return places_[record] == kNone; });
  const Effort effort{.screens = head_.threshold >= kLeastMerge, .with_likeness = true};
  // The mixtures know nothing of a field that their fit left out.
  Schema schema = head_.model.schema;
  std::erase_if(schema.incidental.emplace(indices_below(head_.fields.size())), [&](auto number) {
    const FieldValues& field = head_.fields[number];
    return field.compared || is_compared_by_parts(field.meaning);
  });
  prepared_ =
      prepare(batch.records_of(records_), std::move(schema), guidance({}), effort, progress);
  for (std::uint32_t number = 0; number < records_.size(); ++number)
    is_fresh_.push_back(batch.is_fresh(record_of(number)));
}

std::uint32_t WholeSet::number_of(std::uint32_t record) const {
  return prepared_.values.numbers[places_[record]];
}

std::uint32_t WholeSet::record_of(std::uint32_t number) const {
  return records_[prepared_.values.places[number]];
}

Guidance WholeSet::guidance(const Decisions& decisions) const {
  Guidance made = options_in(head_);
  for (const auto& [pairs, placed] :
       {std::pair(&decisions.known, &made.known), {&decisions.rejected, &made.rejected}}) {
    for (const Pair pair : *pairs)
      placed->push_back(make_pair_key(places_[first_of(pair)], places_[second_of(pair)]));
  }
  return made;
}

Constraints WholeSet::constraints(const Decisions& decisions) const {
  return read_constraints(guidance(decisions), prepared_.schema, prepared_.values);
}

Model WholeSet::taught(const Constraints& constraints) const {
  Model start = head_.model;
  start.inside = start.across = {};
  return with_correction(start, prepared_, constraints);
}

Linkage WholeSet::link(const Model& model, const Constraints& constraints, std::uint64_t seed,
                       const OnProgress& progress) const {
  return apply(PairScorer(prepared_, constraints, model, is_fresh_),
               {.threshold = head_.threshold,
                .only = {},
                .seed = seed,
                .links_per_item = head_.links_per_record},
               progress);
}

}  // namespace sameish::matching::records
