#include "data/name_table.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"

namespace sameish::data {
namespace {

std::uint32_t hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(XXH3_64bits(name.data(), name.size()));
}

}  // namespace

template <class Accept>
std::size_t NameTable::probe(std::uint32_t hash, const Accept& accept) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots_[at];
    if (slot.id_plus_one == 0 || (slot.hash == hash && accept(slot.id_plus_one - 1))) return at;
  }
}

std::size_t NameTable::slot_for(std::string_view name, std::uint32_t hash) const {
  return probe(hash, [&](std::uint32_t id) { return (*this)[id] == name; });
}

std::uint32_t NameTable::find(std::string_view name) const {
  return slots_[slot_for(name, hash_of(name))].id_plus_one - 1;
}

std::uint32_t NameTable::intern(std::string_view name) { return intern(name, hash_of(name)); }

std::uint32_t NameTable::intern(std::string_view name, std::uint32_t hash) {
  Slot& slot = slots_[slot_for(name, hash)];
  if (slot.id_plus_one != 0) return slot.id_plus_one - 1;
  store(name, hash);
  slot = {hash, size()};
  if (size() > slots_.size() / 2) grow();
  return size() - 1;
}

std::vector<std::uint32_t> NameTable::intern_all(const NameTable& other) {
  // A lookup in a large table is three dependent cache misses: the slot, the record's address and
  // the record. Each is started for a whole group of names before the next is waited for.
  constexpr std::uint32_t kGroup = 64;
  const auto first_with_hash = [&](std::uint32_t hash) {
    return slots_[probe(hash, [](std::uint32_t) { return true; })].id_plus_one - 1;
  };
  make_room(records_, other.size());
  std::vector<std::uint32_t> ids(other.size());
  for (std::uint32_t begin = 0; begin < other.size(); begin += kGroup) {
    const std::uint32_t end = std::min(begin + kGroup, other.size());
    for (std::uint32_t id = begin; id < end; ++id)
      __builtin_prefetch(&slots_[other.header_of(id).hash & (slots_.size() - 1)]);
    for (std::uint32_t id = begin; id < end; ++id) {
      ids[id] = first_with_hash(other.header_of(id).hash);
      if (ids[id] != kNone) __builtin_prefetch(static_cast<const void*>(&records_[ids[id]]));
    }
    for (std::uint32_t id = begin; id < end; ++id) {
      if (ids[id] == kNone) continue;
      __builtin_prefetch(records_[ids[id]]);
      __builtin_prefetch(records_[ids[id]] + sizeof(Header) + other[id].size());
    }
    for (std::uint32_t id = begin; id < end; ++id) {
      if (ids[id] == kNone || (*this)[ids[id]] != other[id])
        ids[id] = intern(other[id], other.header_of(id).hash);
    }
  }
  return ids;
}

void NameTable::store(std::string_view name, std::uint32_t hash) {
  constexpr std::size_t kMostNames = std::size_t{1} << 31;
  if (records_.size() >= kMostNames || name.size() >= kNone) {
    refuse("the input has more than 2^31 names, or one of 4 GB", "Split it, or filter it first");
  }
  const std::size_t bytes = sizeof(Header) + name.size();
  if (blocks_.empty() || block_used_ + bytes > blocks_.back().size()) {
    const std::size_t block_size = std::size_t{4096} << std::min<std::size_t>(blocks_.size(), 12);
    blocks_.emplace_back(std::max(block_size, bytes));
    block_used_ = 0;
  }
  char* record = blocks_.back().data() + block_used_;
  const Header header{hash, static_cast<std::uint32_t>(name.size())};
  std::memcpy(record, &header, sizeof header);
  std::ranges::copy(name, record + sizeof header);
  block_used_ += bytes;
  records_.push_back(record);
}

void NameTable::grow() {
  Buffer<Slot> larger(2 * slots_.size());
  const std::size_t mask = larger.size() - 1;
  for (std::size_t from = 0; from < slots_.size(); ++from) {
    if (slots_[from].id_plus_one == 0) continue;
    std::size_t to = slots_[from].hash & mask;
    while (larger[to].id_plus_one != 0) to = (to + 1) & mask;
    larger[to] = slots_[from];
  }
  slots_ = std::move(larger);
}

}  // namespace sameish::data
