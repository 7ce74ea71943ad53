#include "core/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstring>
#include <new>

namespace sameish {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

}  // namespace

std::size_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

std::unique_ptr<void, FreeZeroed> allocate_zeroed(std::size_t bytes) {
  if (bytes < kHugePage) return {std::memset(operator new(bytes, kCacheLine), 0, bytes), {bytes}};
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, {bytes}};
}

void FreeZeroed::operator()(void* memory) const {
  if (bytes < kHugePage) return operator delete(memory, kCacheLine);
  munmap(memory, bytes);
}

}  // namespace sameish
