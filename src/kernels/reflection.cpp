#include "kernels/reflection.hpp"

namespace sameish {

ReflectionKernels reflection_kernels(Backend backend) {
  return backend == Backend::reference ? reference::reflection_kernels()
                                       : simd::reflection_kernels();
}

}  // namespace sameish
