# Adds the CUDA back end to the library if nvcc is found. The runtime is linked statically, so the
# same binary starts on a machine with no GPU or driver.
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc takes C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit REQUIRED)

file(GLOB cuda_sources CONFIGURE_DEPENDS src/kernels/cuda/*.cu)
add_library(sameish_cuda OBJECT ${cuda_sources})
set_target_properties(sameish_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sameish_cuda PRIVATE include src)
target_compile_options(sameish_cuda PRIVATE --expt-relaxed-constexpr -lineinfo --ftz=true)
target_sources(sameish PRIVATE $<TARGET_OBJECTS:sameish_cuda>)
target_link_libraries(sameish PRIVATE CUDA::cudart_static)
set_target_properties(sameish PROPERTIES LINKER_LANGUAGE CXX)
target_compile_definitions(sameish_dependencies INTERFACE SAMEISH_HAS_CUDA)
