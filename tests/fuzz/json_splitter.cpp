#include "formats/kubernetes/json_splitter.hpp"

#include <vector>

#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

namespace {

struct Pieces final : JsonSplitter::Handler {
  std::vector<std::pair<std::string, std::size_t>> all;

  void begin_items(std::string& head, std::size_t line) override { all.emplace_back("head " + head, line); }
  void item(std::string& json, std::size_t line) override { all.emplace_back("item " + json, line); }
  void document(std::string& json, std::size_t line) override { all.emplace_back("document " + json, line); }
};

auto split(std::string_view input, std::size_t step) {
  Pieces pieces;
  JsonSplitter splitter("dump", pieces);
  const bool accepted = accepts([&] {
    for (std::size_t at = 0; at < input.size(); at += step) splitter.feed(input.substr(at, step));
    splitter.finish();
  });
  return std::pair(accepted, pieces.all);
}

}  // namespace

void try_input(std::string_view input) {
  const auto whole = split(input, input.size());
  require(split(input, 1) == whole && split(input, 7) == whole,
          "the pieces do not depend on how the bytes arrive");
}

}  // namespace stowage::fuzz
