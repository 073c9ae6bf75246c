#include "formats/prices/price_columns.hpp"

#include <array>

#include "formats/csv/price_cell.hpp"

namespace stowage {
namespace {

constexpr auto price_names = std::to_array<std::string_view>(
    {"price", "price_per_hour", "hourly_price", "price_hourly", "price_hour", "price_hr", "price_h",
     "price_usd", "price_eur", "usd_per_hour", "eur_per_hour", "cost_per_hour", "hourly_cost", "hourly",
     "cost", "price_usd_hr", "price_usd_hour", "on_demand", "on_demand_price", "on_demand_hourly_rate",
     "linux_on_demand_cost", "price_per_unit", "retail_price",
     // A column of prices for a month serves only where there is none of the above.
     "price_per_month", "monthly_price", "price_monthly", "price_month", "cost_per_month", "monthly_cost",
     "monthly"});
constexpr std::size_t monthly_name_count = 7;

constexpr auto spot_names = std::to_array<std::string_view>(
    {"spot_price", "spot", "price_spot", "spot_price_per_hour", "spot_hourly", "spot_cost",
     "preemptible_price", "linux_spot_average_cost", "linux_spot_cost", "linux_spot_minimum_cost"});
constexpr auto monthly_spot_names =
    std::to_array<std::string_view>({"spot_price_per_month", "monthly_spot_price", "spot_monthly"});

constexpr auto type_column_names = std::to_array<std::string_view>(
    {"instance_type", "node.kubernetes.io/instance-type", "machine_type", "node_type", "vm_size", "api_name",
     "arm_sku_name", "instance_name", "flavor", "type"});

std::optional<PriceColumn> find_price_column(const CsvTable& table, std::span<const std::string_view> hourly,
                                             std::span<const std::string_view> monthly) {
  if (const auto column = table.find_any(hourly)) return PriceColumn{*column};
  if (const auto column = table.find_any(monthly)) return PriceColumn{*column, PriceCell::hours_a_month};
  return std::nullopt;
}

}  // namespace

double PriceColumn::read(const CsvTable& table) const {
  const double price = table.money(column);
  return hours == 1 || PriceCell::parse(table.text(column)).hours != 1 ? price : price / hours;
}

std::span<const std::string_view> on_demand_column_names() { return price_names; }

PriceColumn require_on_demand_column(const CsvTable& table) {
  const std::span names(price_names);
  const auto found = find_price_column(table, names.first(names.size() - monthly_name_count),
                                       names.last(monthly_name_count));
  return found ? *found : PriceColumn{table.require("price")};
}

std::optional<PriceColumn> find_spot_column(const CsvTable& table) {
  return find_price_column(table, spot_names, monthly_spot_names);
}

std::optional<int> find_type_column(const CsvTable& table) { return table.find_any(type_column_names); }

}  // namespace stowage
