#pragma once

#include "sameish/run.hpp"

namespace sameish {

/// Who runs a kernel. `reference` is plain and slow, and is the oracle of the others. A kernel that
/// has no CUDA form runs as SIMD under `cuda`.
enum class Backend { reference, simd, cuda };

/// Refuses a device that cannot be used, with the reason.
Backend backend_for(Device device);

}  // namespace sameish
