#include "formats/config/settings_binding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/health_binding.hpp"
#include "formats/config/queues_binding.hpp"

namespace stowage {
namespace {

using bind::number;
using bind::object;
using bind::Range;
using Kind = JsonValue::Kind;

constexpr Range seconds{0, 1e9, bind::Suffix::duration};
constexpr Range rate{0, 1e9};

template <typename Item, typename BindItem>
Binding by_resource(PerResource<Item>& items, BindItem bind_item) {
  return object({{"cpu", bind_item(items.cpu)},
                 {"memory", bind_item(items.memory)},
                 {"storage", bind_item(items.storage)},
                 {"gpu", bind_item(items.gpu)}});
}

/// A map by resource, or one number for all.
Binding numbers_by_resource(PerResource<double>& numbers, Range range) {
  const Binding map = by_resource(numbers, [range](double& each) { return number(each, range); });
  return {[&numbers, map, range](const JsonField& field) {
            if (field.is(Kind::object) || field.is(Kind::null)) return map.read(field);
            double all = 0;
            number(all, range).read(field);
            numbers = {all, all, all, all};
          },
          map.write};
}

Binding bind_limits(Limits& limits) {
  return object({{"ceiling", numbers_by_resource(limits.ceiling, {0.01, 10, bind::Suffix::percent})},
                 {"overcommit", numbers_by_resource(limits.overcommit, {0.01, 100, bind::Suffix::percent})},
                 {"floor", number(limits.floor, bind::zero_to_one)},
                 {"reserve", number(limits.reserve, bind::zero_to_one)},
                 {"terminating_share", number(limits.terminating_share, bind::zero_to_one)},
                 {"slow_start_seconds", number(limits.slow_start_seconds, seconds)},
                 {"stuck_after_seconds", number(limits.stuck_after_seconds, seconds)}});
}

Binding bind_hot_spot(HotSpot& spot) {
  return object({{"knee", number(spot.knee, bind::zero_to_one)},
                 {"a", number(spot.a, rate)},
                 {"b", number(spot.b, rate)}});
}

/// A map by resource, or one curve for all but GPUs, which are meant to be full.
Binding bind_occupancy(PerResource<HotSpot>& spots) {
  const Binding map = by_resource(spots, bind_hot_spot);
  return {[&spots, map](const JsonField& field) {
            if (!field.find("knee") && !field.find("a") && !field.find("b")) return map.read(field);
            for (HotSpot* spot : {&spots.cpu, &spots.memory, &spots.storage})
              bind_hot_spot(*spot).read(field);
          },
          map.write};
}

Binding bind_utilization(PerResource<double>& weights) {
  return bind::checked(numbers_by_resource(weights, rate), [&weights] {
    return weights == PerResource<double>{} ? "needs a weight above 0" : "";
  });
}

Binding bind_loss(LossRates& loss) {
  return object({{"fixed", number(loss.fixed, rate)},
                 {"per_memory_gib", number(loss.per_memory_gib, rate)},
                 {"per_storage_gib", number(loss.per_storage_gib, rate)},
                 {"per_start_up_second", number(loss.per_start_up_second, rate)},
                 {"cross_zone_factor", number(loss.cross_zone_factor, {1, 1e9})}});
}

Binding bind_strategies(std::map<std::string, Objectives>& strategies) {
  return {[&strategies](const JsonField& field) {
            for (const JsonField& member : field.members()) {
              if (strategies.contains(member.key())) member.fail_key("is given twice");
              bind_strategy(strategies[member.key()]).read(member);
            }
          },
          [&strategies] {
            JsonValue map{Kind::object};
            for (auto& [name, weights] : strategies)
              map.items.emplace_back(bind_strategy(weights).write()).key = name;
            return map;
          }};
}

Binding bind_search(SearchSettings& search) {
  return object({{"seed", bind::whole(search.seed)},
                 {"evaluations", bind::whole(search.evaluations)},
                 {"effort", number(search.effort, {1e-6, 1e6})},
                 {"front_size", bind::whole(search.front_size, 1, 10'000)},
                 {"focus", bind_weights(search.focus)}});
}

Binding bind_forecast(ForecastSettings& forecast) {
  constexpr double day = 86'400;
  const Binding period =
      bind::checked(number(forecast.period_seconds, {60, 7 * day, bind::Suffix::duration}), [&forecast] {
        return static_cast<double>(forecast.period()) == forecast.period_seconds ? ""
                                                                                 : "is not whole seconds";
      });
  return object({{"periods", bind::whole(forecast.periods, 1, 10'000)},
                 {"period_seconds", period},
                 {"quantile", number(forecast.quantile, {0.5, 0.9999, bind::Suffix::percent})},
                 {"from_usage", bind::flag(forecast.from_usage)}});
}

/// A list, or "a,b". `refuse` throws for a name that will not do.
Binding bind_name_list(std::vector<std::string>& names, void (*refuse)(std::string_view, const JsonField&)) {
  return {[&names, refuse](const JsonField& field) {
            for (const JsonField& item : field.is(Kind::string) ? std::vector{field} : field.items()) {
              for (const std::string_view name : list_items(item.text(), ",; ")) {
                if (refuse != nullptr) refuse(name, item);
                names.emplace_back(name);
              }
            }
          },
          bind::list(names, bind::name).write};
}

void refuse_unless_group_and_kind(std::string_view name, const JsonField& field) {
  if (std::ranges::count(name, '/') != 1 || list_items(name, "/").size() != 2)
    field.fail("is not an API group and a kind, with no version, such as ray.io/RayCluster");
}

}  // namespace

Binding bind_settings(Settings& settings, std::vector<bind::Member> first) {
  first.insert(first.end(),
               {{"allow", bind_allowances(settings.allow)},
                {"limits", bind_limits(settings.limits)},
                {"prices", numbers_by_resource(settings.prices, rate)},
                {"price_per_node", number(settings.price_per_node, rate)},
                {"occupancy", bind_occupancy(settings.occupancy)},
                {"utilization", bind_utilization(settings.utilization)},
                {"loss", bind_loss(settings.loss)},
                {"health", bind_health(settings.health)},
                {"resolution", bind_weights(settings.resolution)},
                {"strategies", bind_strategies(settings.strategies)},
                {"search", bind_search(settings.search)},
                {"forecast", bind_forecast(settings.forecast)},
                {"partitions", bind_partitions(settings.partitions)},
                {"queues", bind_queues(settings.queues)},
                {"queue_label", bind::text(settings.own_queue_label)},
                {"controllers", bind_name_list(settings.controllers, refuse_unless_group_and_kind)},
                {"schedulers", bind_name_list(settings.schedulers, nullptr)}});
  Binding whole = object(std::move(first));
  // Release 0.1 refuses a key that it does not know, so later ones are written only when they are set.
  return {std::move(whole.read), [write = std::move(whole.write)] {
            JsonValue result = write();
            std::erase_if(result.items, [](const JsonValue& member) {
              return member.items.empty() && among(member.key, {"controllers", "schedulers"});
            });
            return result;
          }};
}

}  // namespace stowage
