#include "formats/config/config.hpp"

#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// Config files, and the values of --allow and --weights.
void try_input(std::string_view input) {
  accepts([&] { parse_allowances(input); });
  accepts([&] { parse_weights(input); });
  Settings settings;
  if (!accepts([&] { settings = read_config(as_file("config", input)); })) return;
  require(read_config(as_file("config", config_json(settings))) == settings, "settings read back as written");
}

}  // namespace stowage::fuzz
