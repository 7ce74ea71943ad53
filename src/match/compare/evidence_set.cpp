#include "match/compare/evidence_set.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace sameish::matching {

void EvidenceSet::add(std::string_view kind, std::shared_ptr<Evidence> evidence) {
  const std::size_t first = width();
  similarity_columns_.push_back(first + kSimilarity.column);
  for (const DirectedFeature feature : evidence->directed_features())
    directed_columns_.push_back(first + feature.column);
  for (const std::string& name : evidence->feature_names())
    names_.push_back(std::string(kind) + ": " + name);
  members_.push_back(std::move(evidence));
}

void EvidenceSet::learn(const Beliefs& beliefs) const {
  parallel_for(members_.size(), [&](std::size_t i) { members_[i]->learn(beliefs); });
}

void EvidenceSet::propose(const Pairing& pairing, std::span<const Item> queries,
                          const Search& search,
                          FunctionRef<void(Item, Item, std::size_t)> add) const {
  /// More sources share one search, so that the candidates grow with the nodes alone.
  constexpr std::size_t kMostSearches = 6;
  const std::size_t sources = pairing.has_duplicates.size();
  const std::size_t searches = sources <= kMostSearches ? sources : 1;
  // Those among the targets, and then those among the helpers.
  for (std::size_t number = 0; number < 2 * searches; ++number) {
    std::vector<Pool> pools;
    std::vector<Item> offered;
    for (std::size_t source = number % searches; source < sources; source += searches) {
      pools.push_back(static_cast<Pool>(number / searches * sources + source));
      std::ranges::copy_if(
          pairing.members(pools.back()), std::back_inserter(offered),
          [&](Item item) { return search.eligible == nullptr || (*search.eligible)[item]; });
    }
    std::vector<Item> asking;
    std::ranges::copy_if(queries, std::back_inserter(asking), [&](Item query) {
      return std::ranges::any_of(
          pools, [&](Pool pool) { return pairing.allows(pairing.pool_of(query), pool); });
    });
    if (asking.empty() || offered.empty()) continue;
    for (const auto& evidence : members_) {
      if (search.settled && !evidence->follows_matches()) continue;
      const SparseRows<Item> found = evidence->propose(asking, offered, search.k);
      for (std::size_t row = 0; row < found.rows(); ++row) {
        std::size_t rank = 0;
        for (const Item partner : found.row(row)) {
          if (pairing.allows(pairing.pool_of(asking[row]), pairing.pool_of(partner)))
            add(asking[row], partner, rank++);
        }
      }
    }
  }
}

void EvidenceSet::compare(Item a, Item b, float* features) const {
  for (std::size_t i = 0; i < members_.size(); ++i)
    members_[i]->compare(a, b, Features(features + similarity_columns_[i]));
}

void EvidenceSet::compare_unordered(Item a, Item b, float* features) const {
  compare(a, b, features);
  for (const std::size_t column : directed_columns_) {
    const float low = std::min(features[column], features[column + 1]);
    features[column + 1] = std::max(features[column], features[column + 1]);
    features[column] = low;
  }
}

void EvidenceSet::take_literals_from(const float* other, float* features) const {
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const std::size_t first = similarity_columns_[i];
    if (members_[i]->reads_literals())
      std::copy_n(other + first, members_[i]->feature_names().size(), features + first);
  }
}

bool EvidenceSet::compare_oriented(Item a, Item b, float* features) const {
  compare(a, b, features);
  const auto first_uneven = std::ranges::find_if(directed_columns_, [&](std::size_t column) {
    return features[column] != features[column + 1];
  });
  if (first_uneven == directed_columns_.end() ||
      features[*first_uneven] > features[*first_uneven + 1])
    return false;
  for (const std::size_t column : directed_columns_)
    std::swap(features[column], features[column + 1]);
  return true;
}

std::string EvidenceSet::reason(Item a, Item b) const {
  /// As many as fit on a line or two.
  constexpr std::size_t kMostPhrases = 3;
  std::vector<Phrase> phrases;
  for (const auto& evidence : members_) evidence->explain(a, b, phrases);
  std::ranges::stable_sort(phrases, std::greater(), &Phrase::strength);
  std::string text;
  std::vector<const Phrase*> said;
  for (const Phrase& phrase : phrases) {
    if (phrase.is_against) continue;
    if (said.size() == kMostPhrases || phrase.strength < phrases.front().strength / 4) break;
    const bool repeats = std::ranges::any_of(said, [&](const Phrase* other) {
      return other->text == phrase.text || (phrase.about != kNone && other->about == phrase.about);
    });
    if (repeats) continue;
    text += (said.empty() ? "" : "; ") + phrase.text;
    said.push_back(&phrase);
  }
  if (text.empty()) text = "no single fact stands out, and no better partner is left";
  for (const Phrase& phrase : phrases) text += phrase.is_against ? "; " + phrase.text : "";
  return text;
}

}  // namespace sameish::matching
