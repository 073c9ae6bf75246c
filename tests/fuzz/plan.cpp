#include "formats/plan/plan_file.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

void try_input(std::string_view input) {
  std::string json;
  if (!accepts([&] { json = plan_json(parse_plan(input, "plan")); })) return;
  require(plan_json(parse_plan(json, "plan")) == json, "a plan reads back as written");
}

}  // namespace stowage::fuzz
