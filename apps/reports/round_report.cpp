#include "apps/reports/round_report.hpp"

#include <cmath>

#include <fmt/format.h>

#include "apps/text/money.hpp"
#include "base/phrases.hpp"
#include "live/client/members.hpp"
#include "service/client/service_client.hpp"

namespace stowage {
namespace {

using nlohmann::json;

Money money_of(const json& round) { return Money(member(round, "relative_prices") == true); }

/// Empty when the round has no such figure.
std::string amount_in(const json& round, const char* key) {
  const json& value = member(round, key);
  if (!value.is_number()) return "";
  const double hourly = value.get<double>();
  return (hourly < -1e-9 ? "-" : "") + money_of(round).cell(std::abs(hourly), round.value("price", 0.0));
}

std::string round_sentences(const json& round) {
  const Money money = money_of(round);
  std::string text = fmt::format("{}: {}.", text_in(round, "state"), text_in(round, "reason"));
  const std::string price = money.words(round.value("price", 0.0));
  if (text_in(round, "kind").empty()) return fmt::format("{} The price is {}.", text, price);
  const int purchases = integer_in(round, "purchases");
  text += fmt::format(" The plan has {}{}", counted(integer_in(round, "moves"), "move"),
                      purchases > 0 ? " and " + counted(purchases, "new node") : "");
  if (const double promised = round.value("promised", 0.0); std::abs(promised) > 1e-9)
    text += fmt::format(", and takes the price from {} to {}", price,
                        money.words(round.value("price", 0.0) - promised));
  text += '.';
  if (member(round, "moved").is_number())
    text += fmt::format(" It made {}.", counted(integer_in(round, "moved"), "move"));
  if (member(round, "seen").is_number())
    text += fmt::format(" The saving seen so far is {}.", amount_in(round, "seen"));
  if (text_in(round, "state") == "waiting")
    text += fmt::format(" To go ahead: stowage status --approve {}", shown_member(round, "plan"));
  return text;
}

}  // namespace

std::string round_line(const std::string& document, bool as_json) {
  const json round = json::parse(document);
  if (as_json) return round.dump(-1, ' ', true) + "\n";
  return printable(fmt::format("{} {}", text_in(round, "until"), round_sentences(round))) + "\n";
}

void add_loops(const json& loops, Page& page) {
  for (const json& loop : loops) {
    const std::string stopped = text_in(loop, "stopped");
    const char* standing = member(loop, "paused") == true ? "is paused"
                           : stopped.empty()              ? "runs"
                                                          : "has stopped itself";
    page.section(fmt::format("The loop of {} {}{}{}. It made {} in the last day.", text_in(loop, "cluster"),
                             standing, stopped.empty() ? "" : ": ", stopped,
                             counted(integer_in(loop, "moves_in_a_day"), "move")));
    if (const json& round = member(loop, "round"); round.is_object())
      page.line(fmt::format("Its last round, at {}, is {}", text_in(round, "until"), round_sentences(round)));
    for (const json& warning : member(loop, "warnings")) {
      if (warning.is_string()) page.line(fmt::format("Warning: {}.", warning.get<std::string>()));
    }
  }
}

std::string rounds_text(const json& rounds) {
  if (rounds.empty()) return "There has been no round.\n";
  Rows rows = {{"Time", "Cluster", "State", "Moves", "Promised", "Seen", "Why"}};
  for (const json& round : rounds) {
    rows.push_back({text_in(round, "time"), text_in(round, "cluster"), text_in(round, "state"),
                    shown_member(round, "moved"), amount_in(round, "promised"), amount_in(round, "seen"),
                    text_in(round, "reason")});
  }
  Page page;
  page.table("lllrrrl", std::move(rows));
  page.section(fmt::format("Savings are {}.", money_of(rounds.front()).unit()));
  return page.text();
}

}  // namespace stowage
