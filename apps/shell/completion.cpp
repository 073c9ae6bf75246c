#include "apps/shell/completion.hpp"

#include <algorithm>
#include <array>

namespace stowage {
namespace {

class Offers {
 public:
  explicit Offers(std::string_view begun) : begun_(begun) {}

  void add(const std::string& word, const std::string& description = "") {
    if (word.starts_with(begun_)) lines_ += word + (description.empty() ? "" : "\t" + description) + "\n";
  }

  std::string reply(bool with_files = false) const { return lines_ + (with_files ? ":0\n" : ":4\n"); }

 private:
  std::string_view begun_;
  std::string lines_;
};

bool is_spelt(const Option& option, std::string_view word) {
  return word == option.name || (option.letter != 0 && word == std::string{'-', option.letter});
}

bool takes_path(const Option& option) {
  constexpr std::array<std::string_view, 6> paths = {"FILE", "FOLDER", "MODEL", "PLAN", "RUN", "SNAPSHOT"};
  return std::ranges::any_of(paths, [&](std::string_view path) { return option.value.ends_with(path); });
}

std::string value_offers(const Option& option, const std::string& begun) {
  Offers offers(begun);
  const std::string earlier = option.value.ends_with(",...") ? begun.substr(0, begun.rfind(',') + 1) : "";
  for (const std::string_view value : option.usual_values) offers.add(std::string(earlier).append(value));
  return offers.reply(takes_path(option));
}

std::string argument_offers(const Command& command, std::span<const std::string> before,
                            const std::string& begun) {
  const std::size_t sign = begun.find('=');
  for (const Option& option : command.options) {
    if (option.value.empty()) continue;
    if (is_spelt(option, before.back())) return value_offers(option, begun);
    if (sign != std::string::npos && begun.substr(0, sign) == option.name)
      return value_offers(option, begun.substr(sign + 1));
  }
  Offers offers(begun);
  if (!begun.starts_with('-') && std::ranges::any_of(command.options, &Option::positional)) {
    return offers.reply(true);
  }
  for (const Option& option : command.options) {
    const bool given = std::ranges::any_of(before, [&](const auto& word) { return is_spelt(option, word); });
    if (!option.positional() && (option.repeats || !given)) offers.add(option.name, option.help);
  }
  offers.add(help_option.name, help_option.help);
  return offers.reply();
}

}  // namespace

std::string completions(std::span<const Command> commands, std::span<const std::string> words) {
  const std::string begun = words.empty() ? "" : words.back();
  Offers offers(begun);
  if (words.size() <= 1 || (words.size() == 2 && words[0] == "help")) {
    for (const Command& command : commands) offers.add(command.name, command.summary);
    if (begun.starts_with('-')) {
      offers.add(help_option.name, help_option.help);
      offers.add("--version", "Print the version");
    }
    return offers.reply();
  }
  const auto command = std::ranges::find(commands, words[0], &Command::name);
  if (command == commands.end()) return offers.reply();
  return argument_offers(*command, words.first(words.size() - 1), begun);
}

}  // namespace stowage
