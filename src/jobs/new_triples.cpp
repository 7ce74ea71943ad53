#include "jobs/new_triples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "data/record_names.hpp"
#include "io/rdf/rdf_reader.hpp"
#include "io/tables/record_table.hpp"
#include "jobs/apply_kinds.hpp"
#include "jobs/batch_spelling.hpp"
#include "match/records/field_kinds.hpp"

namespace sameish::jobs {
namespace {

/// With the numbers of `graph`, in which its blank nodes are new.
matching::HeldTriples read_held(const io::OpenInput& input, data::KnowledgeGraph& graph,
                                Digest& digest, Run& run) {
  data::KnowledgeGraph read;
  io::read_rdf(input, run.reading(), read);
  if (read.edges.empty() && read.attributes.empty())
    refuse({input.name()}, "this source holds no triple", "Check that it is the right file");
  add_triples(read, digest);
  std::vector<data::NodeId> nodes;
  nodes.reserve(read.names.size());
  for (data::NodeId node = 0; node < read.names.size(); ++node) {
    nodes.push_back(data::is_blank(read.names[node])
                        ? graph.names.intern(fmt::format("_:added{}", graph.names.size()))
                        : graph.names.intern(read.names[node]));
  }
  const std::vector<std::uint32_t> values = graph.literals.intern_all(read.literals);
  for (data::Triple& edge : read.edges)
    edge = {nodes[edge.subject], nodes[edge.predicate], nodes[edge.object]};
  for (data::Triple& fact : read.attributes)
    fact = {nodes[fact.subject], nodes[fact.predicate], values[fact.object]};
  graph.prefixes.merge(read.prefixes);
  return {input.name(), std::move(read.edges), std::move(read.attributes)};
}

/// What tells one source's triples from another's.
struct Vocabulary {
  std::map<data::NodeId, std::size_t> predicates;  ///< With their numbers of triples.
  std::set<std::string_view> namespaces;           ///< Of the subjects.
};

Vocabulary vocabulary_of(const matching::HeldTriples& held, const data::NameTable& names) {
  Vocabulary vocabulary;
  for (const auto* triples : {&held.edges, &held.attributes}) {
    data::NodeId last = kNone;
    for (const auto& [subject, predicate, object] : *triples) {
      ++vocabulary.predicates[predicate];
      const std::string_view name = names[subject];
      if (std::exchange(last, subject) != subject && !data::is_blank(name))
        vocabulary.namespaces.insert(name.substr(0, name.find_last_of("#/:")));
    }
  }
  return vocabulary;
}

/// Ontologies share their predicates, so the namespaces count first.
std::pair<std::ptrdiff_t, std::ptrdiff_t> shared_words(const Vocabulary& given,
                                                       const Vocabulary& saved) {
  return {
      std::ranges::count_if(given.namespaces,
                            [&](std::string_view one) { return saved.namespaces.contains(one); }),
      std::ranges::count_if(given.predicates, [&](const auto& entry) {
        return saved.predicates.contains(entry.first);
      })};
}

std::uint32_t choose_graph(const std::string& name, const Vocabulary& given,
                           std::span<const Vocabulary> saved,
                           const std::vector<std::string>& names) {
  std::vector<std::uint32_t> chosen = indices_below(saved.size());
  const auto fit = [&](std::uint32_t source) { return shared_words(given, saved[source]); };
  const std::uint32_t best = std::ranges::max(chosen, {}, fit);
  std::erase_if(chosen, [&](std::uint32_t source) { return fit(source) < fit(best); });
  if (chosen.size() == 1) return best;
  const std::vector<std::uint32_t> namesakes = sources_named(names, name);
  if (namesakes.size() == 1) return namesakes[0];
  refuse({name},
         fmt::format("its IRIs and predicates fit several sources alike: {}",
                     fmt::join(select(names, chosen), ", ")),
         "Say with --as which one it joins");
}

void warn_of_predicates(const std::string& name, const Vocabulary& given, const Vocabulary& saved,
                        const std::string& source, const data::NameTable& names, Run& run) {
  const auto total = [](const Vocabulary& vocabulary) {
    double sum = 0;
    for (const auto& [predicate, triples] : vocabulary.predicates)
      sum += static_cast<double>(triples);
    return sum;
  };
  std::vector<std::string_view> added;
  std::vector<std::string_view> missing;
  for (const auto& [predicate, triples] : given.predicates) {
    if (!saved.predicates.contains(predicate)) added.push_back(names[predicate]);
  }
  // Where ten of its triples were to be expected, chance does not explain that there is none.
  const double scale = total(given) / total(saved);
  for (const auto& [predicate, triples] : saved.predicates) {
    if (!given.predicates.contains(predicate) && scale * static_cast<double>(triples) >= 10)
      missing.push_back(names[predicate]);
  }
  if (!added.empty()) {
    run.warn(fmt::format("{}: it has {} that {} did not have, such as '{}'", name,
                         counted(added.size(), "predicate"), source, added[0]));
  }
  if (!missing.empty()) {
    run.warn(fmt::format("{}: it no longer looks like {}: it lacks {} common there, such as '{}'",
                         name, source, counted(missing.size(), "predicate"), missing[0]));
  }
}

/// The saved table that has these columns, in any order, and their ids in the same one.
std::uint32_t choose_table(const std::string& name, const data::RecordTable& given,
                           const std::string& asked, std::span<const matching::HeldTriples> sources,
                           const std::vector<std::string>& names) {
  std::vector<std::uint32_t> chosen =
      asked.empty() ? indices_below(sources.size()) : std::vector{source_asked(names, asked)};
  std::erase_if(chosen, [&](std::uint32_t source) {
    const std::optional<data::RecordTable>& table = sources[source].table;
    return !table || !std::ranges::is_permutation(given.header, table->header) ||
           !given.id_column ||
           given.header[*given.id_column] != table->header[table->id_column.value_or(0)];
  });
  if (chosen.empty())
    refuse({name}, "the model has no table with just these columns",
           "Give the columns of a saved table, with its ids, or give the nodes of a graph as RDF");
  if (chosen.size() > 1)
    refuse({name},
           fmt::format("its columns fit several sources alike: {}",
                       fmt::join(select(names, chosen), ", ")),
           "Say with --as which one it joins");
  return chosen[0];
}

/// Of a saved table that has the given one's columns.
std::vector<SavedColumn> columns_beside(const data::RecordTable& given,
                                        const data::RecordTable& saved) {
  std::vector<SavedColumn> columns;
  for (std::size_t column = 0; column < saved.header.size(); ++column) {
    std::vector<std::string_view> cells;
    for (std::size_t row = 0; row < saved.rows.size();
         row += saved.rows.size() / kCellsOfSample + 1)
      cells.push_back(saved.cell(row, column));
    SavedColumn& own = columns.emplace_back();
    own.given = std::ranges::find(given.header, saved.header[column]) - given.header.begin();
    own.sample = matching::records::telling_values(cells);
    settle_format(own.sample, own.format);
    // The saved values have points in place of these commas.
    if (saved.has_decimal_commas && own.format.kind != matching::records::FieldKind::date)
      columns.pop_back();
  }
  return columns;
}

/// Appends the new rows to a saved table, and returns its source.
std::uint32_t add_rows(const io::OpenInput& input, const std::string& asked,
                       const std::vector<std::string>& names, matching::SavedGraphs& saved,
                       NewTriples& added, Run& run) {
  std::vector<std::string> id_columns;
  for (const matching::HeldTriples& source : saved.held.sources) {
    if (source.table && source.table->id_is_evidence)
      id_columns.push_back(source.table->header[source.table->id_column.value_or(0)]);
  }
  data::NameTable own_names;
  data::RecordTable given = io::read_records(input, "new", id_columns, run.reading(), own_names);
  const std::uint32_t source = choose_table(input.name(), given, asked, saved.held.sources, names);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a table is chosen.
  data::RecordTable& table = saved.held.sources[source].table.value();
  spell_as_saved(given, columns_beside(given, table), input.name(), run);

  std::vector<std::size_t> columns;  // The given one of each saved column.
  columns.reserve(table.header.size());
  for (const std::string& heading : table.header)
    columns.push_back(std::ranges::find(given.header, heading) - given.header.begin());
  std::map<data::NodeId, std::size_t> saved_rows;
  for (const data::NodeId row : table.rows) saved_rows.emplace(row, saved_rows.size());
  // The saved table would not read these commas as they are meant.
  const bool needs_points = given.has_decimal_commas && !table.has_decimal_commas;

  for (std::size_t row = 0; row < given.rows.size(); ++row) {
    const std::string_view id = given.cell(row, given.id_column.value_or(0));
    const data::NodeId node = saved.graph.names.intern(data::record_name(table.file, id));
    const auto earlier = saved_rows.find(node);
    added.make_room_for(saved.graph.names.size());
    added.is_given[node] = true;
    if (earlier == saved_rows.end()) {
      added.is_described[node] = true;
      table.rows.push_back(node);
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::string value = io::value_of_cell(given, row, columns[column]);
      added.digest.add(value);
      if (earlier == saved_rows.end()) {
        table.add_cell(needs_points && !value.empty() ? value : given.cell(row, columns[column]));
      } else if (value != io::value_of_cell(table, earlier->second, column)) {
        refuse({input.name()},
               fmt::format("the saved row '{}' has another {}, and this model only takes new rows",
                           id, table.header[column]),
               "Give the row an id of its own, or match all rows again");
      }
    }
  }
  return source;
}

/// Saved triples that are `replaced`, by their subject and predicate, go unless they are given.
void add_missing(std::span<const data::Triple> given, const std::set<Pair>& replaced,
                 std::vector<data::Triple>& saved, NewTriples& added) {
  const auto key = [](const data::Triple& triple) {
    return std::array{triple.subject, triple.predicate, triple.object};
  };
  std::set<std::array<data::NodeId, 3>> fresh;
  for (const data::Triple& triple : given) {
    fresh.insert(key(triple));
    added.is_given[triple.subject] = true;
  }
  std::erase_if(saved, [&](const data::Triple& triple) {
    if (!replaced.contains(make_pair_key(triple.subject, triple.predicate)) ||
        fresh.contains(key(triple)))
      return false;
    added.is_described[triple.subject] = added.is_revised[triple.subject] = true;
    return true;
  });
  for (const data::Triple& triple : saved) fresh.erase(key(triple));
  for (const auto& [subject, predicate, object] : fresh) {
    saved.push_back({subject, predicate, object});
    added.is_described[subject] = true;
  }
}

}  // namespace

void add_triples(const data::KnowledgeGraph& read, Digest& digest) {
  for (data::NodeId node = 0; node < read.names.size(); ++node)
    digest.add(data::is_blank(read.names[node]) ? "" : read.names[node]);
  for (std::uint32_t literal = 0; literal < read.literals.size(); ++literal)
    digest.add(read.literals[literal]);
  digest.add(read.edges).add(read.attributes);
}

NewTriples add_new_triples(std::vector<Input> inputs, const std::string& asked, bool replace,
                           matching::SavedGraphs& saved, Run& run) {
  const data::NameTable& nodes = saved.graph.names;
  std::vector<std::string> names;
  std::vector<Vocabulary> vocabularies;
  for (const matching::HeldTriples& source : saved.held.sources) {
    names.push_back(source.name);
    vocabularies.push_back(vocabulary_of(source, nodes));
  }
  NewTriples added;
  const auto add_graph = [&](const io::OpenInput& input) {
    const matching::HeldTriples given = read_held(input, saved.graph, added.digest, run);
    const Vocabulary own = vocabulary_of(given, nodes);
    const std::uint32_t source = asked.empty() ? choose_graph(given.name, own, vocabularies, names)
                                               : source_asked(names, asked);
    if (saved.held.sources[source].table)
      refuse({given.name}, fmt::format("this is RDF, and {} is a table", names[source]),
             "Give new rows as a table, or name a graph with --as");
    warn_of_predicates(given.name, own, vocabularies[source], names[source], nodes, run);

    added.make_room_for(nodes.size());
    std::set<Pair> replaced;
    for (const auto* triples : {&given.edges, &given.attributes}) {
      for (const data::Triple& triple : *triples) {
        if (replace) replaced.insert(make_pair_key(triple.subject, triple.predicate));
      }
    }
    add_missing(given.edges, replaced, saved.held.sources[source].edges, added);
    add_missing(given.attributes, replaced, saved.held.sources[source].attributes, added);
    return source;
  };

  for (Input& one : inputs) {
    const io::OpenInput input(std::move(one), run.reading());
    const std::uint32_t source = io::is_table(input, run.reading())
                                     ? add_rows(input, asked, names, saved, added, run)
                                     : add_graph(input);
    added.digest.add_number(source);
    if (replace) added.digest.add_number(0);
    added.joined.push_back({input.name(), names[source]});
  }
  return added;
}

}  // namespace sameish::jobs
