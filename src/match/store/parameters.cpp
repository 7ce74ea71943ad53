#include "match/store/parameters.hpp"

#include "data/packing.hpp"
#include "match/records/saved/soundness.hpp"

namespace sameish::matching {

template <class Archive>
void members(Archive& archive, IdentityModel& model) {
  archive(model.features, model.ranker, model.calibration, model.least_prior);
}

template <class Archive>
void members(Archive& archive, RelationModel& model) {
  archive(model.features, model.whether, model.which, model.calibration,
          model.validation.completeness);
}

template <class Archive>
void members(Archive& archive, Parameters& cohort) {
  archive(cohort.cohort, cohort.of_terms, cohort.has_duplicates, cohort.identity, cohort.relations);
}

/// What a second section adds to the cohorts of the first.
struct MoreParameters {
  std::span<Parameters> cohorts;
};

template <class Archive>
void members(Archive& archive, MoreParameters& more) {
  for (Parameters& cohort : more.cohorts) {
    archive(cohort.of_targets, cohort.of_helpers, cohort.placing, cohort.targets, cohort.links);
    if (cohort.identity) archive(cohort.identity->say_of_graph);
  }
}

void write_parameters(std::vector<Parameters> cohorts, data::SectionWriter& writer) {
  data::add_packed(writer, "parameters", cohorts);
  data::add_packed(writer, "parameters.more", MoreParameters{cohorts});
}

std::vector<Parameters> read_parameters(const data::Sections& sections, std::size_t sources) {
  if (!sections.find("parameters")) return {};
  auto cohorts = data::unpacked<std::vector<Parameters>>(sections, "parameters");
  if (sections.find("parameters.more"))
    data::unpacked(sections, "parameters.more", MoreParameters{cohorts});
  for (const Parameters& cohort : cohorts) {
    sections.require(cohort.has_duplicates.size() == sources &&
                         (!cohort.identity || cohort.identity->is_sound()) &&
                         (!cohort.relations || cohort.relations->is_sound()) &&
                         (!cohort.of_targets || is_sound(*cohort.of_targets)) &&
                         (!cohort.of_helpers || is_sound(*cohort.of_helpers)),
                     "its weights do not fit together");
  }
  return cohorts;
}

}  // namespace sameish::matching
