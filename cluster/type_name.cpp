#include "cluster/type_name.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace stowage {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view azure_prefix = "standard_";

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view without_leading(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

bool is_aws_size(std::string_view size) {
  return size.starts_with("metal") || among(without_leading(size, decimal_digits),
                                            {"nano", "micro", "small", "medium", "large", "xlarge"});
}

/// OpenStack's flavors have names such as "m1.small" too, and on any architecture. So only the series that
/// AWS is known to have count as its own.
bool is_aws_series(std::string_view series) {
  return among(series, {"a", "c",   "d",     "dl", "f", "g", "gr",  "h", "hpc", "i",  "im", "inf", "is",
                        "m", "mac", "mac-m", "p",  "r", "t", "trn", "u", "u-",  "vt", "x",  "z"});
}

bool is_gcp_size(std::string_view size) {
  return among(size.substr(0, size.find('-')),
               {"standard", "highmem", "highcpu", "megamem", "ultramem", "hypermem", "highgpu", "megagpu",
                "ultragpu", "edgegpu", "hightpu", "custom", "micro", "small", "medium"});
}

}  // namespace

TypeName::TypeName(std::string_view name) {
  const std::string lower = lower_case(name);
  const bool is_azure = lower.starts_with(azure_prefix);
  const std::string_view text = std::string_view(lower).substr(is_azure ? azure_prefix.size() : 0);
  const char separator = is_azure ? '_' : has_part(text, ".") ? '.' : '-';
  const std::string_view head = text.substr(0, text.find(separator));
  const std::string_view tail = text.substr(std::min(head.size() + 1, text.size()));
  const std::size_t digit = head.find_first_of(decimal_digits);
  if (digit == 0 || digit == std::string_view::npos) return;
  if (is_azure) {
    cloud = Cloud::azure;
  } else if (separator == '.' && is_aws_series(head.substr(0, digit)) && is_aws_size(tail)) {
    cloud = Cloud::aws;
  } else if (separator == '-' && digit <= 2 && is_gcp_size(tail)) {
    cloud = Cloud::gcp;
  } else {
    return;
  }
  series = head.substr(0, digit);
  // Azure's "E8-2s" has two of eight cores.
  options = without_leading(head.substr(digit), is_azure ? "0123456789-" : decimal_digits);
  family = head;
  size = tail;
  generation = is_azure ? 0 : head[digit] - '0';
}

std::string_view TypeName::architecture() const {
  switch (cloud) {
    case Cloud::aws:
      return family == "a1" || options.starts_with('g') || has_part(options, "-gb") ? "arm64" : "amd64";
    case Cloud::gcp:
      return options == "a" || family == "a4x" ? "arm64" : "amd64";
    case Cloud::azure:
      return has_part(options, "p") || has_part(size, "gb200") || has_part(size, "gb300") ? "arm64" : "amd64";
    case Cloud::unknown:
      break;
  }
  return "";
}

bool TypeName::is_accelerated() const {
  if (cloud == Cloud::aws) return among(series, {"dl", "f", "g", "gr", "inf", "p", "trn", "vt"});
  if (cloud == Cloud::gcp) return among(series, {"a", "ct"}) || (series == "g" && generation > 1);
  return cloud == Cloud::azure && series.starts_with('n');
}

bool TypeName::has_local_disk() const {
  if (cloud == Cloud::gcp) return has_part(size, "lssd");
  return has_part(options, "d") ||
         (cloud == Cloud::aws && (among(series, {"i", "im", "is", "d", "h"}) || is_accelerated()));
}

bool TypeName::is_unusual() const {
  switch (cloud) {
    case Cloud::aws:
      return among(series, {"t", "hpc", "mac", "mac-m", "u", "u-"}) || has_part(options, "flex") ||
             has_part(size, "metal") || (generation < 5 && !is_accelerated());
    case Cloud::gcp:
      return among(size, {"micro", "small", "medium"}) || series == "h" || has_part(size, "metal");
    case Cloud::azure:
      return among(series, {"a", "b", "dc", "ec"}) || series.starts_with('h');
    case Cloud::unknown:
      break;
  }
  return false;
}

int TypeName::version() const {
  if (cloud != Cloud::azure) return generation;
  return parse_number<int>(std::string_view(size).substr(size.rfind('v') + 1)).value_or(1);
}

std::optional<TypeName::Bundle> TypeName::bundle() const {
  const std::vector<std::string_view> parts = list_items(size, "-");
  if (cloud != Cloud::gcp || parts.size() < 2) return std::nullopt;
  const bool counts_gpus = parts[1].ends_with('g');
  const Amount number =
      parse_number<int>(parts[1].substr(0, parts[1].size() - (counts_gpus ? 1 : 0))).value_or(0);
  if (number <= 0) return std::nullopt;
  if (family == "g2") return Bundle{"L4", 1000 * (number % 12 == 0 ? number / 12 : 1)};
  if (family == "g4") return Bundle{"RTXPRO6000", 1000 * number / 48};
  if (!counts_gpus) return std::nullopt;
  const bool is_ultra = parts[0] == "ultragpu";
  if (family == "a2") return Bundle{is_ultra ? "A100-80GB" : "A100", 1000 * number};
  if (family == "a3")
    return Bundle{is_ultra ? "H200" : parts[0] == "megagpu" ? "H100-MEGA" : "H100", 1000 * number};
  return family == "a4" ? std::optional(Bundle{"B200", 1000 * number}) : std::nullopt;
}

std::string_view name_of(Cloud cloud) {
  constexpr auto names = std::to_array<std::string_view>({"no known cloud", "AWS", "GCP", "Azure"});
  return names.at(static_cast<std::size_t>(cloud));
}

}  // namespace stowage
