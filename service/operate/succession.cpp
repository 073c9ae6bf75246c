#include "service/operate/succession.hpp"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <zlib.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/providers/objects.hpp"
#include "live/random_token.hpp"
#include "service/loop/stored_forms.hpp"

namespace stowage::service {
namespace {

using nlohmann::json;

constexpr std::size_t most_packed_bytes = 1'000'000;  ///< A ConfigMap holds 1 MiB.
constexpr std::size_t most_unpacked_bytes = std::size_t{1} << 30;
constexpr int rounds_handed_on = 200;

std::string packed(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, 0);
  if (compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
               text.size()) != Z_OK)
    throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

/// Empty for a ConfigMap that has never been written, as the chart makes it.
std::string memory_in(const json& config_map) {
  const std::string encoded = text_in(member(config_map, "binaryData"), "memory");
  if (encoded.empty()) return "";
  uLongf size = parse_number<uLongf>(text_in(member(config_map, "data"), "bytes")).value_or(0);
  std::string text(std::min<std::size_t>(size, most_unpacked_bytes), 0);
  std::string bytes;
  if (size > text.size() || !absl::Base64Unescape(encoded, &bytes) ||
      uncompress(reinterpret_cast<Bytef*>(text.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK)
    throw InputError("it cannot be unpacked");
  return text;
}

}  // namespace

Succession::Succession(Service& service, const KubeClient& client, std::string cluster,
                       const std::string& space, Service::Log warn)
    : service_(service),
      client_(client),
      cluster_(std::move(cluster)),
      collection_(fmt::format("/api/v1/namespaces/{}/configmaps", url_escaped(space))),
      warn_(std::move(warn)),
      token_(random_token(8)) {
  const ApiReply reply = client_.send({.path = fmt::format("{}/{}", collection_, loop_object_name)});
  if (reply.status == 404) return;
  const json config_map = reply.json();
  version_ = metadata_text(config_map, "resourceVersion");
  try {
    if (const std::string text = memory_in(config_map); !text.empty()) restore(text);
  } catch (const InputError& error) {
    throw InputError(
        {.object = fmt::format("ConfigMap {}/{}", space, loop_object_name)},
        fmt::format("is damaged, as {}. Remove its binaryData, and the loop begins with no memory",
                    error.what()));
  }
}

/// The text is a line for the ledger, one for the sightings, and one for each round, with the latest first.
void Succession::restore(const std::string& text) {
  const std::vector<std::string_view> lines = list_items(text, "\n");
  if (lines.size() < 2) throw InputError("it is cut short");
  const LoopRecord loop{cluster_, std::string(lines[0]), std::string(lines[1])};
  parse_ledger(loop.ledger);
  parse_sightings(loop.sightings);
  std::vector<RoundRecord> rounds;
  for (std::size_t line = lines.size(); line-- > 2;) rounds.push_back(parse_round(std::string(lines[line])));
  service_.run([&](Engine& engine, Time now) { engine.loops.restore(loop, rounds, now); });
}

void Succession::save() {
  std::int64_t revision = 0;
  std::string ledger;
  std::string sightings;
  std::string rounds;
  service_.run([&](Engine& engine, Time) {
    revision = engine.loops.revision();
    if (revision == saved_revision_) return;
    ledger = stored_form(engine.loops.ledger_of(cluster_));
    sightings = engine.loops.sightings_of(cluster_);
    for (const RoundRecord& round : engine.store.rounds({.cluster = cluster_, .limit = rounds_handed_on}))
      rounds += stored_form(round) + "\n";
  });
  if (revision == saved_revision_) return;
  std::string text = fmt::format("{}\n{}\n{}", ledger, sightings.empty() ? "{}" : sightings, rounds);
  std::string bytes = packed(text);
  if (bytes.size() > most_packed_bytes) {
    warn_(
        "the history of replicas is too large for a ConfigMap, so another leader would have to learn the "
        "daily peak anew");
    text = fmt::format("{}\n{{}}\n{}", ledger, rounds);
    bytes = packed(text);
  }
  const std::string path = fmt::format("{}/{}", collection_, loop_object_name);
  json object = {{"metadata", {{"name", loop_object_name}}},
                 {"data", {{"bytes", std::to_string(text.size())}, {"writer", token_}}},
                 {"binaryData", {{"memory", absl::Base64Escape(bytes)}}}};
  if (!version_.empty()) object["metadata"]["resourceVersion"] = version_;
  const ApiReply reply = version_.empty() ? client_.send({"POST", collection_, object.dump()})
                                          : client_.send({"PATCH", path, object.dump(), merge_patch});
  if (reply.status == 404 && !version_.empty()) version_.clear();
  if (reply.status == 409) {
    // Helm may have touched it, or a write of ours may have had no answer.
    const json latest = client_.send({.path = path}).json();
    if (saved_revision_ >= 0 && text_in(member(latest, "data"), "writer") != token_) throw Superseded();
    version_ = metadata_text(latest, "resourceVersion");
    throw ApiError(0, "the loop's ConfigMap changed while it was being written");
  }
  version_ = metadata_text(reply.json(), "resourceVersion");
  saved_revision_ = revision;
}

}  // namespace stowage::service
