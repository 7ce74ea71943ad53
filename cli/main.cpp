#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <csignal>

#include "command.hpp"
#include "console.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

enum ExitStatus { kDone = 0, kFailure = 1, kBadInput = 2, kInterrupted = 130 };

std::atomic<bool> stop_requested = false;

/// The first signal lets the job stop cleanly, and a second ends it at once.
void request_stop(int signal) {
  stop_requested = true;
  std::signal(signal, SIG_DFL);
}

struct Common {
  RunOptions run;
  bool json = false;
  bool quiet = false;

  std::vector<Flag> flags() {
    const auto set_device = [this](const std::string& name) {
      if (name != "cpu" && name != "cuda") {
        throw InputError(fmt::format("'{}' is not a device. Give --device cpu or cuda.", name));
      }
      run.device = name == "cuda" ? Device::cuda : Device::cpu;
    };
    return {
        {"--seed", "N",
         [this](const std::string& value) { run.seed = parse_count("--seed", value); },
         "Seed of all random choices (default: 0)"},
        {"--threads", "N", &run.threads, "Threads to use (default: all cores)"},
        {"--device", "cpu|cuda", set_device, "Where to train (default: cpu)"},
        {"--format", "F", &run.format, "Format of standard input and of unknown extensions"},
        {"--encoding", "E", &run.encoding, "Encoding of text files (default: UTF-8)"},
        {"--skip-bad-lines", "", &run.skip_bad_lines,
         "Pass over invalid lines of N-Triples and N-Quads"},
        {"--json", "", &json, "Print the result as JSON"},
        {"--quiet", "", &quiet, "Show no progress and no warnings"},
        {"--force", "", &run.force, "Replace an earlier result"},
    };
  }
};

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  const auto add = [&]<class Value>(const Value& target) {
    if constexpr (std::is_same_v<Value, bool*>) {
      return app.add_flag(flag.names, *target, flag.help);
    } else if constexpr (std::is_same_v<Value, std::size_t*>) {
      const auto set = [target, name = flag.names](const std::string& value) {
        *target = parse_count(name, value);
      };
      return app.add_option_function<std::string>(flag.names, set, flag.help);
    } else if constexpr (std::is_same_v<Value, std::filesystem::path*>) {
      const auto set = [target](const std::string& value) { *target = value; };
      return app.add_option_function<std::string>(flag.names, set, flag.help);
    } else if constexpr (std::is_pointer_v<Value>) {
      return app.add_option(flag.names, *target, flag.help);
    } else {
      return app.add_option_function<std::string>(flag.names, target, flag.help);
    }
  };
  CLI::Option* option =
      std::visit(add, flag.target)->type_name(flag.value)->required(flag.required);
  // A repeatable flag takes one value at a time, so that it cannot swallow the sources after it.
  if (flag.names.starts_with('-')) option->allow_extra_args(false);
  return option;
}

int run_command_line(int argc, char** argv, Console& console) {
  CLI::App app("Finds which nodes of a graph are the same, or belong together.", "sameish");
  app.set_version_flag("--version", fmt::format("sameish {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(30);
  app.footer("Example:\n  sameish match graph.ttl --links known.ttl -o result");

  Common common;
  const std::vector<Command> commands = all_commands();
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    const std::vector<std::string> words = parse_list(command.name);
    CLI::App& parent = words.size() == 1 ? app : *app.get_subcommand(words.front());
    CLI::App& sub = *parent.add_subcommand(words.back(), command.summary);
    sub.footer("Example:\n  " + command.example);
    if (!command.run) continue;
    for (const Flag& flag : command.flags) add_flag(sub, flag);
    for (const Flag& flag : common.flags()) add_flag(sub, flag)->group("Common");
    sub.callback([&chosen, &command] { chosen = &command; });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    throw InputError(fmt::format("{}. See sameish {}--help.", error.what(),
                                 given.empty() ? "" : given.front()->get_name() + " "));
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  }

  common.run.on_progress = [&](const Progress& progress) {
    if (!common.quiet) console.show(progress);
    return !stop_requested;
  };
  if (!common.quiet)
    common.run.on_warning = [&](std::string_view text) { console.say("warning", text); };
  std::signal(SIGINT, request_stop);
  const Printed printed = chosen->run(common.run);
  console.clear();
  fmt::print("{}", common.json && !printed.json.empty() ? printed.json + "\n" : printed.text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("standard output cannot be written.");
  return kDone;
}

}  // namespace
}  // namespace sameish::cli

int main(int argc, char** argv) {
  using namespace sameish;
  cli::Console console;
  try {
    return cli::run_command_line(argc, argv, console);
  } catch (const Interrupted&) {
    console.say("stopped", "interrupted");
    return cli::kInterrupted;
  } catch (const InputError& error) {
    console.say("error", error.what());
    return cli::kBadInput;
  } catch (const std::bad_alloc&) {
    console.say("error", "out of memory. Use a smaller input, or a machine with more.");
    return cli::kFailure;
  } catch (const std::exception& error) {
    console.say("error", error.what());
    return cli::kFailure;
  }
}
