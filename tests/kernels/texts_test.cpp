#include "kernels/texts.hpp"

#include "support/support.hpp"

namespace sameish::kernels {
namespace {

/// With repeats, and with the least and the greatest term among them.
std::vector<std::uint32_t> random_terms(std::size_t count, Random& random) {
  std::vector<std::uint32_t> terms(count);
  for (std::uint32_t& term : terms) {
    const auto small = static_cast<std::uint32_t>(random.below(count));
    term = random.chance(0.5) ? small : ~small;
  }
  return terms;
}

TEST(TextKernels, SortsAsTheReferenceDoes) {
  on_every_simd_target([](Backend /*backend*/) {
    Random random(1);
    for (std::size_t count = 0; count < 420; ++count) {
      std::vector<std::uint32_t> terms = random_terms(count, random);
      std::vector<std::uint32_t> expected = terms;
      expected.resize(reference::sort_distinct(expected));
      terms.resize(simd::sort_distinct(terms));
      ASSERT_EQ(terms, expected);
    }
  });
}

TEST(TextKernels, FindsTheOverlapThatTheReferenceDoes) {
  on_every_simd_target([](Backend /*backend*/) {
    Random random(2);
    const auto random_row = [&] {
      std::vector<std::uint32_t> terms = random_terms(random.below(60), random);
      std::vector<SparseEntry> row(reference::sort_distinct(terms));
      for (std::size_t at = 0; at < row.size(); ++at)
        row[at] = {terms[at], static_cast<float>(1 + random.below(8))};
      return row;
    };
    for (int trial = 0; trial < 500; ++trial) {
      const std::vector<SparseEntry> first = random_row();
      const std::vector<SparseEntry> second = random_row();
      const Overlap expected = reference::overlap(first, second);
      ASSERT_THAT(simd::overlap(first, second),
                  testing::FieldsAre(expected.product, expected.of_first, expected.of_second,
                                     expected.terms));
    }
  });
}

TEST(TextKernels, CountsTheEditsThatTheWholeTableDoes) {
  on_every_simd_target([](Backend /*backend*/) {
    Random random(3);
    const auto random_text = [&](std::size_t length) {
      std::string text(length, ' ');
      for (char& letter : text) letter = static_cast<char>(random.below(3));
      return text;
    };
    for (std::size_t trial = 0; trial < 300; ++trial) {
      const std::string pattern = random_text(1 + trial % kLongestPattern);
      const std::string text = random_text(random.below(80));
      ASSERT_EQ(simd::byte_edits(pattern, text), reference::byte_edits(pattern, text));
    }
  });
}

}  // namespace
}  // namespace sameish::kernels
