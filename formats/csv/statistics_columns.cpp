#include "formats/csv/statistics_columns.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace stowage {
namespace {

/// "MemoryUsageGB" and "memory_usage_gb" both have "usage".
std::vector<std::string> title_words(std::string_view title) {
  std::vector<std::string> words(1);
  unsigned char before = 0;
  for (const unsigned char letter : title) {
    if (std::isalpha(letter) == 0 || (std::isupper(letter) != 0 && std::islower(before) != 0))
      words.emplace_back();
    if (std::isalpha(letter) != 0) words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  return words;
}

}  // namespace

std::optional<ResourceColumn> maximum_column(std::string_view title) {
  const std::string name = folded(title);
  if (!name.starts_with("max") || is_statistic(title)) return std::nullopt;
  ResourceColumn column = ResourceColumn::named(name.substr(name.starts_with("maximum") ? 7 : 3));
  if (kind_of(column.resource) == ResourceKind::other) return std::nullopt;
  // Proxmox's own names, which it gives in bytes.
  if (name == "maxmem" || name == "maxdisk") column.unit = Unit{};
  return column;
}

bool is_statistic(std::string_view title) {
  // An extended resource is called what its vendor likes.
  if (title.find('/') < title.find_first_of(" (") && title.find('.') < title.find('/')) return false;
  if (among(folded(title), {"vmid", "pid", "template", "netin", "netout", "diskread", "diskwrite", "memhost",
                            "cgroupmode", "maxswap"}) ||
      folded(title).starts_with("pressure")) {
    return true;
  }
  if (title.find('%') != std::string_view::npos &&
      kind_of(ResourceColumn::named(title).resource) != ResourceKind::other)
    return true;
  return std::ranges::any_of(title_words(title), [](const std::string& word) {
    return among(word,
                 {"used", "usage", "util", "utilization", "utilisation", "consumed", "free", "uptime", "id"});
  });
}

}  // namespace stowage
