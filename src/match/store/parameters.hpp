// What a run learned of one cohort, as plain values that refer to no node.
#pragma once

#include "data/sections.hpp"
#include "match/ontology/placing/place_model.hpp"
#include "match/records/saved/packed_model.hpp"
#include "match/score/identity.hpp"
#include "match/score/relation_model.hpp"

namespace sameish::matching {

struct Parameters {
  std::string cohort;  ///< The name of its class; empty for the terms, and for the rest.
  bool of_terms = false;
  std::vector<std::uint8_t> has_duplicates{};  ///< By source.
  std::optional<IdentityModel> identity{};
  std::optional<RelationModel> relations{};
  std::optional<records::BareModel> of_targets{};  ///< The record model, as the next.
  std::optional<records::BareModel> of_helpers{};
  std::optional<ontology::PlacingModel> placing{};
  /// Of the whole run that learned it: its targets, and its known and new links.
  std::size_t targets = 0;
  std::size_t links = 0;

  bool has_weights() const { return identity || relations || of_targets || placing; }
};

void write_parameters(std::vector<Parameters> cohorts, data::SectionWriter& writer);
/// None from a model of format 1.
std::vector<Parameters> read_parameters(const data::Sections& sections, std::size_t sources);

}  // namespace sameish::matching
