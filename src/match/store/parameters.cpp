#include "match/store/parameters.hpp"

#include "data/packing.hpp"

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

void write_parameters(const std::vector<Parameters>& cohorts, data::SectionWriter& writer) {
  data::add_packed(writer, "parameters", cohorts);
  std::vector<float> says;
  says.reserve(cohorts.size());
  for (const Parameters& cohort : cohorts)
    says.push_back(cohort.identity ? cohort.identity->say_of_graph : 1);
  writer.add("says", says);
}

std::vector<Parameters> read_parameters(const data::Sections& sections, std::size_t sources) {
  if (!sections.find("parameters")) return {};
  auto cohorts = data::unpacked<std::vector<Parameters>>(sections, "parameters");
  if (sections.find("says")) {
    const data::StoredArray<float> says(sections, "says");
    for (std::size_t at = 0; at < std::min(cohorts.size(), says.size()); ++at) {
      if (auto& identity = cohorts[at].identity) identity->say_of_graph = says[at];
    }
  }
  for (const Parameters& cohort : cohorts) {
    sections.require(cohort.has_duplicates.size() == sources &&
                         (!cohort.identity || cohort.identity->is_sound()) &&
                         (!cohort.relations || cohort.relations->is_sound()),
                     "its weights do not fit together");
  }
  return cohorts;
}

}  // namespace sameish::matching
