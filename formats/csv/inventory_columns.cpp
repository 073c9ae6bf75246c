#include "formats/csv/inventory_columns.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/csv/statistics_columns.hpp"
#include "formats/csv/tally.hpp"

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
    : table_(table), totals_(table) {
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

  for (const int column : add_maximums(titles)) {
    warnings.push_back(printable(
        fmt::format("{}: ignored the column \"{}\", which is usage beside the column of its maximum",
                    table.file(), table.header()[column])));
  }

  std::vector<std::pair<int, ResourceColumn>> others;
  for (int column = 0; column < std::ssize(titles); ++column) {
    if (titles[column].empty()) continue;
    ResourceColumn resource = ResourceColumn::named(titles[column]);
    if (kind_of(resource.resource) != ResourceKind::other && !is_statistic(titles[column])) {
      add_resource(column, std::move(resource));
    } else {
      others.emplace_back(column, std::move(resource));
    }
  }
  Tally statistics;
  for (auto& [column, resource] : others) {
    check_spelling(column, known);
    if (is_statistic(titles[column])) {
      statistics.add(titles[column]);
    } else if (resource.evident() || holds_numbers(column, resource, warnings)) {
      add_resource(column, std::move(resource));
    }
  }
  statistics.warn(warnings,
                  table.file() + ": ignored columns that are measurements or identifiers, not sizes");
}

/// Takes "maxcpu" and its like for the resource, and clears the titles that it has dealt with. Returns the
/// columns that turn out to be usage.
std::vector<int> InventoryColumns::add_maximums(std::vector<std::string>& titles) {
  for (int column = 0; column < std::ssize(titles); ++column) {
    auto maximum = maximum_column(titles[column]);
    if (!maximum) continue;
    add_resource(column, std::move(*maximum));
    titles[column].clear();
  }
  // Proxmox's list of one node's guests has "cpus" where its other lists have "maxcpu".
  const bool beside_cpus = !resources_.empty() && table_.find("cpus");
  std::vector<int> usage;
  for (int column = 0; column < std::ssize(titles); ++column) {
    const std::string resource = ResourceColumn::named(titles[column]).resource;
    const auto gives_it = [&](const auto& each) { return each.second.resource == resource; };
    if (std::ranges::none_of(resources_, gives_it) && !(beside_cpus && lower_case(titles[column]) == "cpu"))
      continue;
    usage.push_back(column);
    titles[column].clear();
  }
  return usage;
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
    if (!looks_like(word, resource) && ResourceColumn::named(word).resource != resource) continue;
    if (!is_statistic(title)) refuse(spelling);
    if (std::string_view(resource) == "storage") continue;
    throw InputError(table_.where_named(column), title,
                     fmt::format("is a measurement, not a size; add a column \"{}\"", spelling));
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
  return composed(table_.blank(found->second) && lower_case(cell) != "na" ? "" : cell);
}

std::string InventoryColumns::written(std::string_view name) const {
  const auto found = known_.find(name);
  return found == known_.end() ? "" : std::string(table_.text(found->second));
}

bool InventoryColumns::next(std::vector<std::string>& warnings) {
  if (!totals_.next(warnings, [&] { return !is_total(); })) return false;
  if (among(folded(table_.text(key_)), {"total", "totals", "subtotal", "grandtotal"})) {
    warnings.push_back(printable(fmt::format(
        "{}: line {} is called \"{}\", but is not the sum of the rows above, so it is read like them",
        table_.file(), table_.line(), table_.text(key_))));
  }
  return true;
}

/// A row that is called a total is one when it has no name, or some amount in it sums up those above.
bool InventoryColumns::is_total() {
  const auto sums_up = [&](const auto& each) {
    const auto found = summaries_.find(each.first);
    if (found == summaries_.end() || table_.blank(each.first)) return false;
    const auto amount = static_cast<double>(each.second.read(table_, each.first, Round::up));
    const auto is = [&](double figure) { return amount > 0 && std::abs(amount - figure) <= amount / 100; };
    const Summary& above = found->second;
    const std::string label = folded(table_.text(key_));
    // A machine may well be called Max.
    if (among(label, {"max", "min"})) return false;
    if (label.ends_with("average") || among(label, {"avg", "mean", "mittelwert"}))
      return is(above.sum / above.count);
    return is(above.sum) || is(above.subtotal);
  };
  if (!table_.text(key_).empty() &&
      (!is_summary_label(table_.text(key_)) || std::ranges::none_of(resources_, sums_up)))
    return false;
  for (auto& [column, summary] : summaries_) summary.subtotal = 0;
  return true;
}

Resources InventoryColumns::amounts(Round bytes) {
  Resources result;
  for (const auto& [column, resource] : resources_) {
    // Arithmetic that failed leaves NaN too, and a pod that requests nothing fits anywhere.
    const bool vital = resource.resource == "cpu" || resource.resource == "memory";
    if (table_.blank(column) && !(vital && lower_case(table_.text(column)) == "nan")) continue;
    const Amount amount = resource.read(table_, column, bytes);
    Summary& summary = summaries_[column];
    summary.sum += static_cast<double>(amount);
    summary.subtotal += static_cast<double>(amount);
    ++summary.count;
    result.emplace(resource.resource, amount);
  }
  return result;
}

}  // namespace stowage
