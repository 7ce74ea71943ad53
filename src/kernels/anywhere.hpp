#pragma once

/// Marks a function that both the host and a GPU run.
#ifdef __CUDACC__
#define SAMEISH_ANYWHERE __host__ __device__
#else
#define SAMEISH_ANYWHERE
#endif
