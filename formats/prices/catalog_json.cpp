#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/json_splitter.hpp"
#include "formats/prices/offer.hpp"

namespace stowage {
namespace {

constexpr std::string_view not_a_catalog =
    "is JSON, but not a list of instance types as in ec2instances.info's instances.json; give that, or a CSV "
    "table";

/// Numbers come as text too, and "N/A" stands for none.
std::optional<double> listed_number(Field field) {
  if (among(folded(field.text()), {"", "na"})) return std::nullopt;
  const double number = field.number();
  if (std::isnan(number) || number < 0 || number > 1e6) field.refuse("is not a number from 0 to 1000000");
  return number;
}

Amount listed_amount(Field field, Amount unit) {
  return std::llround(listed_number(field).value_or(0) * static_cast<double>(unit));
}

void read_machine(Field item, TypeRow& offer) {
  for (const auto& [resource, amount] : {std::pair("cpu", listed_amount(item["vCPU"], 1000)),
                                         std::pair("memory", listed_amount(item["memory"], gibibyte))}) {
    if (amount > 0) offer.capacity.emplace(resource, amount);
  }
  const Field architecture = item["arch"];
  offer.architecture = architecture.is_list() ? fmt::to_string(fmt::join(architecture.texts(), ","))
                                              : std::string(architecture.text());
  offer.processor = item["physical_processor"].text();
  offer.accelerator = item["GPU_model"].text();
  if (item["GPU"]) offer.accelerators = listed_amount(item["GPU"], 1000);
  const int interfaces = item["vpc"]["max_enis"].integer(0, 0, 1000);
  const int addresses = item["vpc"]["ips_per_eni"].integer(0, 0, 1000);
  // Pods get addresses only on the first network card, and the file counts the interfaces of all.
  constexpr int most_on_one_card = 15;
  if (interfaces > 0 && addresses > 0 && interfaces <= most_on_one_card)
    offer.allocatable["pods"] = Amount{1000} * (interfaces * (addresses - 1) + 2);
}

template <typename Read>
void noting_fault(TypeRow& offer, Read read) {
  try {
    read();
  } catch (const InputError& error) {
    offer.fault = error.what();
  }
}

class OfferList final : public JsonSplitter::Handler {
 public:
  explicit OfferList(Offers& offers) : offers_(offers), parser_(offers.file) {}

  void begin_items(std::string& /*head*/, std::size_t /*line*/) override {
    throw InputError({offers_.file}, not_a_catalog);
  }

  void item(std::string& json, std::size_t line) override {
    const Field item = parser_.parse(json, fmt::format("object at line {}", line));
    TypeRow machine{.type = std::string(item["instance_type"].text()),
                    .origin = fmt::format("item {}", ++items_)};
    if (machine.type.empty()) throw InputError({offers_.file}, not_a_catalog);
    item.name_object(machine.type);
    noting_fault(machine, [&] { read_machine(item, machine); });
    if (item["pricing"].members().empty()) offers_.rows.push_back(machine);
    for (const Field region : item["pricing"].members()) {
      TypeRow& offer = offers_.rows.emplace_back(machine);
      offer.region = region.key();
      noting_fault(offer, [&] {
        const Field prices = region["linux"];
        offer.price = listed_number(prices["ondemand"]);
        for (const std::string_view key : {"spot_avg", "spot_max", "spot_min"}) {
          if (!offer.spot_price) offer.spot_price = listed_number(prices[key]);
        }
        offer.zones = item["availability_zones"][offer.region].texts();
      });
    }
  }

  void document(std::string& json, std::size_t line) override {
    if (!parser_.parse(json, fmt::format("document at line {}", line)).is_list())
      throw InputError({offers_.file}, not_a_catalog);
  }

 private:
  Offers& offers_;
  JsonParser parser_;
  int items_ = 0;
};

}  // namespace

Offers read_offer_json(Source& source) {
  Offers offers{.file = source.name()};
  OfferList list(offers);
  JsonSplitter splitter(source.name(), list);
  for (std::string_view text; !(text = source.next()).empty();) splitter.feed(text);
  splitter.finish();
  return offers;
}

}  // namespace stowage
