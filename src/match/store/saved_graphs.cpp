#include "match/store/saved_graphs.hpp"

#include <algorithm>
#include <array>

#include "data/packing.hpp"
#include "match/store/held_tables.hpp"

namespace sameish::matching {

/// Choices are words, so that no enum's order is a part of the format.
struct GraphsHead {
  std::vector<std::string> sources;
  std::vector<std::string> further;
  std::vector<std::array<std::string, 2>> prefixes;
  std::vector<std::string> relation_words;  ///< What the numbers in links stand for.
  std::uint32_t next_cluster = 0;
  bool exact_match = false;
  std::string rules;
  std::string duplicates;
  std::string iri_names;
  std::vector<std::string> relations;
  std::vector<std::string> cluster_by;
  MatchOptions plain;  ///< For the members that are no choice.
};

template <class Archive>
void members(Archive& archive, GraphsHead& head) {
  MatchOptions& plain = head.plain;
  archive(head.sources, head.further, head.prefixes, head.relation_words, head.next_cluster,
          head.exact_match, head.rules, head.duplicates, head.iri_names, head.relations,
          head.cluster_by, plain.inputs.classes, plain.threshold, plain.thorough, plain.without,
          plain.ignore, plain.keys, plain.must_agree, plain.encoder, plain.links_per_node,
          plain.limit_links);
}

/// What the user said of sources and predicates. A model of format 1 has no such section.
struct GraphsRoles {
  std::uint32_t reference = 0;  ///< Or kNone.
  std::vector<std::array<std::string, 2>> compare;
};

template <class Archive>
void members(Archive& archive, GraphsRoles& roles) {
  archive(roles.reference, roles.compare);
}

namespace {

using StoredLink = std::array<std::uint32_t, 3>;

std::vector<std::string> words_for(std::span<const Relation> relations) {
  std::vector<std::string> words;
  for (const Relation relation : relations) words.emplace_back(to_string(relation));
  return words;
}

class GraphsReader {
 public:
  explicit GraphsReader(const data::Sections& sections) : sections_(sections) {}

  SavedGraphs read() && {
    GraphsHead head = data::unpacked<GraphsHead>(sections_, "head");
    sections_.require(!head.sources.empty(), "it has no source");
    read_names();
    for (const auto& [name, iri] : head.prefixes) saved_.graph.prefixes.emplace(name, iri);
    std::size_t input = 0;
    for (std::string& name : head.sources) saved_.held.sources.push_back(held(name, input++));
    for (std::string& name : head.further) saved_.held.further.push_back(held(name, input++));
    for (data::RecordTable& table : read_tables(sections_, saved_.graph.names)) {
      sections_.require(table.source < head.sources.size(), "a table is of no source");
      saved_.held.sources[table.source].table = std::move(table);
    }

    const std::vector<Relation> numbered = relations(head.relation_words);
    saved_.links = {targets(head.next_cluster),  head.next_cluster,
                    links("known", numbered),    links("found", numbered),
                    links("rejected", numbered), head.exact_match};
    saved_.links.parameters = read_parameters(sections_, head.sources.size());
    if (sections_.find("unmatched")) {
      const data::StoredArray<std::uint32_t> stored(sections_, "unmatched");
      for (const std::uint32_t node : stored.all())
        saved_.links.unmatched.push_back(in(nodes_, node));
    }
    MatchOptions& options = saved_.options = std::move(head.plain);
    options.rules = parse_rules(head.rules);
    options.duplicates =
        one_of(head.duplicates, std::array{Duplicates::estimate, Duplicates::yes, Duplicates::no});
    options.iri_names =
        one_of(head.iri_names, std::array{IriNames::where_unlabelled, IriNames::yes, IriNames::no});
    options.relations = relations(head.relations);
    options.cluster_by = relations(head.cluster_by);
    const double threshold = options.threshold.value_or(0);
    sections_.require(threshold >= 0 && threshold <= 1, "its threshold is no probability");
    if (sections_.find("roles")) read_roles();
    return std::move(saved_);
  }

 private:
  void read_roles() {
    const auto roles = data::unpacked<GraphsRoles>(sections_, "roles");
    MatchOptions& options = saved_.options;
    for (const HeldTriples& source : saved_.held.sources)
      options.inputs.sources.emplace_back(source.name);
    if (roles.reference < options.inputs.sources.size())
      options.reference = options.inputs.sources[roles.reference];
    for (const auto& [name, kind] : roles.compare) options.compare.emplace(name, kind);
  }

  template <class Choices>
  Choices::value_type one_of(const std::string& word, const Choices& choices) const {
    const auto found =
        std::ranges::find_if(choices, [&](auto choice) { return to_string(choice) == word; });
    sections_.require(found != choices.end(), "it has an unknown option");
    return *found;
  }
  std::vector<Relation> relations(std::span<const std::string> words) const {
    std::vector<Relation> found;
    for (const std::string& word : words) found.push_back(one_of(word, kRelations));
    return found;
  }
  std::uint32_t in(const std::vector<std::uint32_t>& numbers, std::uint32_t stored) const {
    sections_.require(stored < numbers.size(), "it names a node or a value that it does not have");
    return numbers[stored];
  }

  /// A later release may start its graphs with other words, so each is numbered anew.
  void read_names() {
    const data::StoredRows<char> names(sections_, "names");
    for (std::size_t at = 0; at < names.rows(); ++at)
      nodes_.push_back(saved_.graph.names.intern(data::as_text(names.row(at))));
    const data::StoredRows<char> texts(sections_, "literals.texts");
    const data::StoredRows<char> languages(sections_, "literals.languages");
    const data::StoredRows<char> datatypes(sections_, "literals.datatypes");
    for (std::size_t at = 0; at < texts.rows(); ++at) {
      values_.push_back(saved_.graph.intern_literal({data::as_text(texts.row(at)),
                                                     data::as_text(languages.row(at)),
                                                     data::as_text(datatypes.row(at))}));
    }
  }

  std::vector<data::Triple> triples(const std::string& name,
                                    const std::vector<std::uint32_t>& objects) const {
    std::vector<data::Triple> found;
    const data::StoredArray<data::Triple> stored(sections_, name);
    for (const auto& [subject, predicate, object] : stored.all())
      found.push_back({in(nodes_, subject), in(nodes_, predicate), in(objects, object)});
    return found;
  }
  HeldTriples held(const std::string& name, std::size_t input) const {
    return {name, triples("edges." + std::to_string(input), nodes_),
            triples("attributes." + std::to_string(input), values_)};
  }

  std::vector<SavedTarget> targets(std::uint32_t next_cluster) {
    std::vector<SavedTarget> found;
    is_target_.resize(saved_.graph.names.size());
    const data::StoredArray<SavedTarget> stored(sections_, "targets");
    for (const auto& [node, cluster] : stored.all()) {
      sections_.require(cluster < next_cluster && next_cluster < kNone / 2,
                        "an id is out of range");
      is_target_[found.emplace_back(in(nodes_, node), cluster).node] = true;
    }
    return found;
  }
  std::vector<data::Link> links(const std::string& name, std::span<const Relation> numbered) const {
    std::vector<data::Link> found;
    const data::StoredArray<StoredLink> stored(sections_, name);
    for (const auto& [from, to, relation] : stored.all()) {
      sections_.require(
          relation < numbered.size() && is_target_[in(nodes_, from)] && is_target_[in(nodes_, to)],
          "a link has no target or no relation");
      found.push_back({nodes_[from], nodes_[to], numbered[relation]});
    }
    data::normalise(found);
    return found;
  }

  const data::Sections& sections_;
  SavedGraphs saved_;
  std::vector<std::uint32_t> nodes_;  ///< By stored number, as the next.
  std::vector<std::uint32_t> values_;
  std::vector<bool> is_target_;
};

}  // namespace

SavedGraphs read_graphs(const data::Sections& sections) { return GraphsReader(sections).read(); }

std::vector<bool> held_nodes(const HeldGraphs& held, std::size_t nodes) {
  std::vector<bool> is_held(nodes);
  for (const auto* inputs : {&held.sources, &held.further}) {
    for (const HeldTriples& input : *inputs) {
      for (const auto& [subject, predicate, object] : input.edges)
        is_held[subject] = is_held[predicate] = is_held[object] = true;
      for (const data::Triple& fact : input.attributes)
        is_held[fact.subject] = is_held[fact.predicate] = true;
      if (const std::optional<data::RecordTable>& table = input.table) {
        for (const data::NodeId row : table->rows) is_held[row] = true;
      }
    }
  }
  return is_held;
}

void write_graphs(const data::KnowledgeGraph& graph, const HeldGraphs& held,
                  const SavedLinks& links, const MatchOptions& options,
                  data::SectionWriter& writer) {
  GraphsHead head{.sources = {},
                  .further = {},
                  .prefixes = {},
                  .relation_words = words_for(kRelations),
                  .next_cluster = links.next_cluster,
                  .exact_match = links.exact_match,
                  .rules = to_string(options.rules),
                  .duplicates = std::string(to_string(options.duplicates)),
                  .iri_names = std::string(to_string(options.iri_names)),
                  .relations = words_for(options.relations),
                  .cluster_by = words_for(options.cluster_by),
                  .plain = options};
  for (const auto& [name, iri] : graph.prefixes) head.prefixes.push_back({name, iri});
  std::vector<bool> has_name = held_nodes(held, graph.names.size());
  for (const SavedTarget& target : links.targets) has_name[target.node] = true;
  std::vector<std::uint32_t> literals;  // Those that are written, and the number that each gets.
  std::vector<std::uint32_t> numbers(graph.literals.size(), kNone);
  std::size_t input = 0;
  for (const auto& [inputs, names] :
       {std::pair(&held.sources, &head.sources), {&held.further, &head.further}}) {
    for (const HeldTriples& triples : *inputs) {
      names->push_back(triples.name);
      std::vector<data::Triple> facts = triples.attributes;
      for (data::Triple& fact : facts) {
        if (numbers[fact.object] == kNone) {
          numbers[fact.object] = static_cast<std::uint32_t>(literals.size());
          literals.push_back(fact.object);
        }
        fact.object = numbers[fact.object];
      }
      writer.add("edges." + std::to_string(input), triples.edges);
      writer.add("attributes." + std::to_string(input++), facts);
    }
  }
  data::add_packed(writer, "head", head);
  const auto reference = std::ranges::find(options.inputs.sources, options.reference);
  GraphsRoles roles{reference == options.inputs.sources.end()
                        ? kNone
                        : static_cast<std::uint32_t>(reference - options.inputs.sources.begin()),
                    {}};
  for (const auto& [name, kind] : options.compare) roles.compare.push_back({name, kind});
  data::add_packed(writer, "roles", roles);
  writer.add_texts("names", graph.names.size(),
                   [&](std::uint32_t at) { return has_name[at] ? graph.names[at] : ""; });
  for (const auto& entry : {std::pair("literals.texts", &data::Literal::text),
                            {"literals.languages", &data::Literal::language},
                            {"literals.datatypes", &data::Literal::datatype}}) {
    writer.add_texts(entry.first, literals.size(),
                     [&](std::uint32_t at) { return graph.literal(literals[at]).*entry.second; });
  }
  writer.add("targets", links.targets);
  if (!links.unmatched.empty()) writer.add("unmatched", links.unmatched);
  write_tables(held.sources, writer);
  write_parameters(links.parameters, writer);
  for (const auto& [name, list] :
       {std::pair("known", &links.known), {"found", &links.found}, {"rejected", &links.rejected}}) {
    std::vector<StoredLink> stored;
    for (const auto& [from, to, relation] : *list)
      stored.push_back({from, to, static_cast<std::uint32_t>(data::index_of(relation))});
    writer.add(name, stored);
  }
}

}  // namespace sameish::matching
