#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <set>
#include <string>
#include <type_traits>

#include "sameish/error.hpp"

namespace sameish::python {

namespace nb = nanobind;

/// Fills option structs from a dict. An option that is absent or None keeps the engine's default.
class OptionReader {
 public:
  explicit OptionReader(nb::dict options) : options_(std::move(options)) {}

  /// Returns whether the option was given.
  template <class Value>
  bool read(const std::string& name, Value& target) {
    known_.insert(name);
    if (!options_.contains(name.c_str())) return false;
    const nb::object given = options_[name.c_str()];
    if (given.is_none()) return false;
    if (nb::try_cast(given, target)) return true;
    throw InputError(
        fmt::format("{}: '{}' is not {}.", flag_of(name), nb::str(given).c_str(), wanted<Value>()));
  }

  /// For an option that is spelled as on the command line.
  template <class Value, class Parse>
  void read(const std::string& name, Value& target, const Parse& parse) {
    if (std::string text; read(name, text)) target = parse(text);
  }

  void refuse_unknown() const {
    for (const auto& [key, value] : options_) {
      const auto name = nb::cast<std::string>(key);
      if (!known_.contains(name))
        throw nb::type_error(fmt::format("unexpected keyword argument '{}'", name).c_str());
    }
  }

 private:
  static std::string flag_of(std::string name) {
    std::ranges::replace(name, '_', '-');
    return (name.size() == 1 ? "-" : "--") + name;
  }

  template <class Value>
  static std::string_view wanted() {
    if (std::is_same_v<Value, bool> || std::is_same_v<Value, std::optional<bool>>)
      return "True or False";
    if (std::is_integral_v<Value>) return "a whole number. Give one such as 10";
    if (std::is_floating_point_v<Value>) return "a number";
    if (std::is_same_v<Value, std::string>) return "a string";
    if (std::is_same_v<Value, std::filesystem::path>) return "a path";
    if (std::is_same_v<Value, std::vector<std::size_t>>) return "a list of whole numbers";
    if (std::is_same_v<Value, std::vector<double>>) return "a list of numbers";
    return "a list of strings";
  }

  nb::dict options_;
  std::set<std::string> known_;
};

}  // namespace sameish::python
