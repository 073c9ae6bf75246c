#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/csv/resource_column.hpp"
#include "formats/csv/totals.hpp"
#include "formats/prices/offer.hpp"
#include "formats/prices/price_columns.hpp"
#include "formats/prices/type_names.hpp"

namespace stowage {
namespace {

/// A vendor's whole list also has rows for other systems and terms. Those in which a column of this name has
/// another value are passed over.
constexpr auto wanted_terms =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"operating_system", "linux"},
                                                                  {"term_type", "ondemand"},
                                                                  {"market_option", "ondemand"},
                                                                  {"tenancy", "shared"},
                                                                  {"capacity_status", "used"},
                                                                  {"pre_installed_s/w", "na"}});

struct SizeColumn {
  int column = 0;
  ResourceColumn unit;
};

class OfferTable {
 public:
  explicit OfferTable(CsvTable& table)
      : table_(table),
        price_(require_on_demand_column(table)),
        spot_price_(find_spot_column(table)),
        type_(type_column()),
        region_(any({"region", "region_code", "arm_region_name"})),
        zones_(any({"zone", "zones", "availability_zone"})),
        pods_(any({"pods", "max_pods", "allocatable_pods"})),
        architecture_(any({"arch", "architecture", "cpu_architecture", "kubernetes.io/arch"})),
        processor_(any({"physical_processor", "processor", "cpu_platform"})),
        accelerators_(any({"gpu", "gpus", "gpu_count", "nvidia.com/gpu", "accelerator_count"})),
        accelerator_(any({"gpu_model", "gpu_type", "gpu_name", "accelerator_name", "accelerator_type"})),
        has_short_names_(table.find("api_name") == type_) {
    for (int column = 0; column < std::ssize(table.header()); ++column) note_size_column(column);
    for (const char* resource : {"cpu", "memory"}) {
      const auto gives_it = [&](const SizeColumn& size) { return size.unit.resource == resource; };
      if (std::ranges::none_of(capacity_, gives_it) && std::ranges::none_of(allocatable_, gives_it))
        table.require(resource == std::string_view("cpu") ? "cpu" : "memory_gib");
    }
    for (const auto& [name, value] : wanted_terms) {
      if (const auto column = table.find(name)) terms_.emplace_back(*column, value);
    }
  }

  bool is_wanted() const {
    return std::ranges::all_of(terms_, [&](const auto& term) {
      return table_.blank(term.first) || folded(table_.text(term.first)) == term.second;
    });
  }

  TypeRow read_row() const {
    TypeRow offer{.type = composed(text(type_)),
                  .region = lower_case(text(region_)),
                  .architecture = std::string(text(architecture_)),
                  .processor = std::string(text(processor_)),
                  .accelerator = std::string(text(accelerator_)),
                  .origin = fmt::format("line {}", table_.line())};
    if (has_short_names_) offer.type = with_azure_prefix(offer.type);
    for (const std::string_view zone : list_items(text(zones_), ",;| ")) offer.zones.emplace_back(zone);
    try {
      read_numbers(offer);
    } catch (const InputError& error) {
      offer.fault = error.what();
    }
    return offer;
  }

 private:
  std::optional<int> any(std::initializer_list<std::string_view> names) const {
    return table_.find_any(std::span(names));
  }

  int type_column() const {
    if (const auto column = find_type_column(table_)) return *column;
    const auto column = any({"name", "instance", "sku"});
    return column ? *column : table_.require("instance_type");
  }

  void note_size_column(int column) {
    const std::string& title = table_.header()[column];
    const std::string plain = folded(title);
    const ResourceColumn unit = ResourceColumn::named(plain == "instancememory" ? "memory" : title);
    if (!among(unit.resource, {"cpu", "memory"})) return;
    auto& columns = plain.find("allocatable") == std::string::npos ? capacity_ : allocatable_;
    const auto other =
        std::ranges::find(columns, unit.resource, [](const SizeColumn& size) { return size.unit.resource; });
    if (other == columns.end()) return columns.push_back({column, unit});
    // Beside its vCPUs, a list may give a type's physical cores.
    if (plain == "cores") return;
    if (folded(table_.header()[other->column]) != "cores") {
      throw InputError(
          table_.where_named(column), title,
          fmt::format(R"(gives {} as "{}" does; keep one)", unit.resource, table_.header()[other->column]));
    }
    *other = {column, unit};
  }

  std::string_view text(std::optional<int> column) const {
    return !column || table_.blank(*column) ? "" : table_.text(*column);
  }

  std::optional<double> price_in(const std::optional<PriceColumn>& price) const {
    return !price || table_.blank(price->column) ? std::nullopt : std::optional(price->read(table_));
  }

  Resources sizes_in(const std::vector<SizeColumn>& columns) const {
    Resources sizes;
    for (const auto& [column, unit] : columns) {
      if (table_.blank(column)) continue;
      Measure measure = table_.measure(column);
      // As in "2 vCPUs for a 7h 12m burst".
      if (lower_case(measure.unit).starts_with("vcpu")) measure.unit = "vcpu";
      const ResourceColumn::Reading reading = unit.read(measure, Round::down);
      if (!reading.problem.empty()) table_.fail(column, reading.problem);
      if (reading.amount > 0) sizes.emplace(unit.resource, reading.amount);
    }
    return sizes;
  }

  /// "2", "0.25", or with the model, as in "8X V100 (NVlink)" and "1/8th MI25".
  void read_accelerators(int column, TypeRow& offer) const {
    const Measure measure = table_.measure(column);
    double count = measure.number.value().value_or(HUGE_VAL);
    std::string_view rest = measure.unit;
    if (rest.starts_with('/')) {
      const auto divisor = parse_measure(rest.substr(1), '.');
      count /= divisor ? divisor->number.value().value_or(0) : 0;
      rest = divisor ? divisor->unit : "";
    }
    if (std::isnan(count) || count < 0 || count > 1e6) table_.fail(column, "is not a number of GPUs");
    offer.accelerators = std::llround(1000 * count);
    const std::vector<std::string_view> words = list_items(rest, " ");
    if (words.size() > 1 && offer.accelerator.empty()) offer.accelerator = words[1];
  }

  void read_numbers(TypeRow& offer) const {
    offer.price = price_in(price_);
    offer.spot_price = price_in(spot_price_);
    offer.capacity = sizes_in(capacity_);
    offer.allocatable = sizes_in(allocatable_);
    if (pods_ && !table_.blank(*pods_))
      offer.allocatable["pods"] = 1000 * table_.integer(*pods_, 1, 1'000'000);
    if (accelerators_ && !table_.blank(*accelerators_)) read_accelerators(*accelerators_, offer);
  }

  CsvTable& table_;
  PriceColumn price_;
  std::optional<PriceColumn> spot_price_;
  int type_;
  std::optional<int> region_;
  std::optional<int> zones_;
  std::optional<int> pods_;
  std::optional<int> architecture_;
  std::optional<int> processor_;
  std::optional<int> accelerators_;
  std::optional<int> accelerator_;
  bool has_short_names_;
  std::vector<SizeColumn> capacity_;
  std::vector<SizeColumn> allocatable_;
  std::vector<std::pair<int, std::string_view>> terms_;
};

}  // namespace

Offers read_offer_table(std::string text, const std::string& file) {
  CsvTable table(std::move(text), file, on_demand_column_names());
  const OfferTable offer_table(table);
  Offers offers{.file = file, .accelerators_apart = table.find("accelerator_name").has_value()};
  while (table.next()) {
    if (!offer_table.is_wanted()) continue;
    TypeRow offer = offer_table.read_row();
    if (!is_summary_label(offer.type)) offers.rows.push_back(std::move(offer));
  }
  return offers;
}

}  // namespace stowage
