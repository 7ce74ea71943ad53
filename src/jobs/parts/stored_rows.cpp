#include "jobs/parts/stored_rows.hpp"

#include <memory>

#include "jobs/matching_task.hpp"
#include "match/entities/named_fields.hpp"

namespace sameish::jobs {
namespace {

class RowsOfSource final : public io::RowSource {
 public:
  RowsOfSource(const PartsPlan& plan, std::uint32_t source, std::span<const StoredRow> rows)
      : source_(plan.sources[source]),
        has_decimal_commas_(plan.has_decimal_commas[source] != 0),
        first_row_(plan.source_starts[source]),
        rest_(std::ranges::equal_range(
            rows, source, {}, [&](StoredRow row) { return plan.source_of(row.number()); })),
        cells_(source_.header.size()) {}

  const std::vector<std::string>& header() const override { return source_.header; }
  bool has_decimal_commas() const override { return has_decimal_commas_; }
  bool next() override {
    if (rest_.empty()) return false;
    number_ = rest_.front().number() - first_row_ + 1;
    line_ = rest_.front().line();
    std::string_view packed = rest_.front().cells();
    for (std::string_view& cell : cells_) cell = matching::records::take_cell(packed);
    rest_ = rest_.subspan(1);
    return true;
  }
  std::string_view cell(std::size_t column) const override { return cells_[column]; }
  std::size_t number() const override { return number_; }
  Place place() const override { return {source_.name, line_}; }

 private:
  const matching::records::SavedSource& source_;
  bool has_decimal_commas_;
  std::uint32_t first_row_;
  std::span<const StoredRow> rest_;
  std::vector<std::string_view> cells_;
  std::size_t number_ = 0;
  std::size_t line_ = 0;
};

}  // namespace

std::vector<StoredRow> stored_rows_in(std::string_view bytes) {
  std::vector<StoredRow> rows;
  while (!bytes.empty()) rows.emplace_back(matching::records::take_cell(bytes));
  return rows;
}

matching::Task task_of_rows(const PartsPlan& plan, std::span<const StoredRow> rows,
                            std::vector<Input> links, Run& run) {
  std::vector<SourceOfRows> sources;
  sources.reserve(plan.sources.size());
  for (std::uint32_t source = 0; source < plan.sources.size(); ++source)
    sources.push_back(
        {plan.sources[source].file, std::make_unique<RowsOfSource>(plan, source, rows)});
  const MatchingInputs& inputs = plan.options.inputs;
  matching::Task task = pose_task(read_inputs(sources, inputs),
                                  {.sources = {}, .links = std::move(links)}, inputs, run);
  matching::apply_named_fields(plan.options, task);
  return task;
}

}  // namespace sameish::jobs
