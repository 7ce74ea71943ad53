#include "kernels/texts.hpp"

#include <algorithm>
#include <vector>

namespace sameish::kernels::reference {

std::size_t sort_distinct(std::span<std::uint32_t> terms) {
  std::ranges::sort(terms);
  return terms.size() - std::ranges::unique(terms).size();
}

Overlap overlap(std::span<const SparseEntry> first, std::span<const SparseEntry> second) {
  Overlap shared;
  for (std::size_t i = 0, j = 0; i < first.size() && j < second.size();) {
    const SparseEntry a = first[i];
    const SparseEntry b = second[j];
    if (a.column == b.column) {
      shared.product += a.value * b.value;
      shared.of_first += a.value * a.value;
      shared.of_second += b.value * b.value;
      ++shared.terms;
    }
    i += a.column <= b.column ? 1 : 0;
    j += b.column <= a.column ? 1 : 0;
  }
  return shared;
}

std::size_t byte_edits(std::string_view pattern, std::string_view text) {
  std::vector edits(pattern.size() + 1, std::vector<std::size_t>(text.size() + 1));
  for (std::size_t i = 0; i <= pattern.size(); ++i) {
    for (std::size_t j = 0; j <= text.size(); ++j) {
      edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      edits[i][j] = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                              edits[i - 1][j - 1] + (pattern[i - 1] == text[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && pattern[i - 1] == text[j - 2] && pattern[i - 2] == text[j - 1])
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace sameish::kernels::reference
