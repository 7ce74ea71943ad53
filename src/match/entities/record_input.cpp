#include "match/entities/record_input.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/strings.hpp"
#include "match/entities/iri_names.hpp"

namespace sameish::matching {
namespace {

class RecordWriter {
 public:
  RecordWriter(const Task& task, std::span<const data::NodeId> nodes)
      : task_(task), record_of_(task.graph.names.size(), kNone) {
    for (std::uint32_t record = 0; record < nodes.size(); ++record) {
      const std::uint32_t source = task.sources == 1 ? 0 : task.node_sources[nodes[record]];
      if (source != kNone) record_of_[nodes[record]] = record;
      records_.sources.push_back(source == kNone ? 0 : source);
    }
    std::set<data::NodeId> classes;
    for (const Pair pair : data::pairs_of(task.edges, data::term::type)) {
      if (record_of_[first_of(pair)] != kNone) classes.insert(second_of(pair));
    }
    classes_differ_ = classes.size() > task.sources;
  }

  RecordInput write(Duplicates duplicates) && {
    write_cells();
    records::Guidance guidance;
    for (const auto& [from, to, relation] : task_.links)
      (relation == Relation::same_as ? guidance.known : guidance.rejected)
          .push_back(make_pair_key(from, to));
    for (const auto& [from, to, relation] : task_.rejected) {
      if (relation == Relation::same_as) guidance.rejected.push_back(make_pair_key(from, to));
    }
    guidance.keys = columns_of(task_.keys);
    guidance.must_agree = columns_of(task_.must_agree);
    guidance.reference = task_.reference;
    if (duplicates != Duplicates::estimate) guidance.duplicates = duplicates == Duplicates::yes;
    return {std::move(records_), std::move(guidance)};
  }

 private:
  /// Calls `visit(record, predicate, text_of)`. The text lies apart, so it is fetched only if
  /// asked.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    const auto offer = [&](data::NodeId node, data::NodeId predicate, const auto& text_of) {
      if (record_of_[node] != kNone) visit(record_of_[node], predicate, text_of);
    };
    // A source gives like IRIs to things that are alike and not the same.
    const data::NodeId iri_name = task_.graph.names.find(kIriName);
    const data::NodeId romanised = task_.graph.names.find(kRomanised);
    for (const data::Triple& fact : task_.graph.attributes) {
      if (fact.predicate != iri_name && fact.predicate != romanised)
        offer(fact.subject, fact.predicate, [&] { return task_.graph.literal(fact.object).text; });
    }
    for (const data::RecordTable& table : task_.tables) {
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        table.for_each_value(row, [&](std::size_t column, std::string_view text) {
          offer(table.rows[row], table.predicates[column], [&] { return text; });
        });
      }
    }
    for (const data::RecordTable& table : task_.tables) {
      if (!table.id_column || !table.id_is_evidence) continue;
      const std::size_t id = *table.id_column;
      for (std::size_t row = 0; row < table.rows.size(); ++row)
        offer(table.rows[row], table.predicates[id], [&] { return table.cell(row, id); });
    }
    if (!classes_differ_) return;
    for (const Pair pair : data::pairs_of(task_.edges, data::term::type)) {
      offer(first_of(pair), data::term::type,
            [&] { return local_name(task_.graph.names[second_of(pair)]); });
    }
  }

  /// Makes the entry, if there is none. A few recent ones are kept at hand.
  std::uint32_t& column_of(std::uint32_t record, data::NodeId predicate) {
    const Pair key = make_pair_key(records_.sources[record], predicate);
    auto& [known, column] = recent_[predicate % recent_.size()];
    if (column == nullptr || known != key) column = &columns_[known = key];
    return *column;
  }

  void write_cells() {
    std::vector<std::size_t>& offsets = records_.cells.offsets;
    offsets.assign(records_.sources.size() + 2, 0);
    for_each_cell([&](std::uint32_t record, data::NodeId predicate, const auto& /*text_of*/) {
      column_of(record, predicate);
      ++offsets[record + 2];
    });
    number_columns();
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    records_.cells.entries = large_vector<records::Cell>(offsets.back());
    for_each_cell([&](std::uint32_t record, data::NodeId predicate, const auto& text_of) {
      records_.cells.entries[offsets[record + 1]++] = {column_of(record, predicate), text_of()};
    });
    offsets.pop_back();
  }

  /// A table's columns keep their order. Predicates go by name, which no order of triples changes.
  void number_columns() {
    std::map<data::NodeId, std::pair<const data::RecordTable*, std::size_t>> headings;
    for (const data::RecordTable& table : task_.tables) {
      for (std::size_t column = 0; column < table.header.size(); ++column)
        headings.try_emplace(table.predicates[column], &table, column);
    }
    std::vector<std::tuple<std::uint32_t, std::size_t, std::string_view, data::NodeId>> order;
    for (const auto& [key, column] : columns_) {
      const auto heading = headings.find(second_of(key));
      order.emplace_back(first_of(key), heading == headings.end() ? kNone : heading->second.second,
                         task_.graph.names[second_of(key)], second_of(key));
    }
    std::ranges::sort(order);
    for (const auto& [source, place, name, predicate] : order) {
      columns_[make_pair_key(source, predicate)] = static_cast<std::uint32_t>(predicates_.size());
      predicates_.push_back(predicate);
      if (place == kNone) {
        records_.columns.push_back({source, percent_decoded(local_name(name))});
      } else {
        const data::RecordTable& table = *headings[predicate].first;
        records_.columns.push_back({source, table.header[place], table.id_column == place});
      }
      if (const auto kind = task_.compare_as.find(predicate); kind != task_.compare_as.end())
        records_.columns.back().compare_as = kind->second;
    }
  }

  std::vector<std::uint32_t> columns_of(std::span<const data::NodeId> predicates) const {
    std::vector<std::uint32_t> columns;
    for (std::uint32_t column = 0; column < predicates_.size(); ++column) {
      if (std::ranges::count(predicates, predicates_[column]) > 0) columns.push_back(column);
    }
    return columns;
  }

  const Task& task_;
  std::vector<std::uint32_t> record_of_;  ///< By node.
  bool classes_differ_ = false;
  std::unordered_map<Pair, std::uint32_t> columns_;  ///< By source and predicate.
  std::array<std::pair<Pair, std::uint32_t*>, 64> recent_{};
  std::vector<data::NodeId> predicates_;  ///< By column.
  records::Records records_;
};

/// By node: whether an edge to it, or under it as a predicate, could be evidence. That takes an
/// object that has another triple, or a predicate that has literals to compare its name with.
std::vector<bool> nodes_that_say_more(const Entities& entities) {
  const data::NameTable& names = entities.graph.names;
  std::vector<bool> says_more(names.size());
  std::vector<bool> is_mentioned(names.size());
  std::vector<bool> has_literals(names.size());
  std::set<std::string_view> headings;
  for (const data::Triple& fact : entities.graph.attributes) {
    says_more[fact.subject] = true;
    if (!has_literals[fact.predicate]) headings.insert(local_name(names[fact.predicate]));
    has_literals[fact.predicate] = true;
  }
  for (const auto& [predicate, pairs] : entities.edges) {
    if (headings.contains(local_name(names[predicate]))) says_more[predicate] = true;
    for (const Pair pair : pairs) {
      for (const data::NodeId end : {first_of(pair), second_of(pair)}) {
        if (is_mentioned[end]) says_more[end] = true;
        is_mentioned[end] = true;
      }
    }
  }
  return says_more;
}

}  // namespace

bool has_only_literals(const Entities& entities) {
  std::vector<bool> is_target(entities.graph.names.size());
  for (const data::NodeId target : entities.targets) is_target[target] = true;
  const std::vector<bool> says_more =
      entities.edges.empty() ? is_target : nodes_that_say_more(entities);
  for (const auto& [predicate, pairs] : entities.edges) {
    for (const Pair pair : pairs) {
      if (is_target[second_of(pair)] ||
          (is_target[first_of(pair)] && predicate != data::term::type &&
           (says_more[second_of(pair)] || says_more[predicate])))
        return false;
    }
  }
  const auto has_evidence = [&](const data::RecordTable& table) {
    bool has_some = table.id_is_evidence;
    for (std::size_t row = 0; row < table.rows.size() && !has_some; ++row)
      table.for_each_value(row, [&](auto...) { has_some = is_target[table.rows[row]]; });
    return has_some;
  };
  return std::ranges::any_of(entities.tables, has_evidence) ||
         std::ranges::any_of(entities.graph.attributes, [&](const data::Triple& fact) {
           return bool{is_target[fact.subject]};
         });
}

bool has_columns_of(const records::Schema& schema, const records::Records& records) {
  const auto parts = std::ranges::find(schema.columns, true, &records::ColumnFormat::is_part);
  return std::ranges::equal(std::span(schema.columns.begin(), parts), records.columns,
                            [](const records::ColumnFormat& format, const records::Column& own) {
                              return format.column.source == own.source &&
                                     format.column.name == own.name;
                            });
}

void take_columns_of(const records::Schema& schema, RecordInput& input) {
  if (has_columns_of(schema, input.records)) return;
  std::vector<records::Column> columns;
  for (const records::ColumnFormat& format : schema.columns) {
    if (!format.is_part) columns.push_back(format.column);
  }
  Labels places;
  for (const records::Column& own : std::exchange(input.records.columns, columns)) {
    const auto found = std::ranges::find_if(columns, [&](const records::Column& other) {
      return other.source == own.source && other.name == own.name;
    });
    places.push_back(found == columns.end() ? kNone
                                            : static_cast<std::uint32_t>(found - columns.begin()));
  }
  for (auto* named : {&input.guidance.keys, &input.guidance.must_agree})
    std::erase(*named = select(places, *named), kNone);
  auto& [offsets, cells] = input.records.cells;
  std::size_t kept = 0;
  for (std::size_t row = 1, at = 0; row < offsets.size(); offsets[row++] = kept) {
    for (; at < offsets[row]; ++at) {
      if (places[cells[at].column] != kNone)
        cells[kept++] = {places[cells[at].column], cells[at].text};
    }
  }
  cells.resize(kept);
}

RecordInput record_input(const Task& task, std::span<const data::NodeId> nodes,
                         Duplicates duplicates) {
  RecordInput input = RecordWriter(task, nodes).write(duplicates);
  input.guidance.exclusions = task.exclusions.among(nodes);
  return input;
}

}  // namespace sameish::matching
