#pragma once

#include <cstddef>

#include "apps/text/money.hpp"
#include "apps/text/page.hpp"
#include "cluster/bill.hpp"

namespace stowage {

/// The shares after the first `most` are one row.
void add_bill(Page& page, const Bill& bill, Money money, std::size_t most);

Json bill_json(const Bill& bill, Money money);

}  // namespace stowage
