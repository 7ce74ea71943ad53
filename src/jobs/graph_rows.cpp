#include "jobs/graph_rows.hpp"

#include <algorithm>
#include <numeric>

#include "core/strings.hpp"
#include "data/record_names.hpp"
#include "data/skos_xl.hpp"
#include "io/models/model_writer.hpp"
#include "jobs/saved_model.hpp"
#include "jobs/source_reading.hpp"
#include "match/records/matcher.hpp"
#include "match/records/saved/packed_row.hpp"
#include "match/records/saved/saving.hpp"
#include "match/store/saved_graphs.hpp"

namespace sameish::jobs {
namespace {

/// Of a source: its commonest predicates, and the values that a row keeps of each.
constexpr std::size_t kMostPredicatesOfRows = 30;
constexpr std::size_t kMostValuesOfPredicate = 4;
constexpr std::size_t kMostSynonyms = 15;
constexpr std::string_view kSynonymHeading = "synonym";

struct NodeRow {
  data::NodeId node = 0;
  std::uint32_t cluster = 0;
  std::string_view label{};
  std::map<std::string, std::vector<std::string_view>> values{};  ///< By heading.
};

/// The keys, the commonest first.
template <class Key>
std::vector<Key> by_falling_count(const std::map<Key, std::size_t>& counts) {
  std::vector<Key> keys;
  keys.reserve(counts.size());
  for (const auto& [key, count] : counts) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(), [&](const Key& key) { return counts.at(key); });
  return keys;
}

class GraphTabulator {
 public:
  explicit GraphTabulator(const data::Sections& model) : saved_(matching::read_graphs(model)) {
    model.require(!saved_.links.targets.empty(), "it has no target");
  }

  GraphRows tabulate() && {
    gather_values();
    matching::records::Records records;
    matching::records::SavedHead head;
    for (std::size_t source = 0; source < by_source_.size(); ++source) {
      if (!by_source_[source].empty()) add_source(source, head, records);
    }
    matching::records::Schema schema = infer_schema(records);
    const matching::records::Dataset dataset(std::move(records), std::move(schema), {},
                                             {.screens = true});
    const matching::records::Model fitted = fit(dataset);
    const auto pack = [&](std::uint32_t place, std::string& packed) { packed += packed_[place]; };
    Labels clusters;
    for (const std::uint32_t row : order_) clusters.push_back(rows_[row].cluster);
    io::ModelWriter writer(io::Destination(result_.model), "match", kTableModel);
    save_fitted(matching::records::Scorer(dataset, fitted).pairs(), std::move(head),
                {clusters, std::vector<float>(clusters.size(), 1), pack}, writer, ignore_progress);
    writer.commit();

    std::vector<std::uint32_t> record_of(graph_.names.size(), kNone);
    for (std::uint32_t place = 0; place < order_.size(); ++place)
      record_of[rows_[order_[place]].node] = dataset.prepared().values.numbers[place];
    add_classes(record_of);
    add_links(record_of);
    result_.prefixes = graph_.prefixes;
    return std::move(result_);
  }

 private:
  std::string heading_of(data::NodeId predicate) const {
    std::string heading = percent_decoded(local_name(graph_.names[predicate]));
    const std::string lower = ascii_lower(heading);
    const bool names = lower == "name" || lower == "title" || lower.ends_with("label") ||
                       lower.ends_with(kSynonymHeading);
    return names ? std::string(kSynonymHeading) : heading;
  }

  /// A node's values are its literals, and the labels of those that it points to.
  void gather_values() {
    ReadInputs read = restored_inputs(std::move(graph_), saved_.held);
    graph_ = std::move(read.graph);
    std::vector<std::uint32_t> source_of(graph_.names.size(), kNone);
    for (std::uint32_t source = 0; source < read.sources; ++source) {
      const InputTriples& own = read.of_sources[source];
      for (const auto triples : {own.edges(graph_), own.attributes(graph_)}) {
        for (const data::Triple& triple : triples)
          source_of[triple.subject] = std::min(source_of[triple.subject], source);
      }
    }
    data::add_plain_labels(graph_);
    const std::vector<std::uint32_t> labels = data::label_of_each_node(graph_);
    std::vector<std::uint32_t> row_of(graph_.names.size(), kNone);
    by_source_.resize(saved_.held.sources.size());
    for (const auto& [node, cluster] : saved_.links.targets) {
      row_of[node] = static_cast<std::uint32_t>(rows_.size());
      by_source_[source_of[node] < by_source_.size() ? source_of[node] : 0].push_back(row_of[node]);
      rows_.push_back(
          {node, cluster, labels[node] == kNone ? "" : graph_.literal(labels[node]).text});
    }
    const auto add = [&](const data::Triple& triple, std::uint32_t literal) {
      if (row_of[triple.subject] == kNone || literal == kNone) return;
      NodeRow& row = rows_[row_of[triple.subject]];
      const std::string heading = heading_of(triple.predicate);
      const std::string_view text = graph_.literal(literal).text;
      const bool names = heading == kSynonymHeading;
      if (names && text == row.label) return;
      std::vector<std::string_view>& values = row.values[heading];
      if (values.size() < (names ? kMostSynonyms : kMostValuesOfPredicate) &&
          std::ranges::count(values, text) == 0)
        values.push_back(text);
    };
    for (const data::Triple& fact : graph_.attributes) add(fact, fact.object);
    for (const data::Triple& edge : graph_.edges) {
      if (edge.predicate != data::term::type && !data::link_of(edge) &&
          heading_of(edge.predicate) != kSynonymHeading)
        add(edge, labels[edge.object]);
    }
    for (NodeRow& row : rows_) {
      if (row.label.empty() &&
          !saved_.held.sources[source_of[row.node] < by_source_.size() ? source_of[row.node] : 0]
               .table)
        row.label = local_name(graph_.names[row.node]);
    }
  }

  /// A predicate has as many headings as a row has values of it, and all lead to one column. So do
  /// those of the label and the synonyms.
  void add_source(std::size_t number, matching::records::SavedHead& head,
                  matching::records::Records& records) {
    std::map<std::string, std::size_t> holders;
    std::map<std::string, std::size_t> widths;
    for (const std::uint32_t row : by_source_[number]) {
      for (const auto& [heading, values] : rows_[row].values) {
        ++holders[heading];
        widths[heading] = std::max(widths[heading], values.size());
      }
    }
    std::vector<std::string> headings = by_falling_count(holders);
    headings.resize(std::min(headings.size(), kMostPredicatesOfRows));

    const auto own = static_cast<std::uint32_t>(head.sources.size());
    const auto add_column = [&](const std::string& name) {
      records.columns.push_back({own, name});
      return static_cast<std::uint32_t>(records.columns.size() - 1);
    };
    const matching::HeldTriples& held = saved_.held.sources[number];
    matching::records::SavedSource source{
        held.name, held.table ? held.table->file : held.name, {"name"}, {}, {add_column("name")}};
    for (const std::string& heading : headings) {
      source.header.insert(source.header.end(), widths[heading], heading);
      source.columns.insert(source.columns.end(), widths[heading],
                            heading == kSynonymHeading ? source.columns[0] : add_column(heading));
    }
    for (const std::uint32_t row : by_source_[number]) {
      std::vector<std::string_view> cells{rows_[row].label};
      for (const std::string& heading : headings) {
        const std::size_t end = cells.size() + widths[heading];
        if (const auto found = rows_[row].values.find(heading); found != rows_[row].values.end())
          cells.insert(cells.end(), found->second.begin(), found->second.end());
        cells.resize(end);
      }
      std::string& packed = packed_.emplace_back();
      matching::records::pack_cell(data::record_id(graph_.names[rows_[row].node]), packed);
      for (std::size_t at = 0; at < cells.size(); ++at) {
        matching::records::pack_cell(cells[at], packed);
        if (!cells[at].empty()) records.cells.entries.push_back({source.columns[at], cells[at]});
      }
      records.cells.end_row();
      records.sources.push_back(own);
      order_.push_back(row);
    }
    head.sources.push_back(std::move(source));
  }

  void add_classes(std::span<const std::uint32_t> record_of) {
    std::vector<Pair> typed;
    for (const auto& [subject, predicate, object] : graph_.edges) {
      if (predicate == data::term::type && record_of[subject] != kNone &&
          !data::is_blank(graph_.names[object]))
        typed.push_back(make_pair_key(record_of[subject], object));
    }
    sort_unique(typed);
    std::map<data::NodeId, std::size_t> counts;
    for (const Pair pair : typed) ++counts[second_of(pair)];
    std::map<data::NodeId, std::uint32_t> numbers;
    for (const data::NodeId node : by_falling_count(counts)) {
      numbers[node] = static_cast<std::uint32_t>(result_.classes.size());
      result_.classes.emplace_back(graph_.names[node]);
    }
    result_.classes_of = group_by_row<std::uint32_t>(order_.size(), [&](auto add) {
      for (const Pair pair : typed) add(first_of(pair), numbers[second_of(pair)]);
    });
  }

  /// Of a pair's links, a known one stands before a found one, and that before a rejected one.
  void add_links(std::span<const std::uint32_t> record_of) {
    for (const auto& [links, cause] : {std::pair(&saved_.links.known, DecidedBy::known_link),
                                       {&saved_.links.found, DecidedBy::graph},
                                       {&saved_.links.rejected, DecidedBy::rejected_link}}) {
      for (const auto& [from, to, relation] : *links) {
        result_.links.try_emplace(unordered_pair(record_of[from], record_of[to]), relation,
                                  record_of[from] > record_of[to], cause);
      }
    }
  }

  matching::SavedGraphs saved_;
  data::KnowledgeGraph& graph_ = saved_.graph;
  std::vector<NodeRow> rows_;
  std::vector<std::vector<std::uint32_t>> by_source_;
  std::vector<std::uint32_t> order_;  ///< Of the rows as the record model is given them.
  std::vector<std::string> packed_;   ///< In that order.
  GraphRows result_;
};

}  // namespace

GraphRows read_graph_rows(const data::Sections& model) { return GraphTabulator(model).tabulate(); }

}  // namespace sameish::jobs
