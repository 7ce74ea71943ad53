#include "match/entities/meanings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/linear_algebra.hpp"
#include "core/strings.hpp"
#include "data/node_labels.hpp"
#include "match/entities/entities.hpp"
#include "match/ontology/terms.hpp"
#include "text/identifiers.hpp"
#include "text/language.hpp"
#include "text/text_terms.hpp"

namespace sameish::matching {
namespace {

// These bound the encoder's time, which is most of a run's.
constexpr std::size_t kMostNamesEncoded = 8;
constexpr std::size_t kMostEncodedBytes = 200;

/// By target. A row is read as a whole, since no column need be its name.
std::vector<std::vector<std::string>> texts_of_targets(const Entities& entities) {
  const data::KnowledgeGraph& graph = entities.graph;
  std::vector<std::vector<std::string>> texts(entities.targets.size());
  if (entities.terms) {
    for (std::size_t target = 0; target < texts.size(); ++target) {
      for (const ontology::Name& name : entities.terms->names.row(entities.targets[target])) {
        if (name.scope <= ontology::Scope::related && texts[target].size() < kMostNamesEncoded)
          texts[target].push_back(ascii_lower(text::spaced_words(name.text)));
      }
    }
    return texts;
  }
  std::vector<std::uint32_t> labels = data::label_of_each_node(graph);
  for (const data::RecordTable& table : entities.tables) {
    for (const data::NodeId row : table.rows) labels[row] = kNone;
  }
  std::vector<std::string> words(graph.names.size());
  for (const auto& [node, predicate, value] : graph.attributes) {
    const std::string_view text = trimmed(graph.literal(value).text);
    if (labels[node] != kNone || words[node].size() > kMostEncodedBytes || text::quantity_of(text))
      continue;
    words[node].append(words[node].empty() ? "" : ", ").append(text);
  }
  for (std::size_t target = 0; target < texts.size(); ++target) {
    const data::NodeId node = entities.targets[target];
    if (labels[node] != kNone) words[node] = graph.literal(labels[node]).text;
    if (!words[node].empty()) texts[target].push_back(std::move(words[node]));
  }
  return texts;
}

Matrix encode_in_batches(std::span<const std::string> texts, const Encode& encode,
                         const OnProgress& progress) {
  /// About a second's work for a small model, so that progress shows and the run can be stopped.
  constexpr std::size_t kBatch = 256;
  Matrix vectors;
  for (std::size_t done = 0; done < texts.size(); done += kBatch) {
    progress(done, texts.size());
    const auto batch = texts.subspan(done, std::min(kBatch, texts.size() - done));
    const std::vector<float> values = encode(batch);
    if (done == 0) vectors = Matrix(texts.size(), values.size() / batch.size());
    if (values.empty() || values.size() != batch.size() * vectors.columns() ||
        !std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
      refuse("the encoder did not give each text a finite vector of one length", "Check `encoder`");
    std::ranges::copy(values, vectors.row(done).data());
  }
  normalise_rows(vectors);
  return vectors;
}

}  // namespace

Meanings::Nearest Meanings::nearest(std::uint32_t a, std::uint32_t b) const {
  Nearest best;
  for (const std::uint32_t first : rows.row(a)) {
    for (const std::uint32_t second : rows.row(b)) {
      const float cosine = dot(vectors.row(first), vectors.row(second));
      if (cosine > best.cosine) best = {cosine, {first, second}};
    }
  }
  return best;
}

std::string Meanings::phrase(std::array<std::uint32_t, 2> two_rows) const {
  constexpr std::size_t kMostQuoted = 48;  // Two fit on a line.
  return "'" + shortened(texts[two_rows[0]], kMostQuoted) + "' is near in meaning to '" +
         shortened(texts[two_rows[1]], kMostQuoted) + "'";
}

bool differ_in_language(const Entities& entities) {
  /// A language of fewer than one label in this many is only borrowed.
  constexpr std::size_t kOneIn = 4;
  if (entities.sources == 1) return false;
  const data::NodeLabels labels(entities.graph, entities.tables);
  std::vector<std::map<text::Language, std::size_t>> counts(entities.sources);
  std::vector<std::size_t> labelled(entities.sources);
  for (const data::NodeId node : entities.targets) {
    const std::uint32_t source = entities.node_sources[node];
    const std::optional<data::Literal> label = labels.of(node);
    if (source == kNone || !label) continue;
    ++labelled[source];
    if (!entities.terms) ++counts[source][{label->text, label->language}];
    for (const ontology::Name& name :
         entities.terms ? entities.terms->names.row(node) : std::span<const ontology::Name>())
      ++counts[source][{name.text, name.language}];
  }
  for (std::size_t a = 0; a < entities.sources; ++a) {
    std::erase_if(counts[a],
                  [&](const auto& entry) { return kOneIn * entry.second < labelled[a]; });
    for (std::size_t b = 0; b < a; ++b) {
      bool share = counts[a].empty() || counts[b].empty();
      for (const auto& first : counts[a]) {
        for (const auto& second : counts[b]) share = share || first.first.may_be(second.first);
      }
      if (!share) return true;
    }
  }
  return false;
}

Meanings encode_names(const Entities& entities, const Encode& encode, const OnProgress& progress) {
  std::vector<std::vector<std::string>> texts = texts_of_targets(entities);
  Meanings meanings;
  for (std::vector<std::string>& own : texts) {
    for (std::string& text : own)
      meanings.texts.push_back(text = shortened(text, kMostEncodedBytes));
  }
  // A batch is padded to its longest text.
  const auto order = [](const std::string& text) {
    return std::pair(text.size(), std::string_view(text));
  };
  std::ranges::sort(meanings.texts, {}, order);
  meanings.texts.erase(std::ranges::unique(meanings.texts).begin(), meanings.texts.end());
  meanings.vectors = encode_in_batches(meanings.texts, encode, progress);
  meanings.means = Matrix(texts.size(), meanings.vectors.columns());
  for (std::size_t target = 0; target < texts.size(); ++target) {
    for (const std::string& text : texts[target]) {
      const auto row = static_cast<std::uint32_t>(
          std::ranges::lower_bound(meanings.texts, order(text), {}, order) -
          meanings.texts.begin());
      meanings.rows.entries.push_back(row);
      add_scaled(1, meanings.vectors.row(row), meanings.means.row(target));
    }
    meanings.rows.end_row();
  }
  normalise_rows(meanings.means);
  return meanings;
}

}  // namespace sameish::matching
