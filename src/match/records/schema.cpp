#include "match/records/schema.hpp"

#include <array>

#include "core/parallel.hpp"
#include "match/records/content_order.hpp"
#include "match/records/counterparts.hpp"
#include "match/records/field_kinds.hpp"

namespace sameish::matching::records {
namespace {

/// Enough cells of a column to see what one in a few hundred shows.
constexpr std::size_t kSample = 2000;

std::vector<Field> fields_of(std::span<const ColumnFormat> columns) {
  std::vector<Field> fields;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    const ColumnFormat& format = columns[column];
    if (format.field == fields.size()) fields.push_back({format.column.name, format.kind, {}});
    Field& field = fields[format.field];
    field.kind = common_kind(field.kind, format.kind);
    field.columns.push_back(column);
    field.has_centuries = field.has_centuries && format.has_centuries;
    field.has_times = field.has_times && format.has_times;
  }
  fields.push_back({"numbers in the text", FieldKind::inner_codes, {}});
  return fields;
}

}  // namespace

std::string_view to_string(FieldKind kind) {
  constexpr std::array<std::string_view, 8> kNames{
      "text", "long text", "code", "number", "amount", "date", "row number", "inner codes"};
  return kNames[static_cast<std::size_t>(kind)];
}

Schema infer_schema(const Records& records) {
  Schema schema;
  const std::vector<bool> row_numbers = find_row_numbers(records);
  for (std::size_t column = 0; column < records.columns.size(); ++column) {
    schema.columns.push_back(
        {.column = records.columns[column],
         .kind = row_numbers[column] ? FieldKind::row_number : FieldKind::text});
  }
  const std::vector<std::uint32_t> order = content_order(records, schema.columns);
  std::vector<std::vector<std::string_view>> samples(records.columns.size());
  std::size_t unfilled = samples.size();
  for (const std::uint32_t record : order) {
    if (unfilled == 0) break;
    for (const auto& [column, cell] : records.cells.row(record)) {
      if (samples[column].size() == kSample) continue;
      samples[column].push_back(cell);
      unfilled -= samples[column].size() == kSample ? 1 : 0;
    }
  }
  parallel_for(samples.size(), [&](std::size_t column) {
    if (!row_numbers[column]) settle_format(samples[column], schema.columns[column]);
  });
  const Labels fields = find_counterparts(records, schema.columns, order);
  for (std::size_t column = 0; column < fields.size(); ++column)
    schema.columns[column].field = fields[column];
  schema.fields = fields_of(schema.columns);
  return schema;
}

}  // namespace sameish::matching::records
