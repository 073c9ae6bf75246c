#include "formats/kubernetes/kind.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

namespace stowage {
namespace {

struct KindName {
  std::string_view name;
  std::string_view dotted_group;
};

constexpr std::array<KindName, 7> kind_names = {{{"Node", ""},
                                                 {"Pod", ""},
                                                 {"PodDisruptionBudget", ""},
                                                 {"PersistentVolume", ""},
                                                 {"PersistentVolumeClaim", ""},
                                                 {"Namespace", ""},
                                                 {"CSINode", "storage.k8s.io"}}};

/// The API group if it has a dot, as that of a custom resource always has. Otherwise empty.
std::string_view dotted_group(std::string_view api_version) {
  const std::string_view group = api_version.substr(0, api_version.find('/'));
  return group != api_version && group.find('.') != std::string_view::npos ? group : "";
}

ObjectKind kind_named(std::string_view name, std::string_view api_version) {
  const std::string_view group = dotted_group(api_version);
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto* found = std::ranges::find_if(kind_names, [&](const KindName& known) {
    return std::ranges::equal(name, known.name, {}, lower, lower) &&
           (group.empty() || group == known.dotted_group);
  });
  return static_cast<ObjectKind>(found - kind_names.begin());
}

}  // namespace

std::string_view name_of(ObjectKind kind) { return kind_names.at(static_cast<std::size_t>(kind)).name; }

bool is_namespaced(ObjectKind kind) {
  return kind == ObjectKind::pod || kind == ObjectKind::budget || kind == ObjectKind::claim;
}

std::optional<ObjectKind> stated_kind(Field object) {
  const std::string_view name = scalar_in(object.peek("kind"));
  if (name.empty()) return std::nullopt;
  const std::string_view api_version = scalar_in(object.peek("apiVersion"));
  const ObjectKind kind = kind_named(name, api_version);
  if (kind == ObjectKind::other && dotted_group(api_version).empty()) {
    if (const auto meant = kind_by_shape(object)) {
      object["kind"].refuse(fmt::format("is not a known kind; did you mean \"{}\"?", name_of(*meant)));
    }
  }
  return kind;
}

std::optional<ObjectKind> kind_of_items(Field list) {
  std::string_view name = scalar_in(list.peek("kind"));
  if (name == "List" || !name.ends_with("List")) return std::nullopt;
  name.remove_suffix(4);
  return kind_named(name, scalar_in(list.peek("apiVersion")));
}

std::optional<ObjectKind> kind_by_shape(Field object) {
  const Field spec = object.peek("spec");
  const Field status = object.peek("status");
  if (!object.peek("metadata").is_object()) return std::nullopt;
  if (spec.peek("containers")) return ObjectKind::pod;
  if (status.peek("nodeInfo") || status.peek("allocatable") || status.peek("capacity").peek("cpu")) {
    return ObjectKind::node;
  }
  if (status.peek("disruptionsAllowed") || spec.peek("minAvailable") || spec.peek("maxUnavailable")) {
    return ObjectKind::budget;
  }
  if (spec.peek("capacity").peek("storage")) return ObjectKind::volume;
  if (spec.peek("volumeName") || spec.peek("accessModes")) return ObjectKind::claim;
  if (spec.peek("drivers")) return ObjectKind::csi_node;
  if (spec.peek("finalizers") || scalar_in(status.peek("phase")) == "Active") return ObjectKind::space;
  return std::nullopt;
}

}  // namespace stowage
