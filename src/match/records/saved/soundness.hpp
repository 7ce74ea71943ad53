// Checks on a model that was read from a file, so that the scorer can rely on it.
#pragma once

#include <algorithm>
#include <span>

#include "match/records/model.hpp"

namespace sameish::matching::records {

/// No weight or log-odds comes near this, and sums of such numbers stay finite.
inline constexpr double kMostSavedNumber = 1e6;

inline bool is_between(double number, double low, double high) {
  return number >= low && number <= high;
}

template <class Numbers>
bool are_between(const Numbers& numbers, double low, double high) {
  return std::ranges::all_of(numbers, [&](double one) { return is_between(one, low, high); });
}

inline bool are_below(std::span<const std::uint32_t> places, std::size_t count) {
  return std::ranges::all_of(places, [&](std::uint32_t place) { return place < count; });
}

/// Whether its schema, mixtures and corrections fit together.
bool is_sound(const Model& model);

/// Whether it has a population for each of so many sources, and a mixture for each block.
bool has_sources(const Model& model, std::size_t sources);

}  // namespace sameish::matching::records
