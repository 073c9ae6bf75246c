#include "tests/live/rig/fake_cloud.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/live/rig/objects.hpp"

namespace stowage::testing {
namespace {

constexpr const char* definitions_path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// Null when it cannot be had.
Json real_definition(const ControlPlane& rig, const std::string& file) {
  const char* given = std::getenv("STOWAGE_CRDS");
  const std::filesystem::path path =
      (given == nullptr ? shared_path("data/crds") : given) / std::filesystem::path(file);
  if (!exists(path)) return nullptr;
  return Json::parse(
      rig.kubectl({"create", "--dry-run=client", "--validate=false", "-o", "json", "-f", path}).out);
}

/// Serves that version alone, and leaves no object of the kind.
void define(const ControlPlane& rig, const std::string& group, const std::string& version,
            const std::string& kind, const std::string& plural) {
  const bool has_namespace = group != "karpenter.sh";
  const std::string name = plural + "." + group;
  const std::string path = fmt::format("{}/{}", definitions_path, name);
  const std::string objects =
      fmt::format("/apis/{}/{}/{}{}", group, version, has_namespace ? "namespaces/default/" : "", plural);
  if (rig.has(objects)) return rig.remove(objects);
  rig.remove(path);
  eventually([&] { return !rig.has(path); });
  Json definition = real_definition(rig, fmt::format("{}_{}.yaml", group, plural));
  fmt::print("{} {} has {}\n", name, version,
             definition.is_null() ? "a schema of our own" : "its real schema");
  if (definition.is_null()) {
    definition = Json::parse(R"({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
      "spec": {"versions": [{"served": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema":
        {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}})");
    definition["metadata"]["name"] = name;
    definition["spec"]["versions"][0]["name"] = version;
    definition["spec"].update({{"group", group},
                               {"scope", has_namespace ? "Namespaced" : "Cluster"},
                               {"names", {{"kind", kind}, {"plural", plural}}}});
  }
  Json& versions = definition["spec"]["versions"];
  versions = Json::array({*std::find_if(versions.begin(), versions.end(),
                                        [&](const Json& each) { return each.at("name") == version; })});
  versions[0]["storage"] = true;
  rig.create(definition);
  if (!eventually([&] { return rig.request("GET", objects).status == 200; }))
    throw std::runtime_error(name + " is not served");
}

Json claim_spec() {
  return Json::parse(R"({
    "nodeClassRef": {"group": "example.com", "kind": "CloudClass", "name": "usual"}, "expireAfter": "100h",
    "startupTaints": [{"key": "example.com/starting", "effect": "NoSchedule"}],
    "requirements": [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["east", "west"], "minValues": 2},
                     {"key": "example.com/team", "operator": "In", "values": ["red", "blue"]}]})");
}

Words prepared(const ControlPlane& rig, const std::string& provider, const std::string& version) {
  if (provider == "karpenter") {
    define(rig, "karpenter.sh", "v1", "NodeClaim", "nodeclaims");
    define(rig, "karpenter.sh", "v1", "NodePool", "nodepools");
    Json pool =
        Json::parse(R"({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "general",
      "annotations": {"karpenter.sh/nodepool-hash": "42", "karpenter.sh/nodepool-hash-version": "v3"}},
      "spec": {"template": {"metadata": {"labels": {"tier": "general"}, "annotations": {"example.com/note": "hi"}}}}})");
    pool["spec"]["template"]["spec"] = claim_spec();
    rig.create(pool);
  }
  if (provider == "cluster-api") {
    define(rig, "cluster.x-k8s.io", version, "MachineDeployment", "machinedeployments");
    define(rig, "cluster.x-k8s.io", version, "MachineSet", "machinesets");
    define(rig, "cluster.x-k8s.io", version, "Machine", "machines");
  }
  return {provider, version};
}

std::set<std::string> open_nodes(const ControlPlane& rig) {
  std::set<std::string> names;
  for (const Json& node : rig.items("/api/v1/nodes")) {
    if (node.at("spec").value("taints", Json::array()).empty()) names.insert(name_of(node));
  }
  return names;
}

}  // namespace

FakeCloud::FakeCloud(const ControlPlane& rig, const std::string& provider, const std::string& version)
    : Neighbour(rig, "fake-cloud", prepared(rig, provider, version)),
      provider_(provider),
      version_(version) {}

std::string FakeCloud::command(const std::string& action) const {
  return fmt::format("python3 -B '{}' '{}' '{}' {}", source_path("tests/live/rig/fake-cloud").string(),
                     rig_.folder().string(), out_.path().string(), action);
}

Words FakeCloud::options() const {
  if (provider_ != "command") return {"--provider", provider_};
  return {"--provider",     provider_, "--add-node-command", command("add"), "--remove-node-command",
          command("remove")};
}

std::string FakeCloud::machine_path(const std::string& resource, const std::string& name) const {
  return fmt::format("/apis/cluster.x-k8s.io/{}/namespaces/default/{}{}{}", version_, resource,
                     name.empty() ? "" : "/", name);
}

void FakeCloud::offer(const std::string& type) const {
  if (provider_ != "cluster-api" || rig_.has(machine_path("machinedeployments", type))) return;
  Json deployment =
      Json::parse(R"({"kind": "MachineDeployment", "metadata": {"namespace": "default"}, "spec": {
    "clusterName": "ours", "replicas": 0, "selector": {"matchLabels": {"cluster.x-k8s.io/cluster-name": "ours"}},
    "template": {"spec": {"clusterName": "ours", "failureDomain": "east", "bootstrap": {"dataSecretName": "join"},
      "infrastructureRef": {"apiGroup": "example.com", "apiVersion": "example.com/v1", "kind": "Template"}}}}})");
  deployment["apiVersion"] = "cluster.x-k8s.io/" + version_;
  deployment["metadata"]["name"] = deployment["spec"]["template"]["spec"]["infrastructureRef"]["name"] = type;
  deployment["metadata"]["annotations"]["capacity.cluster-autoscaler.kubernetes.io/labels"] =
      "node.kubernetes.io/instance-type=" + type;
  rig_.create(deployment);
}

std::string FakeCloud::add_node(const std::string& type) const {
  const std::set<std::string> before = open_nodes(rig_);
  const Json labels = {{"node.kubernetes.io/instance-type", type}, {"topology.kubernetes.io/zone", "east"}};
  if (provider_ == "karpenter") {
    Json claim = {{"apiVersion", "karpenter.sh/v1"}, {"kind", "NodeClaim"}, {"spec", claim_spec()}};
    claim["metadata"] = {{"generateName", "general-"}, {"labels", labels}};
    claim["metadata"]["labels"].update({{"karpenter.sh/nodepool", "general"}, {"example.com/team", "blue"}});
    rig_.create(claim);
  } else if (provider_ == "cluster-api") {
    offer(type);
    const std::string path = machine_path("machinedeployments", type);
    rig_.patch(path, {{"spec", {{"replicas", rig_.get(path).at("spec").at("replicas").get<int>() + 1}}}});
  } else {
    const Json request = {{"key", "theirs"}, {"labels", labels}, {"instance_type", type}, {"zone", "east"}};
    Process({"sh", "-c", command("add")}, {.in = out_.write("theirs.json", request.dump())}).wait();
  }
  std::string name;
  eventually([&] {
    for (const std::string& each : open_nodes(rig_)) name = before.contains(each) ? name : each;
    return !name.empty();
  });
  if (name.empty()) throw std::runtime_error("the cloud gave no node: " + process_.err());
  // The provider's own object may lag behind its node.
  eventually([&] {
    return provider_ == "command" ||
           rig_.items(provider_ == "karpenter" ? claims_path : machine_path("machines"))
                   .dump()
                   .find("fake://" + name) != std::string::npos;
  });
  return name;
}

Words FakeCloud::machines() const {
  std::multiset<std::string> types;
  for (const std::string& call : calls()) {
    const std::size_t start = call.find(' ') + 1;
    const std::string type = call.substr(start, call.find(' ', start) - start);
    if (call.starts_with("launch")) {
      types.insert(type);
    } else {
      types.extract(type);
    }
  }
  return {types.begin(), types.end()};
}

}  // namespace stowage::testing
