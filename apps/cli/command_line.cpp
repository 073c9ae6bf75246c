// The one file that includes CLI11, which is slow to compile.
#include "apps/cli/command_line.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "apps/text/console.hpp"
#include "apps/text/page.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

/// "SNAPSHOT...", "--seed N" or "-o RUN".
std::string synopsis(const Option& option) {
  if (option.positional()) return option.name + (option.repeats ? "..." : "");
  const std::string name = option.letter != 0 ? std::string{'-', option.letter} : option.name;
  return option.value.empty() ? name : name + " " + option.value;
}

std::string help(const Command& command) {
  Rows rows;
  for (const Option& option : command.options) rows.push_back({spellings_of(option), option.help});
  rows.push_back({spellings_of(help_option), help_option.help});
  Page page;
  page.section(command.summary + ".");
  page.section("Usage: " + usage_of(command));
  page.gap();
  page.table("ll", rows);
  return page.text();
}

/// CLI11 only splits the words. Everything is checked afterwards, so that a misspelt option is reported
/// ahead of the required one that it was meant to be.
void declare(CLI::App& app, const Option& option) {
  const std::string names = (option.letter != 0 ? std::string{'-', option.letter, ','} : "") + option.name;
  if (option.positional()) {
    CLI::Option* declared = app.add_option(names);
    if (option.repeats) declared->expected(1, -1)->allow_extra_args();
  } else if (option.value.empty()) {
    app.add_flag(names)->disable_flag_override()->take_all();
  } else {
    app.add_option(names)->expected(1)->take_all()->type_name(option.value);
  }
}

void refuse_extras(const Command& command, std::vector<std::string> extras) {
  std::erase(extras, "--");
  if (extras.empty()) return;
  const auto unknown =
      std::ranges::find_if(extras, [](const std::string& word) { return word.size() > 1 && word[0] == '-'; });
  if (unknown == extras.end()) {
    throw InputError({}, extras[0], "is one argument too many; usage: " + usage_of(command));
  }
  std::vector<std::string_view> known = {"--help"};
  for (const Option& option : command.options) {
    if (!option.positional()) known.push_back(option.name);
  }
  const std::string name = unknown->substr(0, unknown->find('='));
  throw InputError({}, name, fmt::format("is not an option of {}; {}", command.name, suggest(name, known)));
}

void check(const Command& command, const Option& option, const std::vector<std::string>& values) {
  if (option.required && values.empty()) {
    throw InputError(fmt::format("{} is missing; usage: {}", synopsis(option), usage_of(command)));
  }
  if (values.size() > 1 && !option.repeats && !option.value.empty()) {
    throw InputError(option.name + " is given more than once");
  }
  for (const std::string& value : values) {
    if (value.empty()) throw InputError(option.name + " is empty");
    if (value.starts_with("--") && !option.positional()) {
      throw InputError({}, fmt::format("{} needs its {} before {}", option.name, option.value, value));
    }
  }
}

void check_together(const Command& command, const Arguments& arguments) {
  for (std::vector<std::string> group : command.exclusive) {
    std::erase_if(group, [&](const std::string& name) { return !arguments.has(name); });
    if (group.size() > 1) throw InputError(fmt::format("{} cannot go together", fmt::join(group, " and ")));
  }
  std::ptrdiff_t readers = 0;
  for (const auto& [name, values] : arguments.values) {
    if (name != "--output") readers += std::ranges::count(values, "-");
  }
  if (readers > 1) throw InputError("only one input can be `-`, standard input");
}

}  // namespace

std::string usage_of(const Command& command) {
  std::string text = "stowage " + command.name;
  for (const Option& option : command.options) {
    if (option.required) {
      text += " " + synopsis(option);
    } else if (option.positional()) {
      text += " [" + synopsis(option) + "]";
    }
  }
  return text + " [OPTIONS]";
}

std::string spellings_of(const Option& option) {
  if (option.letter == 0) return synopsis(option);
  return fmt::format("-{}, {}{}{}", option.letter, option.name, option.value.empty() ? "" : " ",
                     option.value);
}

std::optional<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.allow_extras();
  for (const Option& option : command.options) declare(app, option);
  try {
    app.parse(std::vector(words.rbegin(), words.rend() - 2));
  } catch (const CLI::CallForHelp&) {
    print_result(help(command));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError({}, fmt::format("{}; see `stowage {} --help`", error.what(), command.name));
  }
  refuse_extras(command, app.remaining());
  Arguments arguments{.words = words};
  for (const Option& option : command.options) {
    arguments.values[option.name] = app.get_option(option.name)->results();
    check(command, option, arguments.all(option.name));
  }
  check_together(command, arguments);
  return arguments;
}

}  // namespace stowage
