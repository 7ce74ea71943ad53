#pragma once

#include <stdexcept>

namespace sameish {

/// Bad usage or input. The message gives the file and line, the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An input path that does not exist.
class MissingFile : public InputError {
 public:
  using InputError::InputError;
};

/// Thrown when `RunOptions::on_progress` asks to stop.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace sameish
