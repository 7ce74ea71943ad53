#include "command.hpp"

namespace sameish::cli {
namespace {

Command generate_command() {
  return {"generate",
          "Make data whose answer is known",
          "sameish generate knowledge-graph --scale 0.01 -o data",
          {},
          {}};
}

const Registration kRegistration(generate_command);

}  // namespace
}  // namespace sameish::cli
