#include "match/records/schema.hpp"

#include <algorithm>
#include <map>

#include "core/parallel.hpp"
#include "match/records/content_order.hpp"
#include "match/records/counterparts.hpp"
#include "match/records/field_kinds.hpp"
#include "match/records/parts.hpp"
#include "text/codes.hpp"
#include "text/language.hpp"

namespace sameish::matching::records {
namespace {

/// Enough cells of a column to see what one in a few hundred shows.
constexpr std::size_t kSample = 2000;

/// Of each column. Those of the parts follow from the others.
using Samples = std::vector<std::vector<std::string_view>>;

Samples sample_columns(const Records& records, std::span<const std::uint32_t> order) {
  Samples samples(records.columns.size());
  std::size_t unfilled = samples.size();
  for (const std::uint32_t record : order) {
    if (unfilled == 0) break;
    for (const auto& [column, cell] : records.cells.row(record)) {
      if (samples[column].size() == kSample) continue;
      samples[column].push_back(cell);
      unfilled -= samples[column].size() == kSample ? 1 : 0;
    }
  }
  return samples;
}

/// For each heading, what the user says of it, or else the meaning that most of its columns show.
/// A tie goes to a known meaning, and then to the first column.
std::map<std::string, Reading> readings_by_name(const Samples& samples,
                                                std::span<const ColumnFormat> columns) {
  std::map<std::pair<std::string, Meaning>, std::size_t> votes;
  const auto votes_for = [&](const ColumnFormat& format) -> std::size_t& {
    return votes[{text::code_of(format.column.name), format.meaning}];
  };
  const auto has_vote = [&](std::size_t column) {
    return !samples[column].empty() && !columns[column].column.is_id &&
           columns[column].kind != FieldKind::row_number;
  };
  for (std::size_t column = 0; column < columns.size(); ++column)
    votes_for(columns[column]) += has_vote(column) ? 1 : 0;

  const auto say_of = [&](std::size_t column) {
    const ColumnFormat& format = columns[column];
    if (!format.column.compare_as.empty()) return std::pair(columns.size() + 1, true);
    return std::pair(has_vote(column) ? votes_for(format) : 0, format.meaning != Meaning::unknown);
  };
  std::map<std::string, std::size_t> leaders;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::size_t& leader =
        leaders.try_emplace(text::code_of(columns[column].column.name), column).first->second;
    if (say_of(column) > say_of(leader)) leader = column;
  }

  std::map<std::string, Reading> readings;
  for (const ColumnFormat& format : columns) {
    const std::string name = text::code_of(format.column.name);
    const ColumnFormat& leader = columns[leaders.at(name)];
    if (!format.column.compare_as.empty() || format.meaning != Meaning::unknown)
      readings.try_emplace(name, leader.kind, leader.meaning);
  }
  return readings;
}

/// One column can show what another means: its namesake in another source, or a given name and a
/// surname that the other's source lacks.
void share_meanings(const Samples& samples, std::vector<ColumnFormat>& columns) {
  const auto source_has = [&](std::uint32_t source, Meaning meaning) {
    return std::ranges::any_of(columns, [&](const ColumnFormat& format) {
      return format.meaning == meaning && (source == kNone || format.column.source == source);
    });
  };
  const bool has_people = source_has(kNone, Meaning::surname) || source_has(kNone, Meaning::person);
  const std::map<std::string, Reading> by_name = readings_by_name(samples, columns);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    ColumnFormat& format = columns[column];
    if (format.kind == FieldKind::row_number || format.column.is_id ||
        !format.column.compare_as.empty())
      continue;
    const std::uint32_t source = format.column.source;
    if (const auto named = by_name.find(text::code_of(format.column.name));
        named != by_name.end()) {
      format.meaning = named->second.meaning;
      // A column of dates is read as such, even where only their years are compared.
      if (format.kind != FieldKind::date) format.kind = named->second.kind;
    } else if (has_people && !source_has(source, Meaning::surname) &&
               !source_has(source, Meaning::person) &&
               may_hold_people(format.column.name, samples[column])) {
      format.meaning = Meaning::person;
    }
  }
}

/// Whether two values of the field are often in different scripts.
bool mixes_scripts(const Field& field, const Samples& samples) {
  constexpr double kLeastMixed = 0.02;
  std::map<text::Language, double> counts;
  double values = 0;
  for (const std::uint32_t column : field.columns) {
    for (const std::string_view value : samples[column]) {
      if (value.find_first_not_of("0123456789 -./") == value.npos) continue;
      ++counts[text::Language(value, "any")];
      ++values;
    }
  }
  double alike = 0;
  for (const auto& [script, count] : counts) alike += count * count;
  return alike < (1 - kLeastMixed) * values * values;
}

std::vector<Field> fields_of(std::span<const ColumnFormat> columns, const Samples& samples) {
  std::vector<Field> fields;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    const ColumnFormat& format = columns[column];
    if (format.field == fields.size()) fields.push_back({format.column.name, format.kind, {}});
    Field& field = fields[format.field];
    field.kind = common_kind(field.kind, format.kind);
    if (field.meaning == Meaning::unknown || format.meaning == Meaning::year)
      field.meaning = format.meaning;
    field.columns.push_back(column);
    field.has_centuries = field.has_centuries && format.has_centuries;
    field.has_times = field.has_times && format.has_times;
  }
  for (Field& field : fields) {
    // Only the column that has this meaning has the columns of its parts.
    const auto has_other_meaning = [&](std::uint32_t column) {
      return columns[column].meaning != field.meaning;
    };
    if (field.meaning != Meaning::address && !parts_of(field.meaning).empty() &&
        std::ranges::any_of(field.columns, has_other_meaning))
      field.meaning = Meaning::unknown;
    field.kind = kind_for(field.meaning, field.kind);
    field.is_romanised = field.kind == FieldKind::text && mixes_scripts(field, samples);
  }
  fields.push_back({"numbers in the text", FieldKind::inner_codes, {}});
  return fields;
}

}  // namespace

Schema infer_schema(const Records& records) {
  Schema schema;
  std::vector<ColumnFormat>& columns = schema.columns;
  const std::vector<bool> row_numbers = find_row_numbers(records);
  for (std::size_t column = 0; column < records.columns.size(); ++column) {
    const bool counts = row_numbers[column] && records.columns[column].compare_as.empty();
    columns.push_back({.column = records.columns[column],
                       .kind = counts ? FieldKind::row_number : FieldKind::text});
  }
  const std::vector<std::uint32_t> order = content_order(records, records.sources, columns);
  Samples samples = sample_columns(records, order);
  parallel_for(samples.size(), [&](std::size_t column) {
    samples[column] = telling_values(samples[column]);
    if (columns[column].kind != FieldKind::row_number)
      settle_format(samples[column], columns[column]);
  });
  share_meanings(samples, columns);
  add_part_columns(columns);
  samples.resize(columns.size());
  for (std::uint32_t column = 0; column < records.columns.size(); ++column) {
    if (columns[column].first_part == kNone) continue;
    for (const std::string_view value : samples[column]) {
      for_each_part({column, value}, columns, [&](Cell part) {
        if (part.column != column) samples[part.column].push_back(part.text);
      });
    }
  }
  const Labels fields = find_counterparts(records, columns, order);
  for (std::size_t column = 0; column < fields.size(); ++column)
    columns[column].field = fields[column];
  schema.fields = fields_of(columns, samples);
  return schema;
}

}  // namespace sameish::matching::records
