#include "io/rdf/abbreviator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/strings.hpp"
#include "text/grams.hpp"
#include "text/plain_text.hpp"

namespace sameish::io {
namespace {

/// Those that published mapping sets use, where a source declares none.
constexpr data::StandardPrefix kUsualPrefixes[] = {
    data::kSkosXl,
    data::kObo,
    data::kOboInOwl,
    {"dcterms", "http://purl.org/dc/terms/"},
    {"foaf", "http://xmlns.com/foaf/0.1/"},
    {"schema", "https://schema.org/"},
    {"orcid", "https://orcid.org/"},
    {"ror", "https://ror.org/"},
    {"wikidata", "http://www.wikidata.org/entity/"},
    {"dbo", "http://dbpedia.org/ontology/"},
    {"dbr", "http://dbpedia.org/resource/"},
    {"mesh", "http://id.nlm.nih.gov/mesh/"},
    {"SCTID", "http://snomed.info/id/"},
    {"ICD10CM", "http://purl.bioontology.org/ontology/ICD10CM/"},
    {"EFO", "http://www.ebi.ac.uk/efo/EFO_"},
    {"Orphanet", "http://www.orpha.net/ORDO/Orphanet_"}};

constexpr std::string_view kPrefixLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool may_start_prefix(char letter) { return kPrefixLetters.find(letter) != kPrefixLetters.npos; }
bool may_be_in_prefix(char letter) { return may_start_prefix(letter) || text::is_digit(letter); }

/// As "ns1", which many programs make up, each for another namespace.
bool is_numbered(std::string_view prefix) {
  return prefix.starts_with("ns") && prefix.find_first_not_of(text::kDigits, 2) == prefix.npos;
}

/// The namespace's last word, and a hash that tells it from others of that word, in any file.
std::string made_up_prefix(std::string_view space) {
  std::string word(local_name(space.substr(0, space.find_last_not_of("/#:") + 1)));
  word.resize(
      static_cast<std::size_t>(std::ranges::find_if_not(word, may_be_in_prefix) - word.begin()));
  if (word.empty() || !may_start_prefix(word.front())) word.insert(0, "id");
  return fmt::format("{}_{:06x}", word, text::hash_of(space) & 0xffffffU);
}

}  // namespace

Abbreviator::Abbreviator(const data::KnowledgeGraph& graph) {
  for (const auto& [name, iri] : data::kStandardPrefixes) offer(name, iri);
  for (const auto& [name, iri] : {kSemapv, kSssom}) offer(name, iri);
  for (const auto& [name, iri] : graph.prefixes) offer(name, iri);
  for (const auto& [name, iri] : kUsualPrefixes) offer(name, iri);
}

void Abbreviator::offer(std::string_view name, std::string_view space) {
  if (!name.empty() && !is_numbered(name) && !known_.contains(space) && taken_.emplace(name).second)
    known_.emplace(space, name);
}

std::string Abbreviator::curie(std::string_view iri) {
  const std::string_view local = local_name(iri.substr(0, iri.find_last_not_of("/#:") + 1));
  std::string_view space = iri.substr(0, static_cast<std::size_t>(local.data() - iri.data()));
  // The OBO Foundry's ids, and those like them, have their prefix before an underscore.
  if (const std::size_t gap = local.rfind('_'); gap != local.npos && gap + 1 < local.size()) {
    const std::string_view stem = local.substr(0, gap);
    const std::string_view longer = iri.substr(0, space.size() + gap + 1);
    if (space == data::kObo.iri && may_start_prefix(local.front()) &&
        std::ranges::all_of(stem, may_be_in_prefix))
      offer(stem, longer);
    if (known_.contains(longer)) space = longer;
  }
  for (std::string ending; !known_.contains(space); ending += '_')
    offer(made_up_prefix(space) + ending, space);
  const std::string& prefix = known_.find(space)->second;
  used_.try_emplace(prefix, space);
  return (prefix + ':').append(iri.substr(space.size()));
}

}  // namespace sameish::io
