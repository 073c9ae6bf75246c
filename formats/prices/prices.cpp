#include "formats/prices/prices.hpp"

#include <array>
#include <set>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cluster/price.hpp"
#include "formats/csv/table.hpp"
#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/input/node_finder.hpp"

namespace stowage {
namespace {

constexpr auto price_names = std::to_array<std::string_view>({"price",
                                                              "price_per_hour",
                                                              "hourly_price",
                                                              "price_hourly",
                                                              "price_hour",
                                                              "price_hr",
                                                              "price_h",
                                                              "price_usd",
                                                              "price_eur",
                                                              "usd_per_hour",
                                                              "eur_per_hour",
                                                              "cost_per_hour",
                                                              "hourly_cost",
                                                              "hourly",
                                                              "cost",
                                                              "price_usd_hr",
                                                              "price_usd_hour",
                                                              "on_demand",
                                                              "on_demand_price",
                                                              "on_demand_hourly_rate",
                                                              "linux_on_demand_cost",
                                                              "price_per_unit",
                                                              "retail_price"});
constexpr auto type_names = std::to_array<std::string_view>(
    {"instance_type", "node.kubernetes.io/instance-type", "machine_type", "node_type", "vm_size", "api_name",
     "arm_sku_name", "instance_name", "flavor", "type"});

struct Quote {
  double price = 0;
  int line = 0;
};

/// The rows that concern this snapshot. A vendor's whole list may repeat the other types as it likes.
class PriceList {
 public:
  PriceList(CsvTable& table, const Snapshot& snapshot, std::vector<std::string>& warnings)
      : table_(table), nodes_(snapshot) {
    const auto price = table.find_any(price_names);
    price_ = price ? *price : table.require("price");
    type_ = table.find_any(type_names);
    node_ = table.find_any(node_column_names);
    if (!node_ && !type_) node_ = table.find("name");
    if (!node_ && !type_) {
      throw InputError({table.file()},
                       R"(needs a column named "instance_type" or "node", to say what each price is for)");
    }
    for (const Node& node : snapshot.nodes) types_in_use_.insert(caseless(node.instance_type));
    const auto is_data = [&] {
      return (node_ && nodes_.find(table.text(*node_))) ||
             is_type_in_use(table.text(type_ ? *type_ : *node_));
    };
    for (TotalRows totals(table); totals.next(warnings, is_data);) read_row();
  }

  std::optional<double> price_of(int position, const Node& node) const {
    if (const auto own = by_node_.find(position); own != by_node_.end()) return own->second.price;
    const auto typical = by_type_.find(caseless(node.instance_type));
    return typical == by_type_.end() ? std::nullopt : std::optional(typical->second.price);
  }

  const Tally& strangers() const { return strangers_; }

 private:
  bool is_type_in_use(std::string_view name) const {
    return !name.empty() && types_in_use_.contains(caseless(name));
  }

  /// Only the prices that a node takes are read, as a vendor's list may have anything in the others.
  void read_row() {
    if (table_.blank(price_)) return;
    const bool names_node = node_ && !table_.blank(*node_);
    if (!names_node && (!type_ || table_.blank(*type_)))
      table_.fail(price_, "is the price of no node and no instance type");
    const std::string_view name = table_.text(names_node ? *node_ : *type_);
    if (const auto node = names_node ? nodes_.find(name) : std::nullopt) {
      enter(by_node_, *node);
    } else if (is_type_in_use(name) && (!names_node || !type_)) {
      // A lone column called "instance" or "name" may hold either.
      enter(by_type_, caseless(name));
    } else if (names_node) {
      strangers_.add(name);
    }
  }

  template <typename Key>
  void enter(std::map<Key, Quote>& quotes, const Key& key) const {
    const Quote quote{table_.money(price_), table_.line()};
    const Quote& first = quotes.emplace(key, quote).first->second;
    if (first.price == quote.price) return;
    table_.fail(
        price_,
        fmt::format(
            "differs from {} on line {}, for the same node or type; keep one, or price those nodes by name",
            first.price, first.line));
  }

  CsvTable& table_;
  NodeFinder nodes_;
  int price_ = 0;
  std::optional<int> node_;
  std::optional<int> type_;
  std::set<std::string> types_in_use_;
  std::map<int, Quote> by_node_;
  std::map<std::string, Quote> by_type_;
  Tally strangers_;
};

std::string described(const Node& node) {
  return fmt::format("{} ({})", node.name,
                     node.instance_type.empty() ? "no instance type" : node.instance_type);
}

/// Beside prices in dollars, the default rates would make a node look some 30 times as dear as its twin, and
/// every plan would release it first.
void estimate_the_rest(Snapshot& snapshot, const Settings& settings, const std::string& file,
                       std::vector<std::string>& warnings) {
  double paid = 0;
  double rated = 0;
  for (const Node& node : snapshot.nodes) {
    paid += node.price.value_or(0);
    rated += node.price ? price_by_size(node, settings) : 0;
  }
  const bool scaled = settings.prices == Settings().prices && settings.price_per_node == 0 && rated > 0;
  Tally unpriced;
  for (Node& node : snapshot.nodes) {
    if (node.price || node.is_virtual) continue;
    node.price = price_by_size(node, settings) * (scaled ? paid / rated : 1);
    unpriced.add(described(node));
  }
  unpriced.warn(warnings,
                fmt::format("{} has no price for {} of {} nodes, which are priced by their size, {}", file,
                            unpriced.count(), snapshot.nodes.size(),
                            scaled ? "in proportion to the others" : "at the `prices` setting"));
}

}  // namespace

void add_prices(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings) {
  CsvTable table(file, price_names);
  const PriceList list(table, snapshot, warnings);
  bool any = false;
  for (int at = 0; at < std::ssize(snapshot.nodes); ++at) {
    const auto price = list.price_of(at, snapshot.nodes[at]);
    if (price) snapshot.nodes[at].price = price;
    any |= price.has_value();
  }
  if (!any && !snapshot.nodes.empty()) {
    throw InputError({table.file()},
                     "prices no node of the snapshot, such as " + described(snapshot.nodes.front()));
  }
  list.strangers().warn(warnings, table.file() + ": ignored the prices of nodes that the snapshot lacks");
  estimate_the_rest(snapshot, settings, table.file(), warnings);
}

}  // namespace stowage
