#include "jobs/entity_values.hpp"

#include <algorithm>
#include <numeric>

#include "core/strings.hpp"
#include "io/tables/cell_number.hpp"
#include "jobs/column_groups.hpp"
#include "match/agreed_value.hpp"
#include "text/text_terms.hpp"

namespace sameish::jobs {
namespace {

bool is_two_capitals(std::string_view cell) {
  return cell.size() == 2 &&
         std::ranges::all_of(cell, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

/// Whether most of their n-grams are shared, as by two spellings of one value.
bool are_spellings(std::string_view a, std::string_view b) {
  return a == b || text::likeness_of(text::terms_of(a), text::terms_of(b)) >= 0.5F;
}

}  // namespace

EntityValues::EntityValues(std::span<const data::RecordTable> tables, const RecordColumns& columns,
                           std::span<const double> recency)
    : record_tables_(tables),
      columns_(columns),
      recency_(recency),
      groups_(group_columns(columns.headings())),
      polls_(columns.headings().size()),
      row_(polls_.size()) {}

std::span<const std::string_view> EntityValues::merged(std::span<const data::NodeId> records) {
  records_ = records;
  cells_.clear();
  for (const data::NodeId record : records) {
    for (std::size_t column = 0; column < row_.size(); ++column)
      cells_.push_back(columns_.cell(record, column));
  }
  if (records.size() == 1) return cells_;
  for (std::size_t column = 0; column < row_.size(); ++column) take_poll(column);
  rank_records();
  for (const Group group : groups_) {
    if (group.size() == 1) {
      row_[group.front()] = lone_value(group.front());
      continue;
    }
    const std::size_t record = record_for(group);
    for (const std::size_t column : group) row_[column] = cell(record, column);
  }
  return row_;
}

/// A mark for "missing" gives way to a value. Where no record has more, it stays as it was given.
void EntityValues::take_poll(std::size_t column) {
  std::ptrdiff_t lead_of_na = 0;
  for (std::size_t record = 0; record < records_.size(); ++record) {
    const std::string_view text = cell(record, column);
    lead_of_na += text == "NA" ? 1 : io::is_missing_text(text) ? 0 : -1;
  }
  // Even as a code NA is in doubt, so it has to outnumber the values.
  const bool na_is_value = lead_of_na > 0 && has_na_as_code(column);
  const auto is_value = [&](std::string_view text) {
    return !io::is_missing_text(text) || (na_is_value && text == "NA");
  };

  spellings_.clear();
  std::vector<std::string_view> newest;
  newest.reserve(records_.size());
  std::pair<bool, double> best{};
  for (std::size_t record = 0; record < records_.size(); ++record) {
    const std::string_view text = cell(record, column);
    if (text.empty()) continue;
    const std::pair standing(is_value(text), recency(record));
    if (standing.first) spellings_.emplace_back(ascii_lower(text), record);
    if (standing > best) newest.clear();
    if (newest.empty()) best = standing;
    if (standing == best) newest.push_back(text);
  }
  Poll& poll = polls_[column];
  poll.agreed = newest.size() == 1 ? newest.front() : matching::agreed_value(newest);
  poll.votes.assign(records_.size(), 0);
  std::ranges::sort(spellings_);
  for (std::size_t begin = 0, end = 0; begin < spellings_.size(); begin = end) {
    while (end < spellings_.size() && spellings_[end].first == spellings_[begin].first) ++end;
    for (std::size_t at = begin; at < end; ++at) poll.votes[spellings_[at].second] = end - begin;
  }
}

void EntityValues::rank_records() {
  std::vector<std::tuple<double, std::size_t, std::size_t>> standings;
  for (std::size_t record = 0; record < records_.size(); ++record) {
    auto& [age, votes, wins] = standings.emplace_back(recency(record), 0, 0);
    for (std::size_t column = 0; column < polls_.size(); ++column) {
      votes += polls_[column].votes[record];
      wins += cell(record, column) == polls_[column].agreed ? 1 : 0;
    }
  }
  ranking_.resize(records_.size());
  std::iota(ranking_.begin(), ranking_.end(), 0);
  std::ranges::sort(ranking_, [&](std::size_t a, std::size_t b) {
    if (standings[a] != standings[b]) return standings[a] > standings[b];
    for (std::size_t column = 0; column < polls_.size(); ++column) {
      if (cell(a, column) != cell(b, column)) return cell(a, column) < cell(b, column);
    }
    return false;
  });
}

/// A tie between unlike values goes to the same record in every column, since columns may belong
/// together though their headings do not show it.
std::string_view EntityValues::lone_value(std::size_t column) const {
  const auto& [agreed, votes] = polls_[column];
  const auto first =
      std::ranges::find_if(ranking_, [&](auto one) { return polls_[column].votes[one] > 0; });
  if (first == ranking_.end()) return agreed;
  const std::string_view rival = cell(*first, column);
  const bool ties = votes[*first] == std::ranges::max(votes);
  return ties && !are_spellings(rival, agreed) ? rival : agreed;
}

std::size_t EntityValues::record_for(Group group) const {
  const auto standing = [&](std::size_t record) {
    std::size_t votes = 0;
    for (const std::size_t column : group) votes += polls_[column].votes[record];
    return std::tuple(votes > 0, recency(record), votes);
  };
  const auto has_all_of = [&](std::size_t record, std::size_t other) {
    return std::ranges::all_of(group, [&](std::size_t column) {
      return polls_[column].votes[other] == 0 ||
             ascii_lower(cell(record, column)) == ascii_lower(cell(other, column));
    });
  };
  std::size_t best = *std::ranges::max_element(ranking_, {}, standing);
  // An older record may have the same values and more.
  for (const std::size_t record : ranking_) {
    if (has_all_of(record, best) && !has_all_of(best, record)) best = record;
  }
  return best;
}

bool EntityValues::has_na_as_code(std::size_t column) const {
  std::call_once(na_codes_->once, [&] { na_codes_->columns = find_na_codes(); });
  return na_codes_->columns[column];
}

/// NA is Namibia among codes of two capitals, unless other columns show that it marks a gap.
std::vector<bool> EntityValues::find_na_codes() const {
  std::vector<bool> is_code;
  bool marks_gaps = false;
  for (std::size_t j = 0; j < columns_.headings().size(); ++j) {
    bool has_na = false;
    std::ptrdiff_t lead_of_codes = 0;
    for (const data::RecordTable& table : record_tables_) {
      for (const data::NodeId node : table.rows) {
        const std::string_view cell = columns_.cell(node, j);
        has_na |= cell == "NA";
        if (!io::is_missing_text(cell)) lead_of_codes += is_two_capitals(cell) ? 1 : -1;
      }
    }
    is_code.push_back(lead_of_codes > 0);
    marks_gaps |= has_na && lead_of_codes <= 0;
  }
  if (marks_gaps) is_code.assign(is_code.size(), false);
  return is_code;
}

}  // namespace sameish::jobs
