#include "formats/prices/catalog.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "cluster/input_error.hpp"
#include "cluster/platform.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/prices/allocatable.hpp"
#include "formats/prices/offer.hpp"
#include "formats/prices/places.hpp"
#include "formats/prices/type_names.hpp"

namespace stowage {
namespace {

Offers read_offers(const std::filesystem::path& file) {
  Source source(file, max_text_bytes);
  if (looks_like_json(source) || file.extension() == ".json") return read_offer_json(source);
  std::string text;
  for (std::string_view more; !(more = source.next()).empty();) text += more;
  return read_offer_table(std::move(text), source.name());
}

/// The rows that were left out, by the reason.
class SkippedRows {
 public:
  void add(const std::string& reason, const TypeRow& offer) {
    by_reason_[reason].push_back(fmt::format("{:.80}", offer.type.empty() ? offer.origin : offer.type));
    if (first_fault_.empty()) first_fault_ = offer.fault;
  }

  bool empty() const { return by_reason_.empty(); }

  std::string described() {
    std::vector<std::string> parts;
    for (auto& [reason, names] : by_reason_) {
      make_sorted_set(names);
      parts.push_back(fmt::format("{} {} ({})", names.size(), reason, some_of(names)));
    }
    return printable(fmt::format("{}{}{}", fmt::join(parts, "; "),
                                 first_fault_.empty() ? "" : ". The first such value: ", first_fault_));
  }

 private:
  std::map<std::string, std::vector<std::string>> by_reason_;
  std::string first_fault_;
};

/// What two rows of one type disagree on, or nothing. Prices may differ between zones.
std::string_view disagreement(const TypeRow& a, const TypeRow& b) {
  if (a.capacity != b.capacity) return "cpu or memory";
  if (a.allocatable != b.allocatable) return "allocatable or limit on pods";
  if (a.accelerators.value_or(0) != b.accelerators.value_or(0)) return "number of GPUs";
  if (architecture_named(a.architecture) != architecture_named(b.architecture)) return "architecture";
  if (!a.zones.empty() && !b.zones.empty() && std::ranges::find_first_of(a.zones, b.zones) == a.zones.end())
    return "";
  if (a.price && b.price && a.price != b.price) return "price";
  return a.spot_price && b.spot_price && a.spot_price != b.spot_price ? "spot price" : "";
}

class CatalogMaker {
 public:
  CatalogMaker(Offers offers, const Snapshot& snapshot, std::vector<std::string>& warnings)
      : offers_(std::move(offers)), zones_(offers_, snapshot, warnings), catalog_{offers_.file} {
    for (const Node& node : snapshot.nodes) {
      if (!node.instance_type.empty()) node_of_.try_emplace(caseless(node.instance_type), &node);
      architecture_matters_ |= !architecture_of(node).empty();
    }
  }

  Catalog make(std::vector<std::string>& warnings) && {
    for (TypeRow& offer : offers_.rows) take(offer);
    for (const auto& [key, rows] : accelerator_rows_) {
      InstanceType& accelerator = catalog_.accelerators.emplace_back(priced(rows));
      accelerator.gpu_model = key.first;
      accelerator.allocatable["gpu"] = key.second;
    }
    for (const auto& [key, rows] : type_rows_) add_type(rows, node_of(key));
    std::ranges::sort(catalog_.types, {}, &InstanceType::name);
    if (catalog_.types.empty()) {
      throw InputError({offers_.file}, skipped_.empty()
                                           ? "lists no instance type"
                                           : "has no type that can be used: " + skipped_.described());
    }
    if (!skipped_.empty())
      warnings.push_back(fmt::format("{}: left out these types: {}", offers_.file, skipped_.described()));
    return std::move(catalog_);
  }

 private:
  using Rows = std::vector<const TypeRow*>;

  const Node* node_of(const std::string& key) const {
    const auto found = node_of_.find(key);
    return found == node_of_.end() ? nullptr : found->second;
  }

  void take(TypeRow& offer) {
    const std::string key = caseless(offer.type);
    if (!offer.fault.empty()) {
      if (node_of(key) != nullptr) throw InputError(offer.fault);
      return skipped_.add("with a value that cannot be read", offer);
    }
    // These reach terminals, labels and providers' commands.
    for (const std::string* text : {&offer.type, &offer.accelerator}) {
      if (printable(*text) != *text) return skipped_.add("with a control character in a name", offer);
    }
    // Lists have 0 for a price that they do not know, and no node is free.
    for (auto* price : {&offer.price, &offer.spot_price}) {
      if (*price == 0) price->reset();
    }
    for (const char* resource : {"cpu", "memory"}) {
      const Amount usable = amount_of(offer.allocatable, resource);
      if (usable > 0) offer.capacity.try_emplace(resource, usable);
      if (usable > amount_of(offer.capacity, resource))
        return skipped_.add("with more allocatable than capacity", offer);
    }
    if (offer.type.empty() && offer.accelerators.value_or(0) > 0)
      return accelerator_rows_[{accelerator_model(offer.accelerator), *offer.accelerators}].push_back(&offer);
    if (offer.type.empty()) return skipped_.add("with no name", offer);
    if (!offer.price && !offer.spot_price) return skipped_.add("with no price", offer);
    if (offer.capacity.size() < 2) return skipped_.add("with no cpu or memory", offer);
    if (TypeName(offer.type).series.starts_with("mac")) return skipped_.add("for macOS", offer);
    enter(type_rows_[key], offer);
  }

  void enter(Rows& rows, const TypeRow& offer) const {
    for (const TypeRow* other : rows) {
      if (const std::string_view what = disagreement(*other, offer); !what.empty()) {
        throw InputError({offers_.file, offer.origin}, offer.type,
                         fmt::format("has another {} on {}; keep one of the two", what, other->origin));
      }
      if (other->zones == offer.zones && other->price == offer.price && other->spot_price == offer.spot_price)
        return;
    }
    constexpr std::size_t most_rows = 1000;
    if (rows.size() == most_rows) {
      throw InputError({offers_.file, offer.origin}, offer.type,
                       fmt::format("is listed for more than the limit of {} zones", most_rows));
    }
    rows.push_back(&offer);
  }

  /// A type has one price, so it takes the highest of the zones that have nodes, or else of all.
  InstanceType priced(Rows rows) const {
    InstanceType type;
    for (const TypeRow* offer : rows)
      type.zones.insert(type.zones.end(), offer->zones.begin(), offer->zones.end());
    type.zones = zones_.as_the_nodes_say(std::move(type.zones));
    if (std::ranges::any_of(rows, [](const TypeRow* offer) { return offer->zones.empty(); }))
      type.zones.clear();
    const auto is_elsewhere = [&](const TypeRow* offer) { return !zones_.reach_a_node(offer->zones); };
    if (!std::ranges::all_of(rows, is_elsewhere)) std::erase_if(rows, is_elsewhere);
    for (const TypeRow* offer : rows) {
      type.price = std::max(type.price, offer->price);
      type.spot_price = std::max(type.spot_price, offer->spot_price);
    }
    return type;
  }

  /// False when the type has some that cannot be counted or priced.
  bool add_accelerators(InstanceType& type, const TypeRow& offer, const Node* node) const {
    const TypeName name(type.name);
    std::optional<Amount> count = offer.accelerators;
    std::string model = accelerator_model(offer.accelerator);
    if (const auto bundle = count ? std::nullopt : name.bundle()) {
      count = bundle->count;
      model = accelerator_model(bundle->model);
      if (offers_.accelerators_apart && !add_price_of(catalog_.find_accelerator(model, *count), type))
        return false;
    }
    if (!count && (name.is_accelerated() || !model.empty())) {
      if (node == nullptr || (offers_.accelerators_apart && name.cloud == Cloud::gcp)) return false;
      count = gpus_offered_by(*node);
    }
    const std::string resource(accelerator_resource(name, model));
    if (count.value_or(0) > 0) type.allocatable[resource] = *count;
    if (resource == "gpu") type.gpu_model = model;
    return true;
  }

  static bool add_price_of(const InstanceType* part, InstanceType& type) {
    if (part == nullptr) return false;
    for (const auto price : {&InstanceType::price, &InstanceType::spot_price}) {
      const std::optional<double> own = type.*price;
      const std::optional<double> more = part->*price;
      type.*price = own && more ? std::optional(*own + *more) : std::nullopt;
    }
    return type.price || type.spot_price;
  }

  void add_type(const Rows& rows, const Node* node) {
    const TypeRow& offer = *rows.front();
    InstanceType type = priced(rows);
    type.name = node == nullptr ? offer.type : node->instance_type;
    type.capacity = offer.capacity;
    type.allocatable = offer.allocatable;
    for (const std::string_view sign :
         {node == nullptr ? "" : architecture_of(*node), architecture_named(offer.architecture),
          architecture_named(offer.processor), TypeName(type.name).architecture()}) {
      if (type.architecture.empty()) type.architecture = sign;
    }
    // A new node of no known architecture would be taken for one of its pool's.
    if (type.architecture.empty() && node == nullptr && architecture_matters_)
      return skipped_.add(R"(of unknown architecture, which a column "arch" can give)", offer);
    if (!add_accelerators(type, offer, node))
      return skipped_.add("with accelerators that the file does not count or price", offer);
    catalog_.types.push_back(std::move(type));
  }

  Offers offers_;
  ZoneNames zones_;
  Catalog catalog_;
  std::map<std::string, const Node*> node_of_;  ///< One of each type, by its caseless name.
  bool architecture_matters_ = false;
  std::map<std::string, Rows> type_rows_;
  std::map<std::pair<std::string, Amount>, Rows> accelerator_rows_;
  SkippedRows skipped_;
};

/// Another cloud's catalog would price no node, and offer types that cannot be had.
void refuse_another_cloud(const Catalog& catalog, const Snapshot& snapshot) {
  std::set<Cloud> sold;
  for (const InstanceType& type : catalog.types) sold.insert(TypeName(type.name).cloud);
  const Node* stranger = nullptr;
  for (const Node& node : snapshot.nodes) {
    const Cloud cloud = TypeName(node.instance_type).cloud;
    if (cloud == Cloud::unknown) continue;
    if (sold.contains(cloud)) return;
    stranger = &node;
  }
  if (stranger == nullptr || *sold.rbegin() == Cloud::unknown) return;
  throw InputError(
      {catalog.file},
      fmt::format("lists types of {}, but the nodes have those of {}, such as {}", name_of(*sold.rbegin()),
                  name_of(TypeName(stranger->instance_type).cloud), printable(stranger->instance_type)));
}

}  // namespace

Amount gpus_offered_by(const Node& node) {
  Amount gpus = 0;
  for (const auto& [resource, amount] : node.allocatable)
    gpus += kind_of(resource) == ResourceKind::gpu ? amount : 0;
  return gpus;
}

const InstanceType* Catalog::find_accelerator(std::string_view model, Amount count) const {
  const auto found = std::ranges::find_if(accelerators, [&](const InstanceType& accelerator) {
    return accelerator.gpu_model == model && amount_of(accelerator.allocatable, "gpu") == count;
  });
  return found == accelerators.end() ? nullptr : &*found;
}

Catalog read_catalog(const std::filesystem::path& file, const Snapshot& snapshot,
                     std::vector<std::string>& warnings) {
  Offers offers = read_offers(file);
  keep_the_nodes_region(offers, snapshot, warnings);
  Catalog catalog = CatalogMaker(std::move(offers), snapshot, warnings).make(warnings);
  refuse_another_cloud(catalog, snapshot);
  complete_allocatable(catalog.types, snapshot, catalog.file, warnings);
  return catalog;
}

}  // namespace stowage
