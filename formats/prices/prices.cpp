#include "formats/prices/prices.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/unicode.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/input_error.hpp"
#include "cluster/platform.hpp"
#include "cluster/price.hpp"
#include "formats/csv/tally.hpp"
#include "formats/prices/catalog.hpp"
#include "formats/prices/paid_nodes.hpp"
#include "formats/prices/pool_gaps.hpp"
#include "formats/prices/price_files.hpp"
#include "formats/prices/price_list.hpp"
#include "formats/prices/type_names.hpp"

namespace stowage {
namespace {

std::string described(const Node& node) {
  return fmt::format("{} ({})", node.name,
                     node.instance_type.empty() ? "no instance type" : node.instance_type);
}

/// Prices a snapshot's nodes from one source after another, and then says where a price may be wrong.
class Pricing {
 public:
  Pricing(Snapshot& snapshot, const Settings& settings, std::vector<std::string>& warnings)
      : snapshot_(snapshot),
        settings_(settings),
        warnings_(warnings),
        paid_(find_paid_nodes(snapshot, settings.provision.paid, warnings)),
        is_on_demand_(paid_.size()) {}

  /// Replaces the prices that nodes had.
  void use(const PriceList& list) {
    if (!snapshot_.nodes.empty() &&
        std::ranges::none_of(list.by_node, &std::optional<ListedPrice>::has_value))
      throw InputError({list.file},
                       "prices no node of the snapshot, such as " + described(snapshot_.nodes.front()));
    for (std::size_t at = 0; at < paid_.size(); ++at) {
      const std::optional<ListedPrice>& listed = list.by_node[at];
      if (!listed) continue;
      snapshot_.nodes[at].price = listed->price;
      is_on_demand_[at] = listed->is_on_demand;
    }
    files_.push_back(list.file);
  }

  /// Leaves the prices that nodes have.
  void use(Catalog catalog) {
    for (auto* types : {&catalog.types, &catalog.accelerators}) {
      for (InstanceType& type : *types) {
        if (type.price) *type.price *= 1 - settings_.provision.discount;
      }
    }
    std::map<std::string, const InstanceType*> types;
    for (const InstanceType& type : catalog.types) types.emplace(caseless(type.name), &type);
    for (std::size_t at = 0; at < paid_.size(); ++at) {
      const auto type = types.find(caseless(snapshot_.nodes[at].instance_type));
      if (type != types.end() && !snapshot_.nodes[at].is_virtual) price_by_type(at, *type->second, catalog);
    }
    differing_.warn(
        warnings_,
        fmt::format("{} priced otherwise than in {}, but new nodes are compared at its list "
                    "prices. If you pay less for those too, set provision.discount",
                    counted(differing_.count(), "node") + (differing_.count() == 1 ? " is" : " are"),
                    catalog.file));
    files_.push_back(catalog.file);
    snapshot_.catalog = std::move(catalog.types);
  }

  void finish() {
    if (!files_.empty()) estimate_the_rest();
    for (std::size_t at = 0; at < paid_.size(); ++at) {
      if (paid_[at]) snapshot_.nodes[at].price = 0;
    }
    warn_of_on_demand_prices(
        [](const Node& node) { return capacity_type_of(node.labels) == CapacityType::spot; },
        "spot nodes are priced as on-demand, which overstates what releasing them saves. Give a column "
        "spot_price, or price them by name with --prices");
    warn_of_on_demand_prices(
        [](const Node& node) { return capacity_type_of(node.labels) == CapacityType::reserved; },
        "reserved nodes are priced as on-demand, though releasing them may save nothing. List them under "
        "provision.paid, or price them by name with --prices");
    extras_.warn(
        warnings_,
        "the catalog's price leaves out the Windows licence or the attached GPUs of some nodes. Price "
        "them with --prices");
  }

 private:
  void price_by_type(std::size_t at, const InstanceType& type, const Catalog& catalog) {
    Node& node = snapshot_.nodes[at];
    const bool is_spot = capacity_type_of(node.labels) == CapacityType::spot;
    const auto rate = is_spot && type.spot_price ? &InstanceType::spot_price : &InstanceType::price;
    const std::optional<double> listed = type.*rate;
    if (!listed) return;
    const auto attached = price_of_attached_gpus(node, type, catalog, rate);
    const double price = *listed + attached.value_or(0);
    if (node.price) {
      if (!is_spot && !paid_[at] && std::abs(*node.price - price) > 0.01 * price)
        differing_.add(fmt::format("{} at {:.4g}, against {:.4g}", node.name, *node.price, price));
      return;
    }
    node.price = price;
    is_on_demand_[at] = rate == &InstanceType::price;
    if (!paid_[at] && (!attached || os_of(node) == "windows")) extras_.add(described(node));
  }

  /// GCP attaches GPUs to types that come with none. No price when the catalog does not have theirs.
  static std::optional<double> price_of_attached_gpus(const Node& node, const InstanceType& type,
                                                      const Catalog& catalog,
                                                      std::optional<double> InstanceType::* rate) {
    const Amount gpus = gpus_offered_by(node);
    if (gpus == 0 || type.allocatable.contains("gpu") || !type.gpu_model.empty()) return 0;
    const auto model = node.labels.find("cloud.google.com/gke-accelerator");
    const InstanceType* accelerator = model == node.labels.end()
                                          ? nullptr
                                          : catalog.find_accelerator(accelerator_model(model->second), gpus);
    return accelerator == nullptr ? std::nullopt : accelerator->*rate;
  }

  /// What the priced nodes cost, over their price at the settings' rates. With none, that of the catalog's
  /// median type.
  std::optional<double> scale_of_prices() const {
    double paid = 0;
    double rated = 0;
    for (const Node& node : snapshot_.nodes) {
      paid += node.price.value_or(0);
      rated += node.price ? price_by_size(node, settings_) : 0;
    }
    if (rated > 0) return paid / rated;
    std::vector<double> scales;
    for (const InstanceType& type : snapshot_.catalog) {
      const double by_size = price_by_size({.allocatable = type.allocatable}, settings_);
      if (type.price && by_size > 0) scales.push_back(*type.price / by_size);
    }
    std::ranges::sort(scales);
    return scales.empty() ? std::nullopt : std::optional(scales[scales.size() / 2]);
  }

  /// Beside prices in dollars, the default rates would make a node look some 30 times as dear as its twin,
  /// and every plan would release it first.
  void estimate_the_rest() {
    const bool has_own_rates = settings_.prices != Settings().prices || settings_.price_per_node != 0;
    const std::optional<double> scale = has_own_rates ? std::nullopt : scale_of_prices();
    Tally unpriced;
    for (std::size_t at = 0; at < paid_.size(); ++at) {
      Node& node = snapshot_.nodes[at];
      if (node.price || node.is_virtual || paid_[at]) continue;
      node.price = price_by_size(node, settings_) * scale.value_or(1);
      unpriced.add(described(node));
    }
    unpriced.warn(warnings_,
                  fmt::format("{} {} no price for {} of {} nodes, which are priced by their size, {}",
                              fmt::join(files_, " and "), files_.size() == 1 ? "has" : "have",
                              unpriced.count(), snapshot_.nodes.size(),
                              scale ? "in proportion to the others" : "at the `prices` setting"));
  }

  template <typename Test>
  void warn_of_on_demand_prices(Test is_priced_otherwise, std::string_view warning) const {
    Tally nodes;
    for (std::size_t at = 0; at < paid_.size(); ++at) {
      const Node& node = snapshot_.nodes[at];
      if (is_on_demand_[at] && !paid_[at] && is_priced_otherwise(node)) nodes.add(described(node));
    }
    nodes.warn(warnings_, warning);
  }

  Snapshot& snapshot_;
  const Settings& settings_;
  std::vector<std::string>& warnings_;
  std::vector<bool> paid_;
  std::vector<bool> is_on_demand_;
  std::vector<std::string> files_;
  Tally differing_;
  Tally extras_;
};

}  // namespace

void price_nodes(Snapshot& snapshot, const Settings& settings, const PriceFiles& files,
                 std::vector<std::string>& warnings) {
  Pricing pricing(snapshot, settings, warnings);
  for (const std::filesystem::path& file : std::views::reverse(files.lists))
    pricing.use(read_price_list(file, snapshot, warnings));
  if (files.catalog) pricing.use(read_catalog(*files.catalog, snapshot, warnings));
  pricing.finish();
  if (files.catalog) warn_of_idle_limits(snapshot, settings.provision, warnings);
  if (settings.provision.discount > 0 && snapshot.catalog.empty())
    warnings.emplace_back("provision.discount lowers only the prices of a --catalog, and none is given");
}

void add_prices(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings) {
  price_nodes(snapshot, settings, {.lists = {file}}, warnings);
}

void add_catalog(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                 std::vector<std::string>& warnings) {
  price_nodes(snapshot, settings, {.catalog = file}, warnings);
}

void mark_paid_nodes(Snapshot& snapshot, const Settings& settings, std::vector<std::string>& warnings) {
  price_nodes(snapshot, settings, {}, warnings);
}

}  // namespace stowage
