#include "formats/prices/type_names.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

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

struct ArchitectureSign {
  std::string_view word;
  std::string_view architecture;
};

/// A list that has one architecture for each type gives i386 for those that also run 32-bit code.
constexpr auto architecture_signs = std::to_array<ArchitectureSign>({{"arm64", "arm64"},
                                                                     {"aarch64", "arm64"},
                                                                     {"arm", "arm64"},
                                                                     {"graviton", "arm64"},
                                                                     {"ampere", "arm64"},
                                                                     {"axion", "arm64"},
                                                                     {"cobalt", "arm64"},
                                                                     {"grace", "arm64"},
                                                                     {"amd64", "amd64"},
                                                                     {"x86", "amd64"},
                                                                     {"x64", "amd64"},
                                                                     {"i386", "amd64"},
                                                                     {"intel", "amd64"},
                                                                     {"amd", "amd64"},
                                                                     {"xeon", "amd64"},
                                                                     {"epyc", "amd64"},
                                                                     {"s390x", "s390x"},
                                                                     {"ppc64le", "ppc64le"},
                                                                     {"riscv64", "riscv64"}});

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

std::string with_azure_prefix(const std::string& name) {
  std::string_view rest = name;
  if (rest.starts_with("Standard ")) rest.remove_prefix(azure_prefix.size());
  const std::string_view after_series = without_leading(rest, "ABCDEFGHLMNPSVX");
  if (after_series.size() == rest.size() || after_series.find_first_of(decimal_digits) != 0 ||
      rest.find_first_of("._") != std::string_view::npos || TypeName(name).cloud != Cloud::unknown)
    return name;
  std::string full = fmt::format("Standard_{}", fmt::join(list_items(rest, " "), "_"));
  // Some lack the space, as "D4sv5" does.
  if (const std::size_t version = full.size() - 2; full[version] == 'v' && full[version - 1] != '_')
    full.insert(version, "_");
  return full;
}

std::string_view architecture_named(std::string_view text) {
  const std::string lower = lower_case(text);
  std::string_view found;
  for (const std::string_view word : list_items(lower, " ,;/_-()[]'\"")) {
    for (const auto& [sign, architecture] : architecture_signs) {
      if (word != sign && !(sign == "graviton" && word.starts_with(sign))) continue;
      if (!found.empty() && found != architecture) return "";
      found = architecture;
    }
  }
  return found;
}

std::string accelerator_model(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<std::string_view> words = list_items(lower, " -_");
  std::erase_if(words, [](std::string_view word) {
    return among(word, {"nvidia", "tesla", "tensor", "core", "amd", "aws"});
  });
  return fmt::to_string(fmt::join(words, "-"));
}

std::string_view accelerator_resource(const TypeName& type, std::string_view model) {
  const auto is = [&](Cloud cloud, std::initializer_list<std::string_view> series) {
    return type.cloud == cloud && among(type.series, series);
  };
  if (is(Cloud::aws, {"inf", "trn"}) || has_part(model, "inferentia") || has_part(model, "trainium"))
    return "aws.amazon.com/neuron";
  if (type.family == "dl1" || has_part(model, "gaudi")) return "habana.ai/gaudi";
  if (is(Cloud::gcp, {"ct"}) || model.starts_with("tpu")) return "google.com/tpu";
  return is(Cloud::aws, {"dl", "f", "vt"}) || is(Cloud::azure, {"np", "nm"}) ? "accelerator" : "gpu";
}

}  // namespace stowage
