#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

std::vector<Command (*)()>& registry() {
  static std::vector<Command (*)()> commands;
  return commands;
}

}  // namespace

Registration::Registration(Command (*describe)()) noexcept { registry().push_back(describe); }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto describe : registry()) commands.push_back(describe());
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

std::vector<std::string> parse_list(const std::string& value) {
  std::string spaced = value;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  return {std::istream_iterator<std::string>(words), {}};
}

std::size_t parse_count(const std::string& flag, const std::string& value) {
  std::size_t count = 0;
  const char* const end = value.data() + value.size();
  const auto parsed = std::from_chars(value.data(), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw InputError(
        fmt::format("{}: '{}' is not a whole number. Give one such as 10.", flag, value));
  }
  return count;
}

double parse_number(const std::string& flag, const std::string& value) {
  double number = 0;
  const char* const end = value.data() + value.size();
  const auto parsed = std::from_chars(value.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end)
    throw InputError(fmt::format("{}: '{}' is not a number. Give one such as 0.8.", flag, value));
  return number;
}

}  // namespace sameish::cli
