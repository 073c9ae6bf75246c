#pragma once

#include <deque>

#include <gmock/gmock.h>

#include "tests/apps/process.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measured_dump.hpp"

namespace stowage::testing {

/// Four nodes of 8 cores and 32 GiB, and in the namespace "shop" the workloads that a test adds.
class SizedCluster : public ::testing::Test {
 protected:
  using Object = nlohmann::json;

  static constexpr std::int64_t now = 1'750'000'000;
  static constexpr double mebibyte = 1 << 20;

  SizedCluster() {
    for (const char* name : {"a", "b", "c", "d"}) {
      add({{"kind", "Node"},
           {"metadata", {{"name", name}, {"labels", {{"node.kubernetes.io/instance-type", "large"}}}}},
           {"status",
            {{"allocatable", {{"cpu", "8"}, {"memory", "32Gi"}, {"pods", "110"}}},
             {"conditions", {{{"type", "Ready"}, {"status", "True"}}}}}}});
    }
  }

  Object& add(Object object) {
    if (!object.contains("apiVersion")) object["apiVersion"] = "v1";
    return objects.emplace_back(std::move(object));
  }

  Object& add(const char* kind, const char* name, const char* spec) {
    return add({{"kind", kind},
                {"metadata", {{"name", name}, {"namespace", "shop"}}},
                {"spec", Object::parse(spec)}});
  }

  static Object container(const char* name, const char* cpu, const char* memory) {
    return {{"name", name}, {"resources", {{"requests", {{"cpu", cpu}, {"memory", memory}}}}}};
  }

  /// A Deployment's pods, one a node. Returns the first.
  Object& deploy(const std::string& name, const Object& containers, int replicas = 1) {
    const std::size_t first = objects.size();
    for (int replica = 0; replica < replicas; ++replica) {
      add({{"kind", "Pod"},
           {"metadata",
            {{"name", name + "-5d9-bcdf" + std::to_string(replica)},
             {"namespace", "shop"},
             {"labels", {{"pod-template-hash", "5d9"}, {"app", name}}},
             {"ownerReferences",
              {{{"apiVersion", "apps/v1"},
                {"kind", "ReplicaSet"},
                {"name", name + "-5d9"},
                {"controller", true}}}}}},
           {"spec",
            {{"nodeName", std::string(1, static_cast<char>('a' + replica))}, {"containers", containers}}}});
    }
    return objects[first];
  }

  /// Of a pod that an earlier rollout has replaced.
  void measure(const std::string& name, const std::string& container, const UseAt& millicores,
               const UseAt& mebibytes, int hours = 8 * 24) {
    add(usage_record("shop/" + name + "-7c8-x2x2z", container, "cpu", millicores, now, hours));
    add(usage_record("shop/" + name + "-7c8-x2x2z", container, "memory", mebibytes, now, hours));
  }

  /// It requests 2 cores and 4 GiB, and uses 200m and 500 MiB.
  Object& deploy_hoarder(const std::string& name = "web", int replicas = 1) {
    measure(name, "app", steadily(200), steadily(500));
    return deploy(name, Object::array({container("app", "2", "4Gi")}), replicas);
  }

  static Object& resources_of(Object& pod) { return pod["spec"]["containers"][0]["resources"]; }

  std::string dump() const {
    return folder.write("dump.json",
                        Object{{"kind", "List"}, {"apiVersion", "v1"}, {"items", objects}}.dump());
  }
  std::string file(const char* name) const { return folder.path() / name; }

  Finished run(const char* command, Words options = {}) const {
    options.insert(options.begin(), {command, dump()});
    return run_stowage(options);
  }

  Object printed(const char* command, Words options = {}) const {
    options.emplace_back("--json");
    const Finished done = run(command, options);
    EXPECT_EQ(done.status, 0) << done.err;
    return Object::parse(done.out);
  }

  Object advice(const Words& options = {}) const { return printed("rightsize", options).at(0); }

  Scratch folder;
  std::deque<Object> objects;
};

}  // namespace stowage::testing
