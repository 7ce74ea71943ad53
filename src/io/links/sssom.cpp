#include "io/links/sssom.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <unordered_map>

#include "core/strings.hpp"
#include "data/node_labels.hpp"
#include "io/files/compression.hpp"
#include "io/links/link_table.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/table_writer.hpp"
#include "sameish/run.hpp"

namespace sameish::io {
namespace {

constexpr std::string_view kSourceSpace = "urn:sameish:source:";

/// An ontology's own IRI, if that tells it from the others; else its number.
std::string source_iri(std::span<const data::OntologyHeader> ontologies, std::uint32_t source) {
  const bool has_own =
      source < ontologies.size() && !ontologies[source].iri.empty() &&
      std::ranges::count(ontologies, ontologies[source].iri, &data::OntologyHeader::iri) == 1;
  return has_own ? ontologies[source].iri : fmt::format("{}{}", kSourceSpace, source + 1);
}

/// SSSOM tools read a line at a time.
std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' '; }, ' ');
  return line;
}

/// The file beside the table that may hold its metadata instead; empty if there is none.
std::filesystem::path metadata_file_of(const std::filesystem::path& table) {
  const std::string stem = (table.parent_path() / layer_name_of(table)).string();
  for (const char* ending : {".yml", ".yaml", ".sssom.yml", ".sssom.yaml"}) {
    if (std::filesystem::is_regular_file(stem + ending)) return stem + ending;
  }
  return {};
}

struct Metadata {
  PrefixMap prefixes;
  std::array<std::string, 2> types;  ///< Of all subjects, and of all objects.
  std::string date;
};

Metadata read_metadata(TableReader& table, Reading& reading) {
  Metadata metadata;
  for (const auto& [name, iri] : data::kStandardPrefixes) metadata.prefixes.emplace(name, iri);
  for (const auto& [name, iri] : {kSssom,
                                  kSemapv,
                                  {"xsd", "http://www.w3.org/2001/XMLSchema#"},
                                  {"linkml", "https://w3id.org/linkml/"}})
    metadata.prefixes.emplace(name, iri);
  table.use_preamble();
  std::string yaml = table.preamble();
  std::string file = table.place().file;
  if (const auto external = metadata_file_of(file);
      yaml.find("curie_map") == yaml.npos && !external.empty()) {
    yaml.clear();
    file = external.string();
    TextStream stream(external, reading, EncodingRule::utf8);
    for (TextBlock block; !(block = stream.next()).text.empty();) yaml += block.text;
  }
  try {
    const YAML::Node header = YAML::Load(yaml);
    if (!header.IsMap()) return metadata;
    for (const auto& entry : header["curie_map"])
      metadata.prefixes[entry.first.as<std::string>()] = entry.second.as<std::string>();
    metadata.types = {header["subject_type"].as<std::string>(""),
                      header["object_type"].as<std::string>("")};
    metadata.date = header["mapping_date"].as<std::string>("");
  } catch (const YAML::Exception& error) {
    refuse({file, static_cast<std::size_t>(error.mark.line + 1)},
           fmt::format("the SSSOM header is not valid YAML ({})", error.msg),
           file == table.place().file ? "Correct the lines that start with #" : "Correct it");
  }
  return metadata;
}

std::string yaml_header(const PrefixMap& prefixes, std::uint64_t content_hash,
                        const MappingSet& set, const std::string& creator) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "curie_map" << YAML::BeginMap;
  for (const auto& [name, iri] : prefixes)
    yaml << YAML::DoubleQuoted << name << YAML::DoubleQuoted << iri;
  yaml << YAML::EndMap;
  yaml << "mapping_set_id" << fmt::format("https://w3id.org/sssom/mappings/{:016x}", content_hash);
  yaml << "license"
       << std::string(set.license.empty() ? "https://w3id.org/sssom/license/unspecified"
                                          : set.license);
  for (const auto& [slot, value] :
       {std::pair("creator_id", creator), {"creator_label", std::string(set.creator_label)}}) {
    if (!value.empty())
      yaml << slot << YAML::BeginSeq << YAML::DoubleQuoted << value << YAML::EndSeq;
  }
  // A set's mapping_date stands for that of every row.
  const bool dates_rows =
      std::ranges::any_of(set.slots, [](const MappingSlots& own) { return !own.date.empty(); });
  if (!set.date.empty())
    yaml << (dates_rows ? "publication_date" : "mapping_date") << YAML::DoubleQuoted
         << std::string(set.date);
  yaml << "mapping_tool"
       << "sameish";
  yaml << "mapping_tool_version" << YAML::DoubleQuoted << std::string(version());
  yaml << YAML::EndMap;
  return yaml.c_str();
}

/// A set that maps only literals needs no ids on that side.
bool is_header(const TableReader& table) {
  return table.find({"subject_id", "subject_label"}) && table.find({"predicate_id"}) &&
         table.find({"object_id", "object_label"});
}

class MappingReader {
 public:
  MappingReader(TableReader& table, Metadata metadata, data::KnowledgeGraph& graph,
                std::span<const data::OntologyHeader> ontologies)
      : table_(table),
        metadata_(std::move(metadata)),
        graph_(graph),
        ontologies_(ontologies),
        header_(table.header()) {
    graph_.prefixes.insert(metadata_.prefixes.begin(), metadata_.prefixes.end());
  }

  /// Empty for a row that has a literal on one side.
  std::optional<Mapping> take_row() {
    if (is_literal(0) || is_literal(1)) return std::nullopt;
    Mapping mapping{{node_in(ids_[0]), node_in(predicate_), node_in(ids_[1])},
                    confidence(),
                    std::string(table_.cell(comment_)),
                    is_negated()};
    if (const auto said = link_statement_of(graph_.names[mapping.link.predicate])) {
      // That two nodes are not different is still no link.
      if (said->rejected && mapping.rejected) return std::nullopt;
      mapping.link.predicate = said->predicate;
      mapping.rejected = mapping.rejected || said->rejected;
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (const std::string_view label = table_.cell(labels_[side]); !label.empty()) {
        graph_.attributes.push_back({side == 0 ? mapping.link.subject : mapping.link.object,
                                     data::term::label, graph_.intern_literal({label, {}, {}})});
      }
      mapping.sources[side] = source_in(sources_[side]);
    }
    return mapping;
  }

  MappingSlots slots_of_row() {
    const auto kept = [&](std::string_view text) {
      return graph_.literal(graph_.intern_literal({trimmed(text), {}, {}})).text;
    };
    const auto cell = [&](std::size_t column) { return kept(table_.cell(column)); };
    const auto field = [&](std::size_t side) {
      const std::string iri = expanded(table_.cell(fields_[side]));
      return iri.empty() ? kNone : graph_.names.intern(iri);
    };
    const std::string method = expanded(trimmed(table_.cell(method_)));
    std::string authors;
    for (const std::string_view author : split(table_.cell(authors_), '|')) {
      const std::string iri =
          author.find("://") == author.npos ? expanded(author) : std::string(author);
      if (!iri.empty()) authors += (authors.empty() ? "" : "|") + iri;
    }
    return {{cell(types_[0]), cell(types_[1])},
            kept(method.starts_with(kSemapv.iri) ? method.substr(kSemapv.iri.size()) : ""),
            {field(0), field(1)},
            cell(match_string_),
            kept(authors),
            cell(author_labels_),
            cell(date_).empty() ? kept(metadata_.date) : cell(date_)};
  }

 private:
  std::size_t column(std::string_view name) const {
    const auto found = std::ranges::find(header_, name, ascii_lower);
    return found == header_.end() ? SIZE_MAX : static_cast<std::size_t>(found - header_.begin());
  }
  std::array<std::size_t, 2> columns(const std::string& slot) const {
    return {column("subject_" + slot), column("object_" + slot)};
  }

  bool is_literal(std::size_t side) const {
    const std::string_view own_type = table_.cell(types_[side]);
    const std::string_view type = own_type.empty() ? metadata_.types[side] : own_type;
    return ascii_lower(type).ends_with("literal");
  }

  /// Empty unless its prefix is known.
  std::string expanded(std::string_view curie) const {
    const std::string_view prefix = curie.substr(0, curie.find(':'));
    const auto found = metadata_.prefixes.find(prefix);
    if (found == metadata_.prefixes.end() || prefix == curie) return {};
    return found->second + std::string(curie.substr(prefix.size() + 1));
  }

  std::optional<std::uint32_t> source_in(std::size_t column) const {
    const std::string iri = expanded(table_.cell(column));
    if (iri.empty()) return std::nullopt;
    if (const auto number = cell_count(local_name(iri));
        number > 0U && iri.starts_with(kSourceSpace))
      return static_cast<std::uint32_t>(number.value_or(1) - 1);
    const auto found = std::ranges::find(ontologies_, iri, &data::OntologyHeader::iri);
    if (found == ontologies_.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - ontologies_.begin());
  }

  data::NodeId node_in(std::size_t column) {
    const std::string_view curie = trimmed(table_.cell(column));
    if (curie.empty()) {
      refuse(table_.place(), "this mapping lacks an id",
             "Give subject_id, predicate_id and object_id, or the type rdfs literal");
    }
    const std::string_view prefix = curie.substr(0, curie.find(':'));
    if (const std::string iri = expanded(curie); !iri.empty()) return graph_.names.intern(iri);
    if (!curie.substr(prefix.size()).starts_with("://") && prefix != "urn") {
      refuse(table_.place(),
             fmt::format("'{}' is neither an IRI nor a CURIE with a known prefix", curie),
             "Add its prefix to curie_map in the file's header, or in the .sssom.yml beside it");
    }
    return graph_.names.intern(curie);
  }

  float confidence() const { return link_confidence(table_.cell(confidence_), table_.place()); }

  bool is_negated() const {
    const std::string_view modifier = trimmed(table_.cell(modifier_));
    if (is_missing(modifier)) return false;
    if (ascii_lower(modifier) == "not") return true;
    refuse(table_.place(), fmt::format("'{}' is not a predicate_modifier", modifier),
           "Write Not, or leave the cell empty");
  }

  TableReader& table_;
  Metadata metadata_;
  data::KnowledgeGraph& graph_;
  std::span<const data::OntologyHeader> ontologies_;
  TableReader::Row header_;
  std::array<std::size_t, 2> ids_ = columns("id");
  std::array<std::size_t, 2> labels_ = columns("label");
  std::array<std::size_t, 2> types_ = columns("type");
  std::array<std::size_t, 2> sources_ = columns("source");
  std::size_t predicate_ = column("predicate_id");
  std::size_t modifier_ = column("predicate_modifier");
  std::size_t confidence_ = column("confidence");
  std::size_t comment_ = column("comment");
  std::array<std::size_t, 2> fields_ = columns("match_field");
  std::size_t method_ = column("mapping_justification");
  std::size_t match_string_ = column("match_string");
  std::size_t authors_ = column("author_id");
  std::size_t author_labels_ = column("author_label");
  std::size_t date_ = column("mapping_date");
};

class MappingWriter {
 public:
  MappingWriter(const data::KnowledgeGraph& graph, std::span<const Mapping> mappings,
                const MappingSet& set)
      : graph_(graph), mappings_(mappings), set_(set) {}

  void write(const Destination& destination) && {
    constexpr auto kColumns = std::to_array<std::string_view>({"subject_id",
                                                               "subject_label",
                                                               "predicate_id",
                                                               "object_id",
                                                               "object_label",
                                                               "mapping_justification",
                                                               "confidence",
                                                               "comment",
                                                               "subject_source",
                                                               "object_source",
                                                               "subject_source_version",
                                                               "object_source_version",
                                                               "subject_type",
                                                               "object_type",
                                                               "subject_match_field",
                                                               "object_match_field",
                                                               "match_string",
                                                               "predicate_modifier",
                                                               "author_id",
                                                               "author_label",
                                                               "mapping_date"});
    const std::string_view last = !set_.ontologies.empty() ? "match_string"
                                  : std::ranges::any_of(mappings_, &Mapping::runs_backwards)
                                      ? "object_source"
                                      : "comment";
    tells_sources_ = last != "comment";
    Labels shown = indices_below(
        static_cast<std::size_t>(std::ranges::find(kColumns, last) - kColumns.begin()) + 1);
    const auto show_if = [&](bool is_used, std::string_view name) {
      if (is_used)
        shown.push_back(
            static_cast<std::uint32_t>(std::ranges::find(kColumns, name) - kColumns.begin()));
    };
    show_if(std::ranges::any_of(mappings_, &Mapping::rejected), "predicate_modifier");
    for (const auto& [slot, name] : {std::pair(&MappingSlots::authors, "author_id"),
                                     {&MappingSlots::author_labels, "author_label"},
                                     {&MappingSlots::date, "mapping_date"}})
      show_if(!std::ranges::all_of(set_.slots, &std::string_view::empty, slot), name);

    // The header comes first and lists the prefixes, so the names are abbreviated twice.
    justification({});
    std::uint64_t content_hash = 0;
    for (std::size_t i = 0; i < mappings_.size(); ++i) {
      const data::Triple& link = mappings_[i].link;
      for (const data::NodeId node : {link.subject, link.predicate, link.object}) {
        curie(node);
        content_hash = XXH3_64bits_withSeed(graph_.names[node].data(), graph_.names[node].size(),
                                            content_hash);
      }
      if (set_.slots.empty()) continue;
      for (const data::NodeId field : set_.slots[i].fields) curie(field);
      curies_of(set_.slots[i].authors);
    }
    for (std::uint32_t number = 0; number < std::max<std::size_t>(1, set_.ontologies.size());
         ++number)
      source(number);
    const std::string creator = curies_of(set_.creator);

    TableWriter table(destination);
    table.comment(yaml_header(abbreviator_.used(), content_hash, set_, creator));
    std::vector<std::string_view> row(shown.size());
    const auto write_row = [&](const std::array<std::string_view, kColumns.size()>& cells) {
      for (std::size_t at = 0; at < shown.size(); ++at) row[at] = cells[shown[at]];
      table.row(row);
    };
    write_row(kColumns);
    for (std::size_t i = 0; i < mappings_.size(); ++i) {
      const auto& [link, confidence, reason, rejected, sources] = mappings_[i];
      const MappingSlots slots = set_.slots.empty() ? MappingSlots() : set_.slots[i];
      write_row({curie(link.subject),
                 label(link.subject),
                 curie(link.predicate),
                 curie(link.object),
                 label(link.object),
                 justification(slots.method),
                 exact_cell(confidence),
                 reason,
                 source(sources[0]),
                 source(sources[1]),
                 version_of(sources[0]),
                 version_of(sources[1]),
                 slots.types[0],
                 slots.types[1],
                 curie(slots.fields[0]),
                 curie(slots.fields[1]),
                 on_one_line(slots.match_string),
                 rejected ? "Not" : "",
                 curies_of(slots.authors),
                 on_one_line(slots.author_labels),
                 slots.date.empty() ? set_.date : slots.date});
    }
    table.commit();
  }

 private:
  std::string_view curie(data::NodeId node) {
    if (node == kNone) return "";
    if (curie_of_[node] == kNone)
      curie_of_[node] = curies_.intern(abbreviator_.curie(graph_.names[node]));
    return curies_[curie_of_[node]];
  }
  std::string curies_of(std::string_view iris) {
    std::string curies;
    for (const std::string_view iri : split(iris, '|'))
      curies += (curies.empty() ? "" : "|") + abbreviator_.curie(iri);
    return curies;
  }
  std::string_view justification(std::string_view method) {
    const auto [entry, is_new] = justifications_.try_emplace(method.empty() ? set_.method : method);
    if (is_new) entry->second = abbreviator_.curie(fmt::format("{}{}", kSemapv.iri, entry->first));
    return entry->second;
  }
  std::string label(data::NodeId node) const { return on_one_line(labels_.text_of(node)); }
  std::string source(std::optional<std::uint32_t> number) {
    return number && tells_sources_ ? abbreviator_.curie(source_iri(set_.ontologies, *number)) : "";
  }
  std::string version_of(std::optional<std::uint32_t> number) const {
    return number && !set_.ontologies.empty() ? on_one_line(set_.ontologies[*number].version) : "";
  }

  const data::KnowledgeGraph& graph_;
  std::span<const Mapping> mappings_;
  const MappingSet& set_;
  Abbreviator abbreviator_{graph_};
  data::NodeLabels labels_{graph_, set_.tables};
  data::NameTable curies_;
  Labels curie_of_ = Labels(graph_.names.size(), kNone);  ///< By node.
  std::unordered_map<std::string_view, std::string> justifications_;
  bool tells_sources_ = false;
};

}  // namespace

std::vector<Mapping> read_sssom(TableReader& table, Reading& reading, data::KnowledgeGraph& graph,
                                std::span<const data::OntologyHeader> ontologies,
                                std::vector<MappingSlots>* slots) {
  if (!is_header(table)) {
    refuse(table.place(), "the first row does not name the SSSOM columns",
           "Add a header with subject_id, predicate_id and object_id");
  }
  MappingReader reader(table, read_metadata(table, reading), graph, ontologies);
  std::vector<Mapping> mappings;
  std::size_t passed = 0;
  while (table.next()) {
    if (auto mapping = reader.take_row()) {
      mappings.push_back(std::move(*mapping));
      if (slots != nullptr) slots->push_back(reader.slots_of_row());
    } else {
      ++passed;
    }
  }
  if (passed > 0) {
    reading.warn(fmt::format("{}: passed over {} of a literal", table.place().file,
                             counted(passed, "mapping")));
  }
  return mappings;
}

void write_sssom(const Destination& destination, const data::KnowledgeGraph& graph,
                 std::span<const Mapping> mappings, const MappingSet& set) {
  MappingWriter(graph, mappings, set).write(destination);
}

}  // namespace sameish::io
