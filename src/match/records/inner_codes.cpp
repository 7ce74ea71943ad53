#include "match/records/inner_codes.hpp"

#include <algorithm>
#include <tuple>

#include "core/strings.hpp"
#include "match/records/rows_in_parallel.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {
namespace {

/// A shorter code turns up inside others by chance, so it must be found as a whole word.
constexpr std::size_t kShortestInside = 4;

bool has_code(const Values& values, const SparseRows<InnerCode>& codes, std::uint32_t record,
              const InnerCode& code) {
  if (std::ranges::count(codes.row(record), code.hash, &InnerCode::hash) > 0) return true;
  if (code.text.size() < kShortestInside) return values.has_word(record, code.hash);
  return std::ranges::any_of(values.entries.row(record), [&](Entry entry) {
    return values.fields[entry.field].compared &&
           values.value(entry).tight().find(code.text) != std::string::npos;
  });
}

}  // namespace

SparseRows<InnerCode> find_inner_codes(const Values& values) {
  // A pass over a field's values costs less than to fetch them for each record.
  std::vector<std::uint8_t> has_codes(values.fields.size());
  parallel_for(has_codes.size(), [&](std::size_t number) {
    const FieldValues& field = values.fields[number];
    const auto has_some = [](const Value& value) { return !value.codes().empty(); };
    if (field.identifying || field.meaning == Meaning::person)
      has_codes[number] = std::ranges::any_of(field.values, has_some) ? 1 : 0;
  });
  SparseRows<InnerCode> codes;
  extend_rows(codes, values.size(), [&](std::size_t record, std::vector<InnerCode>& row) {
    for (const Entry entry : values.entries.row(record)) {
      if (has_codes[entry.field] == 0) continue;
      for (const std::string_view code : split(values.value(entry).codes(), ' '))
        row.push_back({code, text::hash_of(code)});
    }
  });
  return codes;
}

TermTable count_inner_codes(const SparseRows<InnerCode>& codes) {
  TermTable counts;
  for (const InnerCode& code : codes.entries) counts.add(code.hash, 1);
  return counts;
}

void put_rarest_first(SparseRows<InnerCode>& codes, FunctionRef<float(std::uint32_t)> count_of) {
  for (std::size_t record = 0; record < codes.rows(); ++record) {
    std::ranges::sort(codes.row(record), {}, [&](const InnerCode& code) {
      // A short code is as common as it is among all words, of which these are a part.
      const float count = count_of(code.hash) * (code.text.size() < kShortestInside ? 5.0F : 1.0F);
      return std::tuple(count, -std::ssize(code.text), code.text);
    });
  }
}

std::optional<Level> compare_inner_codes(const Values& values, const SparseRows<InnerCode>& codes,
                                         std::uint32_t a, std::uint32_t b) {
  if (codes.row(a).empty() || codes.row(b).empty()) return std::nullopt;
  const auto in = [&](std::uint32_t record) {
    return [&, record](const InnerCode& code) { return has_code(values, codes, record, code); };
  };
  const bool rarest_of_a = in(b)(codes.row(a).front());
  const bool rarest_of_b = in(a)(codes.row(b).front());
  const bool all_of_a = rarest_of_a && std::ranges::all_of(codes.row(a).subspan(1), in(b));
  const bool all_of_b = rarest_of_b && std::ranges::all_of(codes.row(b).subspan(1), in(a));
  if (all_of_a || all_of_b) return rarest_of_a && rarest_of_b ? kExact : kAllCodesOfOne;
  if (rarest_of_a && rarest_of_b) return kBothRarestCodes;
  return rarest_of_a || rarest_of_b ? kOneRarestCode : 0;
}

}  // namespace sameish::matching::records
