// Commands describe their flags as data, so that only main.cpp compiles the argument parser.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "sameish/run.hpp"

namespace sameish::cli {

/// Where a flag's value goes. A list's flag may be repeated, and a function parses its own value.
using Target = std::variant<bool*, std::size_t*, double*, std::string*, std::filesystem::path*,
                            std::vector<std::string>*, std::vector<std::filesystem::path>*,
                            std::function<void(const std::string&)>>;

struct Flag {
  std::string names;  ///< As "-o,--output". Without a dash it is a positional argument.
  std::string value;  ///< How the help names the value, as "FILE".
  Target target;
  std::string help;
  bool required = false;
};

/// What a command has to say: for people, and under --json.
struct Printed {
  std::string text;
  std::string json;
};

struct Command {
  std::string name;  ///< "generate multilayer" is a subcommand of "generate".
  std::string summary;
  std::string example;
  std::vector<Flag> flags;
  /// Owns whatever the flags point to. Empty in a command that only groups others.
  std::function<Printed(const RunOptions&)> run;
};

/// The parts of a comma-separated value.
std::vector<std::string> parse_list(const std::string& value);
/// A whole number, or an InputError that names the flag.
std::size_t parse_count(const std::string& flag, const std::string& value);

double parse_number(const std::string& flag, const std::string& value);

/// Each command's file adds it to the program with one of these.
struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};
/// Sorted by name.
std::vector<Command> all_commands();

}  // namespace sameish::cli
