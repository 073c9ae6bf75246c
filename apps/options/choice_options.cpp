#include "apps/options/choice_options.hpp"

#include <utility>

#include <fmt/format.h>

#include "formats/config/config.hpp"

namespace stowage {

ChoiceLimits with_given_limits(ChoiceLimits limits, const Arguments& arguments) {
  if (!arguments.has("--limit")) return limits;
  return parse_limits(fmt::to_string(fmt::join(arguments.all("--limit"), ",")), std::move(limits));
}

}  // namespace stowage
