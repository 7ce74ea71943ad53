#include "sameish/run.hpp"

namespace sameish {

std::string_view version() { return SAMEISH_VERSION; }

}  // namespace sameish
