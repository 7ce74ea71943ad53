// libFuzzer's entry. SAMEISH_FUZZ_TARGET names the parser to feed.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "sameish/error.hpp"
#include "targets.hpp"

namespace {

const sameish::FuzzTarget& chosen_target() {
  const char* name = std::getenv("SAMEISH_FUZZ_TARGET");
  for (const sameish::FuzzTarget& target : sameish::fuzz_targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("set SAMEISH_FUZZ_TARGET to the name of a folder in fuzz/seeds");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const sameish::FuzzTarget& target = chosen_target();
  try {
    target.read({reinterpret_cast<const char*>(data), size});
  } catch (const sameish::InputError&) {
    return 0;  // A refusal is a right answer to bad input.
  }
  return 0;
}
