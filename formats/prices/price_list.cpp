#include "formats/prices/price_list.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cluster/capacity_type.hpp"
#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/input/node_finder.hpp"
#include "formats/prices/price_columns.hpp"

namespace stowage {
namespace {

struct Quote {
  double price = 0;
  int line = 0;
};

/// The rows that concern this snapshot. A vendor's whole list may repeat the other types as it likes.
class Quotes {
 public:
  Quotes(CsvTable& table, const Snapshot& snapshot, std::vector<std::string>& warnings)
      : table_(table),
        nodes_(snapshot),
        price_(require_on_demand_column(table)),
        spot_price_(find_spot_column(table)),
        node_(table.find_any(node_column_names)),
        type_(find_type_column(table)) {
    if (!node_ && !type_) node_ = table.find("name");
    if (!node_ && !type_) {
      throw InputError({table.file()},
                       R"(needs a column named "instance_type" or "node", to say what each price is for)");
    }
    for (const Node& node : snapshot.nodes) {
      types_in_use_.insert(caseless(node.instance_type));
      if (capacity_type_of(node.labels) == CapacityType::spot)
        types_on_spot_.insert(caseless(node.instance_type));
    }
    const auto is_data = [&] {
      return (node_ && nodes_.find(table.text(*node_))) ||
             is_type_in_use(table.text(type_ ? *type_ : *node_));
    };
    for (TotalRows totals(table); totals.next(warnings, is_data);) read_row();
  }

  std::optional<ListedPrice> price_of(int position, const Node& node) const {
    if (const auto own = by_node_.find(position); own != by_node_.end())
      return ListedPrice{own->second.price};
    const std::string type = caseless(node.instance_type);
    const auto spot = spot_by_type_.find(type);
    if (spot != spot_by_type_.end() && capacity_type_of(node.labels) == CapacityType::spot)
      return ListedPrice{spot->second};
    const auto typical = by_type_.find(type);
    return typical == by_type_.end() ? std::nullopt : std::optional(ListedPrice{typical->second.price, true});
  }

  const Tally& strangers() const { return strangers_; }

 private:
  bool is_type_in_use(std::string_view name) const {
    return !name.empty() && types_in_use_.contains(caseless(name));
  }

  /// Only the prices that a node takes are read, as a vendor's list may have anything in the others.
  void read_row() {
    const bool names_node = node_ && !table_.blank(*node_);
    if (!names_node || !type_) read_spot_price(table_.text(type_ ? *type_ : *node_));
    if (table_.blank(price_.column)) return;
    if (!names_node && (!type_ || table_.blank(*type_)))
      table_.fail(price_.column, "is the price of no node and no instance type");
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

  /// Spot prices differ between zones, so of several the highest counts.
  void read_spot_price(std::string_view type) {
    if (!spot_price_ || table_.blank(spot_price_->column) || type.empty() ||
        !types_on_spot_.contains(caseless(type)))
      return;
    const double price = spot_price_->read(table_);
    if (price > 0) spot_by_type_[caseless(type)] = std::max(spot_by_type_[caseless(type)], price);
  }

  template <typename Key>
  void enter(std::map<Key, Quote>& quotes, const Key& key) const {
    const Quote quote{price_.read(table_), table_.line()};
    const Quote& first = quotes.emplace(key, quote).first->second;
    if (first.price == quote.price) return;
    table_.fail(
        price_.column,
        fmt::format(
            "differs from {} on line {}, for the same node or type; keep one, or price those nodes by name",
            first.price, first.line));
  }

  CsvTable& table_;
  NodeFinder nodes_;
  PriceColumn price_;
  std::optional<PriceColumn> spot_price_;
  std::optional<int> node_;
  std::optional<int> type_;
  std::set<std::string> types_in_use_;
  std::set<std::string> types_on_spot_;
  std::map<int, Quote> by_node_;
  std::map<std::string, Quote> by_type_;
  std::map<std::string, double> spot_by_type_;
  Tally strangers_;
};

}  // namespace

PriceList read_price_list(const std::filesystem::path& file, const Snapshot& snapshot,
                          std::vector<std::string>& warnings) {
  CsvTable table(file, on_demand_column_names());
  const Quotes quotes(table, snapshot, warnings);
  PriceList list{table.file()};
  for (int at = 0; at < std::ssize(snapshot.nodes); ++at)
    list.by_node.push_back(quotes.price_of(at, snapshot.nodes[at]));
  quotes.strangers().warn(warnings, table.file() + ": ignored the prices of nodes that the snapshot lacks");
  return list;
}

}  // namespace stowage
