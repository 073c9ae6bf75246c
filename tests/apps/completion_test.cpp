#include <sstream>

#include <gmock/gmock.h>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

/// The lines of a reply, without their descriptions.
Words offers_in(const Finished& reply) {
  EXPECT_EQ(reply.status, 0) << reply.err;
  Words offers;
  std::istringstream lines(reply.out);
  for (std::string line; std::getline(lines, line);) offers.push_back(line.substr(0, line.find('\t')));
  return offers;
}

Words offers_after(Words words) {
  words.insert(words.begin(), "__complete");
  return offers_in(run_stowage(words));
}

TEST(Completion, OffersCommandsOptionsAndValues) {
  const std::vector<std::pair<Words, Words>> cases = {
      {{"re"}, {"report", "recover", "rebalance", ":4"}},
      {{"--v"}, {"--version", ":4"}},
      {{"help", "opt"}, {"optimize", ":4"}},
      {{"nonsense", ""}, {":4"}},
      {{"choose", ""}, {":0"}},
      {{"choose", "run", "--max"}, {"--max-moves", ":4"}},
      {{"choose", "run", "--max-moves", ""}, {":4"}},
      {{"choose", "run", "--max-moves", "3", "--max"}, {":4"}},
      {{"choose", "run", "-o", ""}, {":0"}},
      {{"choose", "run", "--strategy", "g"}, {"gentlest", ":4"}},
      {{"choose", "run", "--strategy=g"}, {"gentlest", ":4"}},
      {{"dispatch", "--strategy", "lo"}, {"lowest-load", ":4"}},
      {{"inspect", "--allow", "job", "--all"}, {"--allow", ":4"}},
      {{"inspect", "--allow", "job,s"}, {"job,start-first", "job,sole-replica", "job,slow-start", ":4"}},
      {{"snapshot", "--kubeconfig", ""}, {":0"}}};
  for (const auto& [words, offers] : cases) {
    EXPECT_EQ(offers_after(words), offers) << ::testing::PrintToString(words);
  }
}

TEST(Completion, WorksInBash) {
  const auto in_bash = [](Words typed) {
    typed.insert(
        typed.begin(),
        {"bash", "-c",
         R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _stowage; printf '%s\n' "${COMPREPLY[@]}")",
         source_path("apps/shell/stowage.bash"), STOWAGE_COMMAND});
    return offers_in(Process(typed).wait());
  };
  EXPECT_THAT(in_bash({"opt"}), ElementsAre("optimize"));
  EXPECT_THAT(in_bash({"choose", "my run", "--strategy", "=", "ch"}), ElementsAre("cheapest"));
  EXPECT_THAT(in_bash({"apply", "--steering", "="}), ElementsAre("policy", "webhook"));
}

TEST(Completion, WorksInZsh) {
  const Scratch scratch;
  scratch.write("snapshot.json", "");
  const Finished typed = Process({"zsh", "-f", source_path("tests/apps/press_tab.zsh"),
                                  source_path("apps/shell/stowage.zsh"), STOWAGE_COMMAND, scratch.path(),
                                  "opti", "choose run --strategy=ge", "choose run --max", "inspect snap"})
                             .wait();
  EXPECT_THAT(offers_in(typed), ElementsAre("optimize ", "choose run --strategy=gentlest ",
                                            "choose run --max-moves ", "inspect snapshot.json "));
}

TEST(ManPage, HasEveryCommandAndOption) {
  std::string page = run_stowage({"__manual"}).out;
  std::erase(page, '\\');
  Words commands = offers_after({""});
  commands.pop_back();
  ASSERT_THAT(commands, IsSupersetOf({"optimize", "status"}));
  for (const std::string& command : commands) {
    const std::size_t start = page.find(".SS\n&stowage " + command + " ");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = page.substr(start, page.find("\n.S", start) - start);
    for (const std::string& option : offers_after({command, "--"})) {
      if (option == "--help" || option == ":4") continue;
      EXPECT_THAT(section, HasSubstr(option));
    }
  }
}

}  // namespace
}  // namespace stowage::testing
