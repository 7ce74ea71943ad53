// For fit_records.py: links the rows of some tables again and again, with given constants.
//
//   bench_record_links TABLE...
//
// Each trial gives the links, as places among the nodes.
#include "constant_trials.hpp"
#include "match/records/matcher.hpp"

namespace sameish::matching::records {
namespace {

bench::Constants constants_of(Tuning& tuning) {
  return {{"across_constant", &tuning.across_constant},
          {"across_mixture", &tuning.across_mixture},
          {"across_likeness", &tuning.across_likeness},
          {"across_lead", &tuning.across_lead},
          {"across_partner_lead", &tuning.across_partner_lead},
          {"across_replaced", &tuning.across_replaced},
          {"most_runners_up", &tuning.most_runners_up},
          {"repeats_per_second", &tuning.repeats_per_second},
          {"inside_constant", &tuning.inside_constant},
          {"inside_mixture", &tuning.inside_mixture},
          {"inside_per_duplicates", &tuning.inside_per_duplicates}};
}

bench::Trial trial_of_links(const RecordInput& input, const Tuning& tuning) {
  const auto dataset =
      std::make_shared<const Dataset>(input.records, infer_schema(input.records), input.guidance);
  return [dataset, &tuning] {
    const Model model = fit(*dataset, 0, ignore_progress, tuning);
    auto links = nlohmann::json::array();
    for (const JoinedPair& link : apply(Scorer(*dataset, model), {.only = {}, .review = 0}).links)
      links.push_back({link.a, link.b});
    return links;
  };
}

}  // namespace
}  // namespace sameish::matching::records

int main(int count, char** words) {
  using namespace sameish::matching;
  records::Tuning tuning = records::kFittedTuning;
  return sameish::bench::answer_trials(
      count, words, records::constants_of(tuning),
      [&](const RecordInput& input) { return records::trial_of_links(input, tuning); });
}
