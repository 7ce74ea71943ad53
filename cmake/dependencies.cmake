# Everything comes from the system: scripts/packages/build.txt names Debian's packages.
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(system_libraries REQUIRED IMPORTED_TARGET
  icu-uc lapacke libarchive libxxhash matio openblas pugixml raptor2 serd-0)

add_library(sameish_dependencies INTERFACE)
target_link_libraries(sameish_dependencies INTERFACE
  FastFloat::fast_float fmt::fmt hwy::hwy hwy::hwy_contrib nlohmann_json::nlohmann_json TBB::tbb
  yaml-cpp ${CSV_LIBRARY} PkgConfig::system_libraries)
# The kernels keep vectors in arrays, which targets of unknown vector size do not allow.
target_compile_definitions(sameish_dependencies INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
