#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "live/steering/methods.hpp"

namespace stowage::admission {
namespace {

using nlohmann::json;

// CEL refuses an expression of over 100,000 characters.
constexpr std::size_t longest_list = 50'000;

// The workloads that a pod belongs to: its controller, and the Deployment that a ReplicaSet is named after.
constexpr const char* controllers =
    "object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))";
constexpr const char* hash_suffix = "'-' + object.metadata.?labels['pod-template-hash'].orValue('/')";
constexpr const char* owners =
    "variables.controllers.map(o, request.namespace + '/' + o.kind + '/' + o.name) + "
    "variables.controllers.filter(o, o.kind == 'ReplicaSet' && o.name.endsWith(variables.suffix))"
    ".map(o, request.namespace + '/Deployment/' + o.name.substring(0, size(o.name) - "
    "size(variables.suffix)))";

/// A JSON string is a CEL string with the same value, whatever it holds.
std::string literal(std::string_view text) { return json(text).dump(); }

std::vector<std::string> lists_of(const std::set<std::string>& workloads) {
  std::vector<std::string> lists;
  for (const std::string& workload : workloads) {
    if (lists.empty() || lists.back().size() > longest_list) lists.emplace_back();
    lists.back() += (lists.back().empty() ? "" : ",") + literal(workload);
  }
  return lists;
}

json variables(const std::set<std::string>& workloads, const std::string& space) {
  json all;
  const auto define = [&](const std::string& name, const std::string& expression) {
    all.push_back({{"name", name}, {"expression", expression}});
  };
  define("controllers", controllers);
  define("suffix", hash_suffix);
  define("owners", owners);
  define("probe", fmt::format("request.namespace == {} && object.metadata.?annotations[{}].hasValue()",
                              literal(space), literal(probe_annotation)));
  std::vector<std::string> reasons{"variables.probe"};
  for (const std::string& list : lists_of(workloads)) {
    const std::string name = fmt::format("listed{}", reasons.size());
    define(name, fmt::format("variables.owners.exists(owner, owner in [{}])", list));
    reasons.push_back("variables." + name);
  }
  define("wanted", fmt::format("{}", fmt::join(reasons, " || ")));
  return all;
}

json mutation(const std::string& expression) {
  return {{"patchType", "JSONPatch"}, {"jsonPatch", {{"expression", expression}}}};
}

json policy_spec(const std::set<std::string>& workloads, const std::string& space,
                 const std::string& marker) {
  const std::string gate = literal(steering_gate);
  json spec = {{"failurePolicy", "Ignore"}, {"reinvocationPolicy", "Never"}};
  spec["matchConstraints"] = {{"resourceRules", pod_rules()},
                              {"namespaceSelector", namespace_selector(workloads, space)}};
  // The API server refuses a pod that has both a node and a gate.
  spec["matchConditions"][0] = {{"name", "unbound"},
                                {"expression", "object.spec.?nodeName.orValue('') == ''"}};
  spec["matchConditions"][1] = {
      {"name", "ungated"},
      {"expression", fmt::format("!object.spec.?schedulingGates.orValue([]).exists(g, g.name == {})", gate)}};
  spec["variables"] = variables(workloads, space);
  spec["mutations"][0] = mutation(
      fmt::format("!variables.wanted ? [] : has(object.spec.schedulingGates)"
                  " ? [JSONPatch{{op: 'add', path: '/spec/schedulingGates/-', value: {{'name': {0}}}}}]"
                  " : [JSONPatch{{op: 'add', path: '/spec/schedulingGates', value: [{{'name': {0}}}]}}]",
                  gate));
  spec["mutations"][1] =
      mutation(fmt::format("variables.probe && has(object.spec.schedulingGates) ? [JSONPatch{{op: 'add', "
                           "path: {}, value: {}}}] : []",
                           literal(probe_pointer), literal(marker)));
  return spec;
}

class PolicySteering final : public Steering {
 public:
  PolicySteering(const KubeClient& client, const std::vector<Resource>& resources, std::string space)
      : client_(client), binding_(resources.at(0)), policy_(resources.at(1)), space_(std::move(space)) {}

  std::string describe() const override { return "admission policy"; }

  void gate(const std::set<std::string>& workloads) override {
    // A dead process's webhook gates nothing, but would delay every new pod.
    if (!alone_ && permitted(client_, webhook_resource())) erase(client_, webhook_resource());
    alone_ = true;
    const auto install = [&](const std::string& marker) {
      put(client_, policy_, {{"spec", policy_spec(workloads, space_, marker)}});
      put(client_, binding_, {{"spec", {{"policyName", object_name}}}});
    };
    put_in_force(client_, space_, install,
                 "see that the MutatingAdmissionPolicy feature gate is on, or steer by webhook");
    gating_ = !workloads.empty();
  }

  void remove() override {
    // Should admission miss the deletion, as it can while the API server starts, what it keeps gates no real
    // pod.
    try {
      if (gating_) gate({});
    } catch (const ApiError& error) {
      if (error.transient()) throw;
    }
    erase(client_, binding_);
    erase(client_, policy_);
    await_no_gating(client_, space_);
  }

 private:
  const KubeClient& client_;
  Resource binding_;
  Resource policy_;
  std::string space_;
  bool alone_ = false;
  bool gating_ = false;
};

}  // namespace

std::unique_ptr<Steering> steer_by_policy(const KubeClient& client, const std::vector<Resource>& resources,
                                          const std::string& space) {
  return std::make_unique<PolicySteering>(client, resources, space);
}

}  // namespace stowage::admission
