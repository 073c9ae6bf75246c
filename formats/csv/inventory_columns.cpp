#include "formats/csv/inventory_columns.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cluster/phrases.hpp"
#include "cluster/text.hpp"

namespace stowage {
namespace {

constexpr std::size_t max_inventory_columns = 200;

/// Whether one letter added, dropped, changed or swapped with the next makes the two equal.
bool one_slip_apart(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

bool looks_like(std::string_view given, std::string_view known) {
  if (known.size() >= 7) return suggest(given, {&known, 1}).starts_with("did you mean");
  // A TPU or an NPU is no slip for a CPU.
  return given.size() >= 3 && (given.size() > 3 || !given.ends_with("pu")) && one_slip_apart(given, known);
}

std::optional<int> find_known(const CsvTable& table, const KnownColumn& known) {
  if (const auto column = table.find(known.name)) return column;
  for (const std::string_view alias : known.aliases) {
    if (const auto column = table.find(alias)) return column;
  }
  return std::nullopt;
}

}  // namespace

InventoryColumns::InventoryColumns(CsvTable& table, std::span<const KnownColumn> known,
                                   std::vector<std::string>& warnings)
    : table_(table) {
  std::vector<std::string> titles = table.header();
  if (titles.size() > max_inventory_columns) {
    throw InputError({table.file()},
                     fmt::format("has more than the limit of {} columns", max_inventory_columns));
  }
  for (const KnownColumn& each : known) {
    if (const auto column = find_known(table, each)) known_[each.name] = *column;
  }
  key_ = known_.contains(known[0].name) ? known_[known[0].name] : table.require(known[0].name);
  for (const auto& [name, column] : known_) titles[column].clear();

  std::vector<std::pair<int, ResourceColumn>> others;
  for (int column = 0; column < std::ssize(titles); ++column) {
    if (titles[column].empty()) continue;
    ResourceColumn resource = ResourceColumn::named(titles[column]);
    if (kind_of(resource.resource) != ResourceKind::other) {
      add_resource(column, std::move(resource));
    } else {
      others.emplace_back(column, std::move(resource));
    }
  }
  for (auto& [column, resource] : others) {
    check_spelling(column, known);
    if (resource.evident() || holds_numbers(column, resource, warnings))
      add_resource(column, std::move(resource));
  }
}

void InventoryColumns::add_resource(int column, ResourceColumn resource) {
  for (const auto& [earlier, other] : resources_) {
    if (other.resource != resource.resource) continue;
    throw InputError(table_.where_named(column), table_.header()[column],
                     fmt::format("gives {} again, after \"{}\"", other.resource, table_.header()[earlier]));
  }
  resources_.emplace_back(column, std::move(resource));
}

void InventoryColumns::check_spelling(int column, std::span<const KnownColumn> known) const {
  const std::string& title = table_.header()[column];
  const auto refuse = [&](std::string_view meant) {
    throw InputError(table_.where_named(column), title,
                     fmt::format("is not a known column; did you mean \"{}\"? If not, rename it", meant));
  };
  for (const KnownColumn& each : known) {
    if (!known_.contains(each.name) && looks_like(folded(title), folded(each.name))) refuse(each.name);
  }
  // The first word alone, so that "memory_gigs" and "cpu_percent" do not pass for resources of their own.
  const std::string word = lower_case(title.substr(0, title.find_first_of("_ ([")));
  for (const auto& [resource, spelling] :
       {std::pair("cpu", "cpu"), std::pair("memory", "memory_gib"), std::pair("storage", "storage_gib")}) {
    const auto is_it = [&](const auto& each) { return each.second.resource == resource; };
    if (std::ranges::any_of(resources_, is_it)) continue;
    if (looks_like(word, resource) || ResourceColumn::named(word).resource == resource) refuse(spelling);
  }
}

/// A column that is mostly numbers is a resource, so that a slip in one cell is an error and drops no limit.
bool InventoryColumns::holds_numbers(int column, const ResourceColumn& resource,
                                     std::vector<std::string>& warnings) {
  int numbers = 0;
  int texts = 0;
  std::string example;
  while (table_.next()) {
    if (table_.blank(column)) continue;
    if (resource.could_read(table_.text(column))) {
      ++numbers;
    } else if (texts++ == 0) {
      example = fmt::format("\"{:.40}\" on line {}", table_.text(column), table_.line());
    }
  }
  table_.rewind();
  if (texts <= numbers) return numbers > 0;
  warnings.push_back(
      printable(fmt::format("{}: ignored the unknown column \"{}\", which holds text such as {}",
                            table_.file(), table_.header()[column], example)));
  return false;
}

std::optional<int> InventoryColumns::filled(std::string_view name) const {
  const auto found = known_.find(name);
  if (found == known_.end() || table_.blank(found->second)) return std::nullopt;
  return found->second;
}

std::string InventoryColumns::text(std::string_view name) const {
  const auto found = known_.find(name);
  if (found == known_.end()) return {};
  // Among names, NA is North America.
  const std::string_view cell = table_.text(found->second);
  return std::string(table_.blank(found->second) && lower_case(cell) != "na" ? "" : cell);
}

bool InventoryColumns::next(std::vector<std::string>& warnings) {
  while (table_.next()) {
    if (!is_total()) return true;
    warnings.push_back(
        printable(fmt::format("{}: ignored line {}, a row of totals", table_.file(), table_.line())));
  }
  return false;
}

/// A row that is called a total is one when some amount in it is the sum of those above.
bool InventoryColumns::is_total() const {
  if (table_.text(key_).size() > 12) return false;
  const std::string name = folded(table_.text(key_));
  if (name != "total" && name != "totals" && name != "sum" && name != "grandtotal") return false;
  return std::ranges::any_of(resources_, [&](const auto& each) {
    const auto sum = sums_.find(each.first);
    if (sum == sums_.end() || table_.blank(each.first)) return false;
    const auto amount = static_cast<double>(each.second.read(table_, each.first, Round::up));
    return amount > 0 && std::abs(amount - sum->second) <= amount / 100;
  });
}

Resources InventoryColumns::amounts(Round bytes) {
  Resources result;
  for (const auto& [column, resource] : resources_) {
    if (table_.blank(column)) continue;
    const Amount amount = resource.read(table_, column, bytes);
    sums_[column] += static_cast<double>(amount);
    result.emplace(resource.resource, amount);
  }
  return result;
}

}  // namespace stowage
