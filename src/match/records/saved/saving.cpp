#include "match/records/saved/saving.hpp"

#include "match/records/saved/fitted_index.hpp"
#include "match/records/saved/forgetting.hpp"
#include "match/records/saved/head.hpp"
#include "match/records/saved/index_search.hpp"
#include "match/records/saved/packed_row.hpp"

namespace sameish::matching::records {
namespace {

/// With the sections that follow from them alone. `add_row` appends a packed row, on any thread.
void write_saved_records(const std::vector<SavedRecord>& records, std::uint32_t clusters,
                         FunctionRef<void(std::uint32_t, std::string&)> add_row,
                         data::SectionWriter& writer) {
  constexpr std::size_t kBlock = 1024;
  writer.add("records", records);
  writer.add_rows("members", group_by_row<std::uint32_t>(clusters, [&](auto add) {
                    for (std::uint32_t record = 0; record < records.size(); ++record)
                      add(records[record].cluster, record);
                  }));
  std::vector<std::size_t> offsets(records.size() + 1);
  std::vector<std::uint32_t> keys(records.size());
  writer.start("rows");
  std::size_t done = 0;
  parallel_pipeline([&]() -> PipelineItem {
    if (done == records.size()) return {};
    const std::size_t begin = std::exchange(done, std::min(done + kBlock, records.size()));
    const auto rows = std::make_shared<std::string>();
    const auto pack = [&, begin, end = done, rows] {
      for (auto record = static_cast<std::uint32_t>(begin); record < end; ++record) {
        const std::size_t start = rows->size();
        add_row(record, *rows);
        offsets[record + 1] = rows->size() - start;
        keys[record] =
            key_of_id(records[record].source, id_in(std::string_view(*rows).substr(start)));
      }
    };
    return {pack, [&, rows] { writer.append(*rows); }};
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  writer.add("rows.offsets", offsets);
  write_postings(writer, "ids", make_postings(keys.size(), [&](const auto& add) {
                   for (std::uint32_t record = 0; record < keys.size(); ++record)
                     add(keys[record], record, 1);
                 }));
}

TermTable fitted_things(const PairScorer& scorer) {
  const Prepared& prepared = scorer.prepared();
  TermTable things;
  for (std::size_t block = 0; block < prepared.blocks.size(); ++block) {
    const auto& counts = scorer.scored(block).rarity.things();
    for (std::size_t field = 0; field < counts.size(); ++field) {
      for (std::size_t value = 0; value < counts[field].size(); ++value)
        add_things(block, field, prepared.values.fields[field], value, counts[field][value],
                   things);
    }
  }
  return things;
}

std::vector<Pair> decisions_after(const Batch& batch, bool same,
                                  std::span<const std::uint32_t> numbers) {
  std::vector<Pair> pairs = batch.decisions(same);
  for (Pair& pair : pairs) pair = make_pair_key(numbers[first_of(pair)], numbers[second_of(pair)]);
  return pairs;
}

/// Of equal rows only one has postings, so where a row changes its cluster is indexed anew.
std::vector<std::uint32_t> records_to_index(const Batch& batch) {
  std::vector<std::uint32_t> records = batch.unplaced();
  std::vector<std::uint32_t> clusters;
  for (const std::uint32_t record : records) {
    if (!batch.is_new(record)) clusters.push_back(batch.saved().record(record).cluster);
  }
  sort_records(clusters);
  for (const std::uint32_t cluster : clusters)
    std::ranges::copy(batch.members(cluster), std::back_inserter(records));
  return records;
}

void write_grown_indexes(const Batch& batch, std::span<const std::uint32_t> numbers,
                         data::SectionWriter& writer, const OnProgress& progress) {
  const SavedTables& saved = batch.saved();
  WorkingSet set(batch);
  set.lay_out(records_to_index(batch), true);
  const Values& values = set.prepared().values;
  std::vector<bool> is_renewed(batch.size());
  for (const auto* records : {&set.records(), &batch.removed()}) {
    for (const std::uint32_t record : *records) is_renewed[record] = true;
  }
  const auto write = [&](const std::string& name, const StoredPostings& before,
                         const auto& produce) {
    write_postings(writer, name, make_postings(batch.size(), [&](const auto& add) {
                     for_each_posting(before, [&](std::uint32_t term, std::uint32_t record,
                                                  std::uint8_t weight) {
                       if (!is_renewed[saved.checked(record)]) add(term, numbers[record], weight);
                     });
                     produce([&](std::uint32_t term, std::uint32_t place, std::uint8_t weight) {
                       add(term, numbers[set.records()[place]], weight);
                     });
                   }));
  };
  write("keys", saved.keys,
        [&](const auto& add) { add_key_postings(values, saved.head.keys, add); });
  for (std::size_t search = 0; search < saved.searches.size(); ++search) {
    progress(search, saved.searches.size());
    const SparseMatrix terms = search_terms(set, saved, search);
    const std::vector<bool> is_first = first_of_equals(terms, values.sources);
    write(search_section(search), saved.searches[search], [&](const auto& add) {
      add_postings_of(terms, values.sources, is_first, is_pooled(saved.head.populations()), add);
    });
  }
}

}  // namespace

void save_fitted(const PairScorer& scorer, SavedHead head, const FittedRows& rows,
                 data::SectionWriter& writer, const OnProgress& progress) {
  const Prepared& prepared = scorer.prepared();
  const Values& values = prepared.values;
  std::vector<SavedRecord> records;
  Labels clusters;
  for (std::uint32_t record = 0; record < values.size(); ++record) {
    const std::uint32_t place = values.places[record];
    records.push_back({values.slices[record], rows.clusters[place], rows.confidence[place]});
    clusters.push_back(rows.clusters[place]);
  }
  head.model = scorer.model();
  std::ranges::transform(values.fields, std::back_inserter(head.fields), profile_of);
  head.record_grams.of_one_row = values.gram_rarity.of_one_row;
  head.plan = plan_searches(values);
  head.keys = prepared.constraints.keys;
  head.must_agree = prepared.constraints.must_agree;
  head.duplicates = prepared.duplicates;
  head.reference = prepared.reference;
  for (std::size_t block = 0; block < prepared.blocks.size(); ++block)
    head.usual.push_back(scorer.scored(block).rarity.usual());
  head.statistics = fitted_statistics(prepared, clusters);
  head.fitted_records = values.size();
  write_head(writer, head);

  const auto add_row = [&](std::uint32_t record, std::string& packed) {
    rows.pack(values.places[record], packed);
  };
  write_saved_records(records, std::max(std::ranges::max(clusters) + 1, rows.used_ids), add_row,
                      writer);
  writer.add("known", both_ways(prepared.constraints.known));
  writer.add("rejected", both_ways(prepared.constraints.rejected));
  writer.add("rarity.record", values.gram_rarity.weights.slots());
  for (std::size_t field = 0; field < values.fields.size(); ++field) {
    writer.add(grams_section(field), values.fields[field].gram_rarity.weights.slots());
    writer.add(words_section(field), values.fields[field].word_rarity.weights.slots());
  }
  writer.add("codes", count_inner_codes(prepared.codes).slots());
  writer.add("things", fitted_things(scorer).slots());
  write_postings(writer, "keys", make_postings(values.size(), [&](const auto& add) {
                   add_key_postings(values, head.keys, add);
                 }));
  for (std::size_t search = 0; search < head.plan.searches(); ++search) {
    progress(search, head.plan.searches());
    write_fitted_index(prepared, head.plan, search, writer);
  }
}

void save_grown(const Batch& batch, const Addition& addition, std::vector<SavedSource> sources,
                data::SectionWriter& writer, const OnProgress& progress) {
  const SavedTables& saved = batch.saved();
  SavedHead head = saved.head;
  head.sources = std::move(sources);
  write_head(writer, head);

  const Added& added = addition.added();
  std::vector<SavedRecord> records(batch.size());
  for (std::uint32_t record = 0; record < saved.size(); ++record)
    records[record] = saved.record(record);
  const WorkingSet& set = addition.set();
  for (std::size_t place = 0; place < set.records().size(); ++place) {
    records[set.records()[place]] = {batch.source_of(set.records()[place]),
                                     added.clusters.ids[place], added.confidence[place]};
  }
  const std::vector<std::uint32_t> numbers = batch.next_numbers();
  std::vector<std::uint32_t> kept = indices_below(batch.size());
  std::erase_if(kept, [&](std::uint32_t record) { return numbers[record] == kNone; });
  write_saved_records(
      select(records, kept), added.clusters.next,
      [&](std::uint32_t number, std::string& packed) { packed += batch.row_of(kept[number]); },
      writer);
  writer.add("known", decisions_after(batch, true, numbers));
  writer.add("rejected", decisions_after(batch, false, numbers));
  write_counts(batch, set.new_things(), writer);
  write_grown_indexes(batch, numbers, writer, progress);
}

}  // namespace sameish::matching::records
