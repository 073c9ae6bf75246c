// Adds and removes nodes by the operator's own commands, which read the node as JSON on standard input.

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "cluster/platform.hpp"
#include "live/client/members.hpp"
#include "live/client/subprocess.hpp"
#include "live/client/url.hpp"
#include "live/providers/objects.hpp"
#include "live/providers/provider.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr int no_capacity_status = 75;  ///< EX_TEMPFAIL.

json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }

json described(const NodeOrder& order) {
  return {{"key", text_or_null(order.key)},
          {"instance_type", text_or_null(order.instance_type)},
          {"zone", text_or_null(order.zone)},
          {"spot", order.spot},
          {"pool", text_or_null(order.group)}};
}

json described(const NodeRequest& request) {
  const Node& node = request.promised;
  json input = described(request.order);
  input.update({{"action", "add"},
                {"planned", request.order.planned},
                {"like", node.like},
                {"architecture", text_or_null(std::string(architecture_of(node)))},
                {"labels", {{order_mark, request.order.key}}},
                {"taints", json::array()}});
  // The kubelet and the cloud set those of Kubernetes' own.
  for (const auto& [key, value] : node.labels) {
    if (!std::string_view(key).substr(0, key.find('/')).ends_with("kubernetes.io") && value != node.name &&
        key != order_mark)
      input["labels"][key] = value;
  }
  for (const Taint& taint : node.taints)
    input["taints"].push_back(
        {{"key", taint.key}, {"value", taint.value}, {"effect", name_of(taint.effect)}});
  return input;
}

/// The name in a JSON object that is all of the output, or its last line.
std::string name_printed(const std::string& output) {
  json answer = json::parse(output, nullptr, false);
  if (const auto lines = list_items(output, "\n"); !answer.is_object() && !lines.empty())
    answer = json::parse(lines.back(), nullptr, false);
  return text_in(answer, "name");
}

class NodeCommands final : public Provider {
 public:
  NodeCommands(const ApplyOptions& options, const PatientApi& api) : options_(options), api_(api) {
    if (trimmed(options.provider.remove_command).empty())
      throw InputError("--provider command needs --remove-node-command, if only to give a new node back");
  }

  std::string name() const override { return "command"; }
  bool is_slow() const override { return true; }
  bool may_leave_unmarked() const override { return true; }

  void assign(std::span<NodeRequest> requests, const Snapshot& /*snapshot*/) override {
    if (trimmed(options_.provider.add_command).empty())
      throw InputError("the plan adds nodes, so --provider command needs --add-node-command");
    for (NodeRequest& request : requests) request.order.group = request.promised.pool;
  }

  std::string add(const NodeRequest& request) override {
    if (!follow(request.order).node.empty()) return "";
    const SubprocessResult result = run(options_.provider.add_command, described(request));
    if (result.status == no_capacity_status)
      throw ProviderRefusal("the add command says that there is no capacity");
    if (!result.problem.empty()) throw ProviderRefusal("the add command " + result.problem);
    return name_printed(result.output);
  }

  Delivery follow(const NodeOrder& order) override {
    const std::vector<json> nodes = fetch_objects(
        api_, "/api/v1/nodes?labelSelector=" + url_escaped(fmt::format("{}={}", order_mark, order.key)));
    if (nodes.size() > 1)
      return {.failure = fmt::format("{} nodes have the label {}={}", nodes.size(), order_mark, order.key)};
    if (!nodes.empty()) return {metadata_text(nodes.front(), "name")};
    if (!order.node.empty()) return {order.node};
    return {.awaited = fmt::format("no node has registered with the label {}={}", order_mark, order.key)};
  }

  void give_back(const NodeOrder& order, const json& node) override {
    if (node.is_null() && !follow(order).failure.empty())
      throw ProviderRefusal("several nodes have its key, and some may be in use");
    run_removal(order, node);
  }

  void check_removal(const json& /*node*/) override {}

  void remove(const json& node) override {
    run_removal({.key = label_text(node, order_mark),
                 .instance_type = label_text(node, "node.kubernetes.io/instance-type"),
                 .zone = label_text(node, "topology.kubernetes.io/zone")},
                node);
  }

 private:
  /// Once begun, a command is left to end: a cloud's tool that is killed may leave a machine half made.
  SubprocessResult run(const std::string& command, const json& input) const {
    const auto limit = std::chrono::duration_cast<std::chrono::milliseconds>(options_.provider.node_timeout);
    return run_subprocess({.words = {"/bin/sh", "-c", command},
                           .time_limit = limit,
                           .input = input.dump() + "\n",
                           .own_group = true},
                          {});
  }

  void run_removal(const NodeOrder& order, const json& node) {
    json input = described(order);
    input.erase("spot");
    input.erase("pool");
    const json& labels = member(member(node, "metadata"), "labels");
    input.update({{"action", "remove"},
                  {"name", text_or_null(metadata_text(node, "name"))},
                  {"uid", text_or_null(metadata_text(node, "uid"))},
                  {"provider_id", text_or_null(provider_id_of(node))},
                  {"labels", labels.is_null() ? json::object() : labels}});
    const SubprocessResult result = run(options_.provider.remove_command, input);
    if (!result.problem.empty()) throw ProviderRefusal("the remove command " + result.problem);
  }

  const ApplyOptions& options_;
  const PatientApi& api_;
};

}  // namespace

std::unique_ptr<Provider> make_node_commands(const ApplyOptions& options, const PatientApi& api) {
  return std::make_unique<NodeCommands>(options, api);
}

}  // namespace stowage
