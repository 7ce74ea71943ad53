#pragma once

namespace sameish::inline core {

/// Starts to fetch memory that is needed soon.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // Without a side effect, GCC drops the calls of a function that only prefetches.
  asm volatile("");
}

}  // namespace sameish::inline core
