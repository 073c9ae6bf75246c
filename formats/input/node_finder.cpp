#include "formats/input/node_finder.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace stowage {
namespace {

/// "https://[::1]:9100/metrics" is "::1".
std::string_view host_in(std::string_view text) {
  if (const auto scheme = text.find("://"); scheme != std::string_view::npos) {
    text.remove_prefix(scheme + 3);
    text = text.substr(0, text.find('/'));
  }
  if (text.starts_with('[')) return text.substr(1, text.find(']') - 1);
  return std::ranges::count(text, ':') == 1 ? text.substr(0, text.find(':')) : text;
}

/// Empty for a name with no domain, and for an IP address.
std::string_view without_domain(std::string_view host) {
  const std::size_t dot = host.find('.');
  const bool numeric = host.find_first_not_of("0123456789.") == std::string_view::npos;
  return dot == std::string_view::npos || numeric ? "" : host.substr(0, dot);
}

}  // namespace

NodeFinder::NodeFinder(const Snapshot& snapshot) : snapshot_(snapshot) {
  for (int at = 0; at < std::ssize(snapshot.nodes); ++at) {
    const auto enter = [at](Index& index, std::string_view name) {
      if (name.empty()) return;
      std::optional<int>& entry = index.emplace(caseless(name), at).first->second;
      if (entry != at) entry.reset();
    };
    const Node& node = snapshot.nodes[at];
    std::vector<std::string> names = node.addresses;
    names.push_back(node.name);
    if (const auto label = node.labels.find("kubernetes.io/hostname"); label != node.labels.end())
      names.push_back(label->second);
    for (const std::string& name : names) {
      enter(names_, name);
      enter(short_names_, without_domain(name));
    }
  }
}

std::optional<int> NodeFinder::find(std::string_view text) const {
  if (const auto exact = snapshot_.find_node(text)) return exact;
  const std::string lower = caseless(text);
  const std::string_view host = host_in(lower);
  for (const std::string_view name : {std::string_view(lower), host}) {
    if (const auto found = names_.find(name); found != names_.end()) return found->second;
  }
  if (const auto found = short_names_.find(host); found != short_names_.end()) return found->second;
  // Only one side may lack its domain: web.east and web.west are two machines.
  const auto found = names_.find(without_domain(host));
  if (found == names_.end() || !found->second) return std::nullopt;
  return without_domain(snapshot_.nodes[*found->second].name).empty() ? found->second : std::nullopt;
}

}  // namespace stowage
