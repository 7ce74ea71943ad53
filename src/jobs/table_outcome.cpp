#include "jobs/table_outcome.hpp"

#include "data/record_names.hpp"
#include "io/tables/headings.hpp"
#include "io/tables/record_table.hpp"
#include "jobs/field_reports.hpp"
#include "jobs/match_results.hpp"
#include "match/records/saved/packed_row.hpp"

namespace sameish::jobs {
namespace {

class AdditionDescriber {
 public:
  AdditionDescriber(const matching::records::Batch& batch,
                    const matching::records::Addition& addition)
      : batch_(batch),
        head_(batch.saved().head),
        addition_(addition),
        added_(addition.added()),
        node_of_(addition.set().records().size(), kNone) {}

  TableOutcome describe(std::vector<GivenTable> tables) && {
    choose_nodes();
    for (const auto& source : head_.sources) outcome_.source_names.push_back(source.name);
    list_rows(std::move(tables));
    describe_nodes(entities_, result_);
    result_.clusters = select(added_.clusters.ids, places_);
    result_.cluster_confidence = select(added_.confidence, places_);
    add_pairs();
    result_.fields = report_columns(head_.model.schema);
    result_.threshold = head_.threshold;
    result_.exact_match = head_.exact_match;
    return std::move(outcome_);
  }

 private:
  void choose_nodes() {
    const auto add = [&](std::uint32_t place) {
      if (node_of_[place] != kNone) return;
      node_of_[place] = static_cast<std::uint32_t>(places_.size());
      places_.push_back(place);
    };
    std::ranges::for_each(added_.listed, add);
    outcome_.listed = places_.size();
    Labels ids = select(added_.clusters.ids, added_.listed);
    std::ranges::sort(ids);
    for (std::uint32_t place = 0; place < node_of_.size(); ++place) {
      if (std::ranges::binary_search(ids, added_.clusters.ids[place])) add(place);
    }
    outcome_.clustered = places_.size();
    for (const auto& pair : added_.review) std::ranges::for_each(std::array{pair.a, pair.b}, add);
  }

  std::string_view row_of(std::size_t node) const {
    return batch_.row_of(addition_.set().records()[places_[node]]);
  }

  std::uint32_t source_of(std::size_t node) const {
    return batch_.source_of(addition_.set().records()[places_[node]]);
  }

  /// As `match` has the rows of tables: by their names, with their values in columns.
  void list_rows(std::vector<GivenTable> given) {
    data::NameTable& names = entities_.graph.names;
    for (std::size_t node = 0; node < places_.size(); ++node) {
      entities_.targets.push_back(names.intern(data::record_name(
          head_.sources[source_of(node)].file, matching::records::id_in(row_of(node)))));
      entities_.node_sources.resize(names.size(), source_of(node));
    }
    add_tables(std::move(given));
    for (data::RecordTable& table : entities_.tables) {
      for (const std::string& heading : table.header)
        table.predicates.push_back(
            names.intern(data::column_name(head_.sources[table.source].file, heading)));
      io::find_values(table);
    }
    entities_.kinds.resize(names.size());
    entities_.has_tables = true;
  }

  /// The given tables as they are, and one for each source's other nodes.
  void add_tables(std::vector<GivenTable> given) {
    std::size_t node = 0;
    for (GivenTable& one : given) {
      for (data::NodeId& row : entities_.tables.emplace_back(std::move(one.table)).rows)
        row = entities_.targets[node++];
    }
    std::vector<data::RecordTable> saved(head_.sources.size());
    for (; node < places_.size(); ++node) {
      const std::uint32_t source = source_of(node);
      saved[source].rows.push_back(entities_.targets[node]);
      std::string_view cells = matching::records::cells_in(row_of(node));
      for (std::size_t column = 0; column < head_.sources[source].header.size(); ++column)
        saved[source].add_cell(matching::records::take_cell(cells));
    }
    for (std::uint32_t source = 0; source < saved.size(); ++source) {
      if (saved[source].rows.empty()) continue;
      saved[source].source = source;
      saved[source].header = io::distinct_headings(head_.sources[source].header);
      saved[source].id_column = head_.sources[source].id_column;
      entities_.tables.push_back(std::move(saved[source]));
    }
  }

  void add_pairs() {
    const matching::records::Explainer& explainer = addition_.explainer();
    const auto& constraints = addition_.set().prepared().constraints;
    result_.links.resize(added_.links.size());
    parallel_ranges(added_.links.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) {
        const auto& [a, b, probability, implied] = added_.links[at];
        result_.links[at] = {node_of_[a], node_of_[b], Relation::same_as, probability,
                             constraints.is_known(a, b) ? "follows from known sameAs links"
                             : implied
                                 ? "follows from other sameAs links; " + explainer.reason(a, b)
                                 : explainer.reason(a, b)};
      }
    });
    for (const auto& pair : added_.review) {
      result_.review.push_back({node_of_[pair.a], node_of_[pair.b], pair.probability,
                                explainer.reason(pair.a, pair.b), pair.random});
    }
    for (const Pair shown : report::pairs_shown(result_, report::kLinksOfApply)) {
      const Pair pair = unordered_pair(places_[first_of(shown)], places_[second_of(shown)]);
      outcome_.pictures.parts[shown] =
          score_parts(explainer.breakdown(first_of(pair), second_of(pair)), head_.model.schema);
    }
  }

  const matching::records::Batch& batch_;
  const matching::records::SavedHead& head_;
  const matching::records::Addition& addition_;
  const matching::records::Added& added_;
  TableOutcome outcome_;
  matching::Entities& entities_ = outcome_.entities;
  MatchResult& result_ = outcome_.result;
  std::vector<std::uint32_t> places_;   ///< Of each node, in the working set.
  std::vector<std::uint32_t> node_of_;  ///< The inverse.
};

}  // namespace

TableOutcome describe_addition(const matching::records::Batch& batch,
                               const matching::records::Addition& addition,
                               std::vector<GivenTable> tables) {
  return AdditionDescriber(batch, addition).describe(std::move(tables));
}

}  // namespace sameish::jobs
