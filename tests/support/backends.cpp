#include "support/backends.hpp"

#include "sameish/error.hpp"

namespace sameish {

void on_cuda(const std::function<void(Backend)>& check) {
  try {
    backend_for(Device::cuda);
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
  check(Backend::cuda);
}

}  // namespace sameish
