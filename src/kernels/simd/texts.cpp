// Texts are short, so a merge or a sort spends its time on branches that cannot be foreseen. These
// compare each term or letter with a whole vector of the others instead.
#include "kernels/texts.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/texts.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace sameish::kernels::simd::HWY_NAMESPACE {
namespace {

using Terms = hn::RebindToUnsigned<Floats>;

/// The first `count` lanes, and zeros. Nothing past them is read.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_first(Tag tag, const hn::TFromD<Tag>* from, std::size_t count) {
  count = std::min(count, hn::Lanes(tag));
#if HWY_MEM_OPS_MIGHT_FAULT
  if (count == hn::Lanes(tag)) return hn::LoadU(tag, from);
  std::array<hn::TFromD<Tag>, hn::MaxLanes(Tag())> lanes{};
  std::copy_n(from, count, lanes.begin());
  return hn::LoadU(tag, lanes.data());
#else
  return hn::MaskedLoad(hn::FirstN(tag, count), tag, from);
#endif
}

/// A term's place is the number of smaller ones, so its repeats leave gaps behind it.
std::size_t sort_distinct(std::span<std::uint32_t> terms) {
  // The work grows with the square, and past this a plain sort is as fast.
  constexpr std::size_t kMostRanked = 24 * kLanes;
  if (terms.size() < 2 || terms.size() > kMostRanked) return reference::sort_distinct(terms);
  const Terms tag;
  std::array<std::uint32_t, kMostRanked> places;
  std::array<std::uint32_t, kMostRanked> placed;
  for (std::size_t first = 0; first < terms.size(); first += kLanes) {
    const auto block = load_first(tag, terms.data() + first, terms.size() - first);
    auto smaller = hn::Zero(tag);
    for (const std::uint32_t term : terms)
      smaller = hn::Sub(smaller, hn::VecFromMask(tag, hn::Lt(hn::Set(tag, term), block)));
    hn::StoreU(smaller, tag, places.data() + first);
    hn::StoreU(hn::Zero(tag), tag, placed.data() + first);
  }
  for (std::size_t at = 0; at < terms.size(); ++at) placed[places[at]] = terms[at];
  terms[0] = placed[0];
  std::size_t kept = 1;
  for (std::size_t at = 1; at < terms.size(); ++at) {
    terms[kept] = placed[at];
    kept += placed[at] != 0 ? 1 : 0;
  }
  return kept;
}

Overlap overlap(std::span<const SparseEntry> first, std::span<const SparseEntry> second) {
#if HWY_TARGET == HWY_SCALAR
  return reference::overlap(first, second);
#else
  const Terms tag;
  Vector product = zero();
  Vector of_first = zero();
  Vector of_second = zero();
  std::size_t terms = 0;
  for (auto other = second.begin(); !first.empty() && other != second.end();) {
    const std::size_t count = std::min(first.size(), kLanes);
    const auto* words = reinterpret_cast<const std::uint32_t*>(first.data());
    const std::size_t lower = std::min(2 * count, kLanes);
    const auto low = load_first(tag, words, lower);
    const auto high = load_first(tag, words + lower, 2 * count - lower);
    const auto columns = hn::ConcatEven(tag, high, low);
    const std::uint32_t last = first[count - 1].column;
    Vector partners = zero();
    for (; other != second.end() && other->column <= last; ++other) {
      const auto equal = hn::RebindMask(Floats(), hn::Eq(columns, hn::Set(tag, other->column)));
      partners = hn::IfThenElse(equal, splat(other->value), partners);
    }
    const auto shared = hn::And(hn::Ne(partners, zero()), hn::FirstN(Floats(), count));
    const Vector own =
        hn::IfThenElseZero(shared, hn::BitCast(Floats(), hn::ConcatOdd(tag, high, low)));
    partners = hn::IfThenElseZero(shared, partners);
    product = hn::MulAdd(own, partners, product);
    of_first = hn::MulAdd(own, own, of_first);
    of_second = hn::MulAdd(partners, partners, of_second);
    terms += hn::CountTrue(Floats(), shared);
    first = first.subspan(count);
  }
  if (terms == 0) return {};
  return {sum_of(product), sum_of(of_first), sum_of(of_second), static_cast<std::uint32_t>(terms)};
#endif
}

std::size_t byte_edits(std::string_view pattern, std::string_view text) {
  using Letters = hn::CappedTag<std::uint8_t, kLongestPattern>;
  constexpr std::size_t kWidth = hn::MaxLanes(Letters());
  const Letters tag;
  const auto* letters = reinterpret_cast<const std::uint8_t*>(pattern.data());
  const auto start = load_first(tag, letters, pattern.size());
  const auto places = [&](hn::Vec<Letters> part, char letter) HWY_ATTR {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(part, hn::Set(tag, static_cast<std::uint8_t>(letter))),
                      reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  };
  EditColumn column(pattern.size());
  for (const char letter : text) {
    std::uint64_t equal = places(start, letter);
    for (std::size_t at = kWidth; at < std::min(pattern.size(), kLongestPattern); at += kWidth)
      equal |= places(load_first(tag, letters + at, pattern.size() - at), letter) << at;
    column.advance(equal);
  }
  return column.distance();
}

}  // namespace
}  // namespace sameish::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sameish::kernels::simd {

HWY_EXPORT(sort_distinct);
HWY_EXPORT(overlap);
HWY_EXPORT(byte_edits);

std::size_t sort_distinct(std::span<std::uint32_t> terms) {
  return HWY_DYNAMIC_DISPATCH(sort_distinct)(terms);
}

Overlap overlap(std::span<const SparseEntry> first, std::span<const SparseEntry> second) {
  return HWY_DYNAMIC_DISPATCH(overlap)(first, second);
}

std::size_t byte_edits(std::string_view pattern, std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(byte_edits)(pattern, text);
}

}  // namespace sameish::kernels::simd
#endif
