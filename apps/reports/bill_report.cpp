#include "apps/reports/bill_report.hpp"

#include <span>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

Bill::Share sum_of_shares(std::string name, std::span<const Bill::Share> shares) {
  Bill::Share sum{std::move(name)};
  for (const Bill::Share& share : shares) {
    sum.pods += share.pods;
    sum.used += share.used;
    sum.unused += share.unused;
    sum.idle += share.idle;
  }
  return sum;
}

}  // namespace

void add_bill(Page& page, const Bill& bill, Money money, std::size_t most) {
  const Bill::Share all = sum_of_shares("all", bill.shares);
  if (all.total() <= 0) return;
  std::vector<Bill::Share> shown = bill.shares;
  if (shown.size() - 1 > most) {
    shown.resize(most);
    shown.push_back(sum_of_shares(fmt::format("({} others)", bill.shares.size() - most),
                                  std::span(bill.shares).subspan(most)));
  }
  shown.push_back(all);
  Rows rows = {{bill.by, "pods", "used", "unused", "idle", "total", ""}};
  for (const Bill::Share& share : shown) {
    std::vector<std::string>& row = rows.emplace_back(std::vector{share.name, std::to_string(share.pods)});
    for (const double part : {share.used, share.unused, share.idle, share.total()})
      row.push_back(money.cell(part, all.total()));
    row.push_back(percent(share.total() / all.total(), 0));
  }
  page.section(fmt::format("Who pays, {}. Unused is requested but not used, and idle is not requested:",
                           money.unit()));
  page.table("lrrrrrr", std::move(rows));
  if (bill.unmeasured > 0)
    page.line(fmt::format("There is no usage of {}, so all that those request counts as used.",
                          counted(bill.unmeasured, "pod")));
}

Json bill_json(const Bill& bill, Money money) {
  const auto share_json = [&](const Bill::Share& share) {
    Json json = Json::object({{"name", share.name}, {"pods", share.pods}});
    for (const auto& [key, part] : {std::pair("used", share.used),
                                    {"unused", share.unused},
                                    {"idle", share.idle},
                                    {"total", share.total()}}) {
      json.add(key, part);
      json.add(fmt::format("monthly_{}", key), money.monthly(part));
    }
    return json;
  };
  return Json::object({{"by", bill.by},
                       {"unmeasured_pods", bill.unmeasured},
                       {"shares", Json::list(bill.shares, share_json)}});
}

}  // namespace stowage
