#include "formats/config/settings_binding.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/config/choice_binding.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/guard_rails_binding.hpp"
#include "formats/config/health_binding.hpp"
#include "formats/config/provision_settings_binding.hpp"
#include "formats/config/queues_binding.hpp"
#include "formats/document/resources_binding.hpp"

namespace stowage {
namespace {

using bind::number;
using bind::object;
using bind::Range;
using Kind = JsonValue::Kind;

constexpr Range seconds{0, 1e9, bind::Suffix::duration};
constexpr Range rate{0, 1e9};
constexpr Range ceilings{0.01, 10, bind::Suffix::percent, R"(1000(\.0+)?|[1-9][0-9]{0,2}(\.[0-9]+)?)"};
constexpr Range overcommits{0.01, 100, bind::Suffix::percent, R"(10000(\.0+)?|[1-9][0-9]{0,3}(\.[0-9]+)?)"};
constexpr Range quantiles{0.5, 0.9999, bind::Suffix::percent,
                          R"(([5-8][0-9]|9[0-8])(\.[0-9]+)?|99(\.([0-8][0-9]*|9([0-8][0-9]*|90*)?))?)"};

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
          map.write, schema::either(map.schema, number(numbers.cpu, range).schema)};
}

Binding bind_limits(Limits& limits) {
  return object(
      {{"ceiling", numbers_by_resource(limits.ceiling, ceilings),
        "The most load on a node in any period, from 1% to 1000% of allocatable. By resource, or one value "
        "for all."},
       {"overcommit", numbers_by_resource(limits.overcommit, overcommits),
        "The most requests on a node, as a multiple of allocatable such as 4 or 400%. CSV clusters only."},
       {"floor", number(limits.floor, bind::zero_to_one),
        "A node whose busiest resource stays under this share is released where possible."},
       {"reserve", number(limits.reserve, bind::zero_to_one),
        "The kept nodes supply this share of total demand beyond it."},
       {"terminating_share", number(limits.terminating_share, bind::zero_to_one),
        "A node of which Terminating pods hold more takes no pod."},
       {"slow_start_seconds", number(limits.slow_start_seconds, seconds),
        "A pod that took longer to start is held. 0 holds none."},
       {"stuck_after_seconds", number(limits.stuck_after_seconds, seconds),
        "A Terminating pod is stuck this long after its grace period."}});
}

Binding bind_hot_spot(HotSpot& spot) {
  return object(
      {{"knee", number(spot.knee, bind::zero_to_one), "The share of a node above which load is a hot spot."},
       {"a", number(spot.a, rate), "The cost of x."},
       {"b", number(spot.b, rate), "The cost of x squared."}});
}

/// A map by resource, or one curve for all but GPUs, which are meant to be full.
Binding bind_occupancy(PerResource<HotSpot>& spots) {
  const Binding map = by_resource(spots, bind_hot_spot);
  const Schema one_curve = [](SchemaDefinitions& definitions) {
    HotSpot no_defaults{NAN, NAN, NAN};  // Each resource keeps its own.
    return bind_hot_spot(no_defaults).schema(definitions);
  };
  return {[&spots, map](const JsonField& field) {
            if (!field.find("knee") && !field.find("a") && !field.find("b")) return map.read(field);
            for (HotSpot* spot : {&spots.cpu, &spots.memory, &spots.storage})
              bind_hot_spot(*spot).read(field);
          },
          map.write, schema::either(map.schema, one_curve)};
}

Binding bind_utilization(PerResource<double>& weights) {
  return bind::checked(numbers_by_resource(weights, rate), [&weights] {
    return weights == PerResource<double>{} ? "needs a weight above 0" : "";
  });
}

Binding bind_loss(LossRates& loss) {
  return object(
      {{"fixed", number(loss.fixed, rate), "For any move."},
       {"per_memory_gib", number(loss.per_memory_gib, rate), "For the memory carried."},
       {"per_storage_gib", number(loss.per_storage_gib, rate), "For the storage carried."},
       {"per_start_up_second", number(loss.per_start_up_second, rate), "For the pod's start-up time."},
       {"cross_zone_factor", number(loss.cross_zone_factor, {1, 1e9}),
        "Multiplies the sum when the move crosses zones."},
       bind::Member("start_first_factor", number(loss.start_first_factor, bind::zero_to_one),
                    "Multiplies the sum when the new pod starts first, so that nothing goes down.")
           .written_if(loss.start_first_factor != LossRates{}.start_first_factor)});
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
          },
          schema::map_of(bind::schema_of<Objectives>(bind_strategy))};
}

Binding bind_search(SearchSettings& search) {
  return object(
      {{"seed", bind::whole(search.seed), "The same input and seed give the same run."},
       {"evaluations", bind::whole(search.evaluations),
        "Policies to evaluate exactly. 0 chooses by the cluster's size."},
       {"effort", number(search.effort, {1e-6, 1e6}), "Scales the work spent on each plan."},
       {"front_size", bind::whole(search.front_size, 1, 10'000), "The most plans to keep."},
       {"focus", bind_weights(search.focus), "What a unit of each objective is worth, in one currency."}});
}

Binding bind_forecast(ForecastSettings& forecast) {
  constexpr double day = 86'400;
  Binding period =
      bind::checked(number(forecast.period_seconds, {60, 7 * day, bind::Suffix::duration}), [&forecast] {
        return static_cast<double>(forecast.period()) == forecast.period_seconds ? ""
                                                                                 : "is not whole seconds";
      });
  period.schema = schema::with(period.schema, R"({"type": ["integer", "string"]})");
  return object(
      {{"periods", bind::whole(forecast.periods, 1, 10'000), "The periods ahead."},
       {"period_seconds", period,
        "The length of each, from a minute to 7 days: whole seconds, or such as 30m or 1h."},
       {"quantile", number(forecast.quantile, quantiles),
        "How often a node's peak in a period should stay within the sum of its loads: 50% to 99.99%."},
       {"from_usage", bind::flag(forecast.from_usage), "Warns when there is no usage or forecast."}});
}

/// A list, or "a,b". `refuse` throws for a name that will not do, and `pattern` says which will.
Binding bind_name_list(std::vector<std::string>& names, void (*refuse)(std::string_view, const JsonField&),
                       const char* pattern) {
  return {
      [&names, refuse](const JsonField& field) {
        for (const JsonField& item : field.is(Kind::string) ? std::vector{field} : field.items()) {
          for (const std::string_view name : list_items(item.text(), ",; ")) {
            if (refuse != nullptr) refuse(name, item);
            names.emplace_back(name);
          }
        }
      },
      bind::list(names, bind::name).write,
      schema::with(schema::list_of(schema::matching(pattern)), R"({"type": ["array", "string", "null"]})")};
}

void refuse_unless_group_and_kind(std::string_view name, const JsonField& field) {
  if (std::ranges::count(name, '/') != 1 || list_items(name, "/").size() != 2)
    field.fail("is not an API group and a kind, with no version, such as ray.io/RayCluster");
}

Binding bind_assumed_size(AssumedSize& size) {
  return object({{"workload", bind::name(size.workload), bind::Need::required,
                  "Such as shop/Deployment/web, or the name of one pod or VM."},
                 {"requests", bind_resources(size.requests), bind::Need::required, "Of each of its pods."}});
}

std::string problem_with_strategy(const Settings& settings) {
  std::vector<std::string_view> known(built_in_strategies.begin(), built_in_strategies.end());
  for (const auto& [name, weights] : settings.strategies) known.push_back(name);
  const std::string& name = settings.choose.strategy;
  if (name.empty() || among(name, known)) return "";
  return fmt::format("has \"{:.80}\" for choose.strategy, which is not known; {}", name,
                     suggest(name, known));
}

}  // namespace

Binding bind_settings(Settings& settings, std::vector<bind::Member> first) {
  first.insert(
      first.end(),
      {{"allow", bind_allowances(settings.allow),
        "Holds to lift. With start-first, a new pod may start before the old one stops, and with cleanup, "
        "plans may clear stuck Terminating pods."},
       {"limits", bind_limits(settings.limits), "What every plan must respect."},
       {"prices", numbers_by_resource(settings.prices, rate),
        "The hourly price of a core, a GiB or a GPU, for nodes without a price of their own."},
       {"price_per_node", number(settings.price_per_node, rate),
        "Added to the price that prices gives a node."},
       {"occupancy", bind_occupancy(settings.occupancy),
        "A hot spot costs a*x + b*x^2, where x = load / capacity - knee. By resource, or one curve for all "
        "but gpu."},
       {"utilization", bind_utilization(settings.utilization),
        "Each resource's weight in the mean. One at least is above 0."},
       {"loss", bind_loss(settings.loss), "What one move costs."},
       {"health", bind_health(settings.health), "How nodes and clusters are graded."},
       {"resolution", bind_weights(settings.resolution),
        "By objective, the difference below which two plans count as equal. 0 chooses by the snapshot."},
       {"strategies", bind_strategies(settings.strategies),
        "Named weights for choose --strategy. One weight at least of each is above 0."},
       {"search", bind_search(settings.search), "How much is searched."},
       {"forecast", bind_forecast(settings.forecast), "How measured usage becomes a forecast."},
       {"partitions", bind_partitions(settings.partitions), "Groups of nodes, as in YARN's node labels."},
       {"queues", bind_queues(settings.queues), "The queues under the root: a list, or a map by name."},
       {"queue_label", bind::text(settings.own_queue_label),
        "A pod label that names the pod's queue, beside stowage/queue."},
       bind::Member("controllers",
                    bind_name_list(settings.controllers, refuse_unless_group_and_kind, "^[^/]+/[^/]+$"),
                    "Further controllers that replace an evicted pod with an equal one, each as group/Kind.")
           .written_if(!settings.controllers.empty()),
       bind::Member("schedulers", bind_name_list(settings.schedulers, nullptr, ""),
                    "Further names under which the stock scheduler runs.")
           .written_if(!settings.schedulers.empty())});
  std::ranges::move(guard_rail_members(settings), std::back_inserter(first));
  first.push_back(bind::Member("choose", bind_choice(settings.choose), "How one plan of a run is chosen.")
                      .written_if(settings.choose != ChoiceSettings{}));
  first.push_back(bind::Member("provision", bind_provision_settings(settings.provision),
                               "Which nodes a plan may add with --catalog, and what nodes cost.")
                      .written_if(settings.provision != ProvisionSettings{}));
  first.push_back(
      bind::Member("what_if", bind::list(settings.what_if, bind_assumed_size),
                   "Sizes that optimize assumes. Its plans are refused until the cluster has them.")
          .written_if(!settings.what_if.empty()));
  return bind::checked(object(std::move(first)), [&settings] { return problem_with_strategy(settings); });
}

}  // namespace stowage
