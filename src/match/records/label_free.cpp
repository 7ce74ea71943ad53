#include "match/records/label_free.hpp"

#include <cmath>

#include "match/records/em.hpp"
#include "match/records/pair_scorer.hpp"
#include "match/records/roles.hpp"
#include "match/records/runners_up.hpp"
#include "match/records/twins.hpp"
#include "match/records/variants.hpp"

namespace sameish::matching::records {
namespace {

/// For each match across sources. Fewer duplicates are not worth the time of a second fit.
constexpr double kTellingTwins = 0.1;

/// The log of how many duplicates a record usually has, if it has any. Each thing counts once.
float log_duplicates(const Block& block, std::span<const float> probabilities) {
  std::vector<double> duplicates(block.first.size());
  for (std::size_t at = 0; at < block.searched; ++at) {
    if (probabilities[at] < 0.5) continue;
    for (const std::uint32_t end : {first_of(block.pairs[at]), second_of(block.pairs[at])})
      duplicates[end - block.first.begin] += block.weight_of(at);
  }
  double things = 1;
  double sum = 0;
  for (const double own : duplicates) {
    if (own == 0) continue;
    things += 1 / (1 + own);
    sum += std::log(own) / (1 + own);
  }
  return static_cast<float>(sum / things);
}

class LabelFreeFit {
 public:
  LabelFreeFit(const Prepared& prepared, const Tuning& tuning, const OnProgress& progress)
      : prepared_(prepared),
        tuning_(tuning),
        progress_(progress),
        constraints_(prepared.constraints),
        inside_(prepared.blocks.size()) {
    constraints_.rejected.clear();
    constraints_.set_known({}, prepared.values.size());
    model_.schema = prepared.schema;
    model_.mixtures.resize(prepared.blocks.size());
  }

  Model run() && {
    fit_inside();
    if (prepared_.sources.size() > 1) {
      // Until the other sources have shown how one repeats its things, only its equal rows do.
      if (prepared_.duplicates == true) use_inside();
      if (!prepared_.duplicates) join_equal_rows();
      fit_across();
      find_roles();
      refine_across();
      // Duplicates that vied for their partner were learned as its lookalikes.
      if (join_trusted_twins()) {
        fit_across();
        refine_across();
      }
    }
    use_inside();
    return std::move(model_);
  }

 private:
  /// Calls `visit(number, block)` for those that have pairs.
  template <class Visit>
  void for_each_block(bool across, const Visit& visit) const {
    for (std::size_t number = 0; number < prepared_.blocks.size(); ++number) {
      const Block& block = prepared_.blocks[number];
      if (block.across != across || block.pairs.empty()) continue;
      visit(number, block);
      progress_(0, 0);
    }
  }

  void fit_inside() {
    const Labels groups = duplicate_groups(prepared_, constraints_, {});
    for_each_block(false, [&](std::size_t number, const Block& block) {
      inside_[number] = fit_mixture(prepared_, constraints_, block, groups, false);
      auto& weights = inside_[number].mixture.correction.by_context;
      weights[kConstant] =
          tuning_.inside_constant +
          tuning_.inside_per_duplicates * log_duplicates(block, inside_[number].probabilities);
      weights[kMixtureOdds] = tuning_.inside_mixture - 1;
    });
  }

  void use_inside() {
    for_each_block(false, [&](std::size_t number, const Block& /*block*/) {
      model_.mixtures[number] = inside_[number].mixture;
    });
  }

  void join_equal_rows() {
    const Values& values = prepared_.values;
    for (std::uint32_t record = 0; record < values.size(); ++record) {
      if (values.originals[record] != record && prepared_.reference != values.sources[record])
        constraints_.by_key.push_back(make_pair_key(values.originals[record], record));
    }
  }

  /// Returns whether that leaves so many fewer things that it would change what is learned.
  bool join_trusted_twins() {
    const auto things = [&] {
      return std::ranges::max(duplicate_groups(prepared_, constraints_, {}));
    };
    const std::uint32_t before = things();
    for_each_block(false, [&](std::size_t number, const Block& block) {
      const auto& [mixture, probabilities] = inside_[number];
      for (std::size_t at = 0; at < block.candidates && !mixture.trust.empty(); ++at) {
        if (probabilities[at] * trust_in(mixture, block.pattern(at)) > 0.5 &&
            prepared_.reference != prepared_.values.sources[first_of(block.pairs[at])])
          constraints_.by_key.push_back(block.pairs[at]);
      }
    });
    double matched = 0;
    for (const Mixture& mixture : model_.mixtures) matched += mixture.roles.matched;
    return before - things() > kTellingTwins * matched;
  }

  void fit_across() {
    const Labels groups = duplicate_groups(prepared_, constraints_, {});
    for_each_block(true, [&](std::size_t number, const Block& block) {
      Mixture mixture = fit_mixture(prepared_, constraints_, block, groups, true).mixture;
      mixture.correction = starting_correction(tuning_);
      if (!model_.mixtures[number].discounts.empty()) mixture.roles = model_.mixtures[number].roles;
      model_.mixtures[number] = std::move(mixture);
    });
  }

  /// Calls `step` with the scores of the model as it is now. The step may change the model.
  template <class Step>
  void with_scores(const Step& step) {
    const Model before = model_;
    step(PairScorer(prepared_, constraints_, before));
  }

  void find_roles() {
    with_scores([&](const PairScorer& scorer) {
      for_each_block(true, [&](std::size_t number, const Block& /*block*/) {
        Roles& roles = model_.mixtures[number].roles = infer_roles(scorer, number, tuning_);
        limit_sharing(scorer, number, roles);
      });
    });
  }

  void refine_across() {
    if (!prepared_.pooled) {
      with_scores([&](const PairScorer& scorer) {
        for_each_block(true, [&](std::size_t number, const Block& /*block*/) {
          learn_from_runners_up(scorer, number, tuning_, model_.mixtures[number].correction);
        });
      });
    }
    with_scores([&](const PairScorer& scorer) {
      for_each_block(true, [&](std::size_t number, const Block& /*block*/) {
        limit_sharing(scorer, number, model_.mixtures[number].roles);
        hold_variants_apart(scorer, number, model_.mixtures[number].correction);
      });
      if (prepared_.duplicates) return;
      const Partners partners(scorer);
      for_each_block(false, [&](std::size_t number, const Block& block) {
        inside_[number].mixture.trust =
            trust_inside(prepared_, block, inside_[number].probabilities, partners);
      });
    });
  }

  const Prepared& prepared_;
  const Tuning& tuning_;
  const OnProgress& progress_;
  Constraints constraints_;
  std::vector<FittedBlock> inside_;  ///< By block.
  Model model_;
};

}  // namespace

Model fit_label_free(const Prepared& prepared, const Tuning& tuning, const OnProgress& progress) {
  return LabelFreeFit(prepared, tuning, progress).run();
}

}  // namespace sameish::matching::records
