#pragma once

#include <string>

#include "apps/text/money.hpp"
#include "sizing/advice.hpp"

// A row for each container, in cores and bytes. docs/rightsizing.md lists the columns.

namespace stowage {

std::string sizing_json(const SizingAdvice& advice, Money money);
std::string sizing_csv(const SizingAdvice& advice, Money money);

}  // namespace stowage
