#include "service/agent/events.hpp"

#include <ctime>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "live/client/url.hpp"

namespace stowage {

void Events::write(const std::string& space, const Subject& subject, const std::string& reason,
                   const std::string& message, const char* type) const {
  const std::string time = describe_time(std::time(nullptr));
  const nlohmann::json event = {{"metadata", {{"generateName", "stowage-"}}},
                                {"involvedObject",
                                 {{"apiVersion", "v1"},
                                  {"kind", subject.kind},
                                  {"namespace", subject.kind == "Node" ? "" : space},
                                  {"name", subject.name.substr(subject.name.find('/') + 1)},
                                  {"uid", subject.uid}}},
                                {"reason", reason},
                                {"message", printable(fmt::format("{:.1000}", message))},
                                {"type", type},
                                {"source", {{"component", "stowage"}}},
                                {"count", 1},
                                {"firstTimestamp", time},
                                {"lastTimestamp", time}};
  try {
    const ApiReply reply =
        client_.send({"POST", fmt::format("/api/v1/namespaces/{}/events", url_escaped(space)), event.dump()});
    if (!reply.ok()) throw ApiError(reply.status, reply.message());
  } catch (const ApiError& error) {
    warn_(fmt::format("an Event could not be written: {}", error.what()));
  }
}

void Events::tell_of_move(const MoveReport& move) const {
  const Move& planned = move.planned;
  const std::string space = planned.pod.substr(0, planned.pod.find('/'));
  const Subject pod{"Pod", planned.pod, planned.uid};
  if (planned.from.empty()) return write(space, pod, "Placed", "Stowage made room for it on " + move.landed);
  write(space, pod, "Moved",
        fmt::format("Stowage moved it from {} to {}, where it is {}{}", planned.from, move.landed,
                    move.replacement, planned.start_first ? ", which started first" : ""));
}

/// A kubelet gives its node's name for the UID too, and that is where `kubectl describe` looks.
void Events::tell_of_nodes(const ApplyReport& report) const {
  const auto tell = [&](const std::string& node, const char* reason, const std::string& message) {
    write("default", {"Node", node, node}, reason, message);
  };
  for (const AddedNode& node : report.added) {
    if (node.state == AddedNode::State::kept)
      tell(node.name, "Added", "Stowage added it, as a " + node.instance_type);
  }
  for (const std::string& node : report.released) tell(node, "Released", "Stowage emptied and cordoned it");
  for (const std::string& node : report.removed) tell(node, "Removed", "Stowage emptied and removed it");
}

void Events::tell_of_stop(const std::string& space, const std::string& why) const {
  write(space, {"Namespace", space}, "Stopped", "Stowage has stopped itself: " + why, "Warning");
}

}  // namespace stowage
