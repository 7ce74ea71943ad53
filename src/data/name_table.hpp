#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/labels.hpp"
#include "core/memory.hpp"

namespace sameish::data {

/// Stores each distinct string once, and numbers them in order of arrival. The views that it hands
/// out stay valid as long as the table lives.
class NameTable {
 public:
  std::uint32_t intern(std::string_view name);
  /// Interns all of `other` in its order, and returns the number that each of its names has here.
  std::vector<std::uint32_t> intern_all(const NameTable& other);
  /// kNone if it is absent.
  std::uint32_t find(std::string_view name) const;

  std::string_view operator[](std::uint32_t id) const {
    return {records_[id] + sizeof(Header), header_of(id).length};
  }
  std::uint32_t size() const { return static_cast<std::uint32_t>(records_.size()); }

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t id_plus_one;  ///< 0 in an empty slot.
  };
  /// Stands directly before the characters of a name.
  struct Header {
    std::uint32_t hash;
    std::uint32_t length;
  };

  Header header_of(std::uint32_t id) const {
    Header header{};
    std::memcpy(&header, records_[id], sizeof header);
    return header;
  }
  /// The first slot that is empty, or has this hash and an id that `accept` takes.
  template <class Accept>
  std::size_t probe(std::uint32_t hash, const Accept& accept) const;
  std::size_t slot_for(std::string_view name, std::uint32_t hash) const;
  std::uint32_t intern(std::string_view name, std::uint32_t hash);
  void store(std::string_view name, std::uint32_t hash);
  void grow();

  Buffer<Slot> slots_{64};  ///< Open addressing; a power of two, at most half full.
  std::vector<const char*> records_;
  std::vector<Buffer<char>> blocks_;
  std::size_t block_used_ = 0;
};

}  // namespace sameish::data
