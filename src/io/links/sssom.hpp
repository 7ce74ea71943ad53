// SSSOM 1.0 tables: links between CURIEs, under a YAML header that expands them.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "data/knowledge_graph.hpp"
#include "data/record_table.hpp"
#include "data/term_kinds.hpp"
#include "io/files/output_file.hpp"
#include "io/rdf/abbreviator.hpp"
#include "io/tables/table_reader.hpp"

namespace sameish::io {

/// The object of a mapping that says that its subject has no match.
inline constexpr std::string_view kNoTermFound = "https://w3id.org/sssom/NoTermFound";

struct Mapping {
  data::Triple link;
  float confidence;
  std::string reason;
  bool rejected = false;  ///< Its predicate_modifier is Not.
  /// The numbers of the sources that hold the subject and the object, where one does.
  std::array<std::optional<std::uint32_t>, 2> sources{};

  /// Whether it leads from a later source to an earlier one.
  bool runs_backwards() const {
    return sources[0] && sources[1] ? sources[0] > sources[1] : sources[0] > 0U || sources[1] == 0U;
  }
};

/// What a mapping may say beside that. Any of it may be empty.
struct MappingSlots {
  std::array<std::string_view, 2> types{};
  std::string_view method{};  ///< Empty for that of its set.
  std::array<data::NodeId, 2> fields{kNone, kNone};
  std::string_view match_string{};
  std::string_view authors{};  ///< IRIs, with | between them.
  std::string_view author_labels{};
  std::string_view date{};
};

struct MappingSet {
  std::string_view method = "CompositeMatching";       ///< A term of SEMAPV.
  std::span<const data::OntologyHeader> ontologies{};  ///< By source, if they are ontologies.
  std::span<const data::RecordTable> tables{};         ///< Whose rows are among the ends.
  std::vector<MappingSlots> slots{};                   ///< None, or one for each mapping.
  // Of a set that is published:
  std::string_view license{};
  std::string_view date{};
  std::string_view creator{};  ///< An IRI; or else a name, in the next.
  std::string_view creator_label{};
};

/// Reads the mappings below the present row, which is the header. Their names, labels and prefixes
/// go to `graph`. OWL's and RDFS's predicates become those of SKOS. A source gets its number if it
/// is one of the `ontologies`, or was written as a number. `slots`, unless it is null, gets one for
/// each mapping, whose texts belong to the graph.
std::vector<Mapping> read_sssom(TableReader& table, Reading& reading, data::KnowledgeGraph& graph,
                                std::span<const data::OntologyHeader> ontologies = {},
                                std::vector<MappingSlots>* slots = nullptr);

/// The ends' sources are written if they are ontologies, or if a mapping runs backwards.
void write_sssom(const Destination& destination, const data::KnowledgeGraph& graph,
                 std::span<const Mapping> mappings, const MappingSet& set = {});

}  // namespace sameish::io
