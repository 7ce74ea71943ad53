// What a saved model of tables holds. Records are numbered once and for all, and clusters from 0.
//
//   head              `SavedHead`
//   populations       of each source, if some are slices of one
//   records           a `SavedRecord` for each
//   rows              its id and its cells, as `packed_row` gives them
//   members           the records of each cluster; none for an id that was given up
//   known, rejected   the user's decisions, as sorted pairs, each both ways round
//
// The rest follows from those, and is there so that a new row touches only its likely partners. It
// depends on how values are read and hashed. A release that changes those must raise the format's
// version, and work it out anew for an earlier model, as format_1.hpp does.
//
//   rarity.*          the weights of terms, as they were at the fit
//   codes             how often each inner code occurred at the fit
//   things            how many things hold each value, by `key_of_thing`
//   ids, keys         postings by `key_of_id`, and by `key_of_key`
//   search.N          postings of each search, by `key_of_term`
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "match/records/candidates.hpp"
#include "match/records/model.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {

struct SavedSource {
  std::string name;
  std::string file;  ///< What its ids are local to, in the names of nodes.
  std::vector<std::string> header;
  std::optional<std::size_t> id_column;
  /// Of each heading: its place in `Schema::columns`, or kNone if it is no evidence.
  std::vector<std::uint32_t> columns;
  std::size_t unnamed_rows = 0;  ///< How many came without an id, and were given one.
};

template <class Archive>
void members(Archive& archive, SavedSource& source) {
  archive(source.name, source.file, source.header, source.id_column, source.columns,
          source.unnamed_rows);
}

/// What a column's cells are like. All but the first are shares of those that are filled.
struct ColumnStatistics {
  double filled = 0;
  double unreadable = 0;  ///< Not of the column's kind.
  double unseen = 0;      ///< Text that no other thing has.
  double foreign = 0;     ///< With n-grams that no other value has, for the most part.
  double outside = 0;     ///< Numbers beyond `low` and `high`.
  double low = 0;
  double high = 0;
};

struct SavedHead {
  std::vector<SavedSource> sources;
  double threshold = 0.5;
  std::size_t links_per_record = 0;  ///< 0 for no limit.
  bool exact_match = false;          ///< Whether sameAs is written skos:exactMatch.

  Model model{};
  std::vector<FieldValues> fields{};  ///< Their profiles, with no values.
  TermRarity record_grams{};          ///< With no weights, as the fields' have none.
  SearchPlan plan{};
  std::vector<std::uint32_t> keys{};  ///< Fields, as the next are.
  std::vector<std::uint32_t> must_agree{};
  std::optional<bool> duplicates{};
  std::optional<std::uint32_t> reference{};
  std::vector<std::vector<double>> usual{};    ///< Of each block: `Rarity::usual`.
  std::vector<ColumnStatistics> statistics{};  ///< Of each of the schema's columns.
  std::size_t fitted_records = 0;

  /// The sources as the model and its searches count them.
  std::size_t populations() const { return model.schema.populations_among(sources.size()); }
};

struct SavedRecord {
  std::uint32_t source = 0;
  std::uint32_t cluster = 0;
  float confidence = 0;
};

inline std::uint32_t mixed_key(std::uint64_t scope, std::uint32_t hash) {
  return first_of(Random(scope << 32 | hash).next());
}
inline std::uint32_t key_of_id(std::uint32_t source, std::string_view id) {
  return mixed_key(source, text::hash_of(id));
}
inline std::uint32_t key_of_key(std::uint32_t field, const Value& value) {
  return mixed_key(field, text::hash_of(value.tight()));
}
/// Pooled sources are all searched as source 0.
inline std::uint32_t key_of_term(std::uint32_t source, std::uint32_t term) {
  return mixed_key(source, term);
}
/// `hash` is that of a value's `tight` spelling, or one of its words. There are under 32 blocks.
inline std::uint32_t key_of_thing(std::size_t block, std::size_t field, std::uint32_t hash,
                                  bool is_word) {
  return mixed_key(field << 6 | block << 1 | (is_word ? 1 : 0), hash);
}

}  // namespace sameish::matching::records
