#include "service/agent/state_report.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/output/write_file.hpp"
#include "live/client/client.hpp"
#include "live/client/url.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {
namespace {

/// Only its owner may read it, and it ends with this object.
class PrivateFolder {
 public:
  PrivateFolder() : path_(std::filesystem::temp_directory_path() / "stowage-agent-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) fail_to_write(path_, errno);
  }
  ~PrivateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;

  std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

std::string gzipped_snapshot(const Connection& connection) {
  const PrivateFolder folder;
  const std::filesystem::path file = folder.path() / "state.json.gz";
  take_snapshot(connection, {}, file);
  std::string bytes(std::filesystem::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw InputError({file}, "cannot be read back");
  return bytes;
}

}  // namespace

void report_state(const ServiceClient& service, const AgentOptions& options, const std::stop_token& stop) {
  std::string query;
  for (const auto& [key, value] : options.labels)
    query += fmt::format("{}label={}%3D{}", query.empty() ? '?' : '&', url_escaped(key), url_escaped(value));
  service.send({.method = "PUT",
                .path = fmt::format("/v1/clusters/{}/state{}", url_escaped(options.cluster), query),
                .headers = {{"Content-Type", "application/octet-stream"}},
                .body = gzipped_snapshot(options.apply.connection),
                .patience = std::chrono::minutes(2),
                .stop = stop});
}

}  // namespace stowage
