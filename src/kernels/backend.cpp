#include "kernels/backend.hpp"

#include "core/error.hpp"

namespace sameish {

Backend backend_for(Device device) {
  if (device == Device::cuda) refuse("this build has no CUDA back end", "Use --device cpu");
  return Backend::simd;
}

}  // namespace sameish
