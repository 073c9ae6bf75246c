#pragma once

#include <gmock/gmock.h>

#include "formats/snapshot_reader.hpp"
#include "tests/live/client_mock.hpp"
#include "tests/support/process.hpp"

namespace stowage::testing {

/// Runs `stowage snapshot` on a cluster of one node, with a day of history from some Prometheus.
class WithHistory : public ::testing::Test {
 protected:
  Finished snapshot_from(const std::string& url, const Words& options = {}) const {
    Words words = {STOWAGE_COMMAND,
                   "snapshot",
                   "-o",
                   file,
                   "--kubeconfig",
                   api.connection().kubeconfig,
                   "--no-metrics",
                   "--prometheus",
                   url,
                   "--history",
                   "1d"};
    words.insert(words.end(), options.begin(), options.end());
    return Process(words).wait();
  }

  LoadedSnapshot taken() const { return read_snapshot({&file, 1}); }

  Scratch folder;
  std::filesystem::path file = folder.path() / "cluster.json";
  MockServer api{[](MockRequest& request) {
    return page_of(nlohmann::json::parse(request.path != "/api/v1/nodes" ? "[]" : R"([
      {"metadata": {"name": "a"}, "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110"}}}])"));
  }};
  ScopedVariable no_token{"STOWAGE_PROMETHEUS_TOKEN", std::nullopt};
  ScopedVariable no_password{"STOWAGE_PROMETHEUS_PASSWORD", std::nullopt};
};

}  // namespace stowage::testing
