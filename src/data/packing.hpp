// Small nested values as bytes, for a section of a saved model. One function in a struct's own
// namespace lists its members, for writing and for reading alike:
//
//   template <class Archive>
//   void members(Archive& archive, Scale& scale) { archive(scale.name, scale.means); }
//
// That list is the file's format, so it may change only with the format's version.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/sections.hpp"

namespace sameish::data {

/// Takes numbers, enums, strings, vectors, arrays, optionals, and structs that have `members`.
/// An enum that was read may hold any number.
template <bool kReads>
class Archive {
 public:
  Archive() = default;
  Archive(const Sections& sections, std::string_view bytes) : sections_(&sections), rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }
  /// A list of plain structs, all at once.
  template <class Value>
  void plain(std::vector<Value>& list) {
    static_assert(std::is_trivially_copyable_v<Value>);
    std::size_t size = list.size();
    pass(size);
    if constexpr (kReads) {
      sections_->require(size <= rest_.size() / sizeof(Value), "a section ends too soon");
      list.resize(size);
    }
    if (size > 0) pass_bytes(list.data(), size * sizeof(Value));
  }
  std::string written() && { return std::move(written_); }

 private:
  void pass_bytes(void* start, std::size_t size) {
    if constexpr (kReads) {
      sections_->require(size <= rest_.size(), "a section ends too soon");
      std::memcpy(start, rest_.data(), size);
      rest_.remove_prefix(size);
    } else {
      written_.append(static_cast<const char*>(start), size);
    }
  }

  template <class List>
  void pass_list(List& list) {
    std::size_t size = list.size();
    pass(size);
    // Item by item, so that a false size cannot ask for more memory than the bytes would fill.
    for (std::size_t at = 0; at < size; ++at) pass(kReads ? list.emplace_back() : list[at]);
  }

  template <class Value>
  void pass(Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      pass_bytes(&value, sizeof value);
    } else {
      members(*this, value);
    }
  }
  void pass(bool& value) {
    std::uint8_t byte = value ? 1 : 0;
    pass(byte);
    if constexpr (kReads) value = byte != 0;
  }
  void pass(std::string& text) {
    std::size_t size = text.size();
    pass(size);
    if constexpr (kReads) text.resize(std::min(size, rest_.size()));
    pass_bytes(text.data(), size);
  }
  template <class Value>
  void pass(std::vector<Value>& list) {
    if constexpr (kReads) list.clear();
    pass_list(list);
  }
  template <class Value, std::size_t kSize>
  void pass(std::array<Value, kSize>& list) {
    for (Value& value : list) pass(value);
  }
  template <class Value>
  void pass(std::optional<Value>& value) {
    bool present = value.has_value();
    pass(present);
    if constexpr (kReads) value = present ? std::optional(Value()) : std::nullopt;
    if (value) pass(*value);
  }

  const Sections* sections_ = nullptr;
  std::string_view rest_;
  std::string written_;
};

template <class Value>
void add_packed(SectionWriter& writer, std::string_view name, const Value& value) {
  Archive<false> archive;
  archive(const_cast<Value&>(value));  // Writing changes nothing.
  writer.add(name, std::move(archive).written());
}

/// `value` is read into.
template <class Value>
Value unpacked(const Sections& sections, const std::string& name, Value value = {}) {
  Archive<true>(sections, as_text(StoredArray<char>(sections, name).all()))(value);
  return value;
}

}  // namespace sameish::data
