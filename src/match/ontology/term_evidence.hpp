// All that is known of a pair of terms: their names, their definitions and their context.
#pragma once

#include "match/compare/evidence.hpp"
#include "match/decide/problem.hpp"
#include "match/entities/meanings.hpp"
#include "match/grounds.hpp"
#include "match/ontology/context.hpp"
#include "match/ontology/name_comparison.hpp"

namespace sameish::matching::ontology {

/// For a reason: in quotes, and shortened if it is long.
std::string in_quotes(std::string_view text);

/// The part that no match changes.
struct TermComparison {
  NameComparison names;
  bool across_languages = false;
  bool genus_and_species = false;  ///< Whether one name qualifies the other, as its children's do.
  float definitions = 0;           ///< The cosine of their words.
  /// 1 if they cite one thing that no other term cites, or one cites the other; less if others do.
  float references = 0;
  std::uint32_t reference = kNone;  ///< That thing.
  float instances = 0;              ///< As `shared_instances` has it.
  Meanings::Nearest meaning;
};

class TermEvidence {
 public:
  /// The task and the terms must outlive it.
  TermEvidence(const Entities& entities, const Terms& terms);

  const Terms& terms() const { return terms_; }
  const Lexicon& lexicon() const { return lexicon_; }
  /// By target: what it cites, and itself if it is cited.
  const SparseRows<std::uint32_t>& references() const { return references_; }
  const SparseMatrix& definitions() const { return definitions_; }
  const SparseMatrix& instances() const { return instances_; }
  TermComparison compare_terms(Item a, Item b) const;
  ContextComparison compare_context(Item a, Item b) const { return context_.compare(a, b); }
  Ground ground_of(Item a, Item b) const;

  void learn(const Beliefs& beliefs) { context_.learn(beliefs.matches); }
  void explain(Item a, Item b, std::vector<Phrase>& phrases) const;

 private:
  void index_references();
  void explain_names(const TermComparison& terms, std::vector<Phrase>& phrases) const;
  std::string quoted_pair(std::array<data::NodeId, 2> nodes) const;

  const Entities& entities_;
  const Terms& terms_;
  std::vector<std::uint32_t> sources_;  ///< By target.
  Lexicon lexicon_;
  Context context_;
  SparseMatrix definitions_;  ///< By target.
  SparseMatrix instances_;
  SparseRows<std::uint32_t> references_;
  data::NameTable reference_names_;
  std::vector<std::uint32_t> citers_;  ///< By reference.
};

}  // namespace sameish::matching::ontology
