#include "formats/prices/type_names.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"

namespace stowage {
namespace {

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

std::string with_azure_prefix(const std::string& name) {
  std::string_view rest = name;
  if (rest.starts_with("Standard ")) rest.remove_prefix(std::string_view("Standard ").size());
  const std::string_view after_series =
      rest.substr(std::min(rest.find_first_not_of("ABCDEFGHLMNPSVX"), rest.size()));
  if (after_series.size() == rest.size() || after_series.find_first_of("0123456789") != 0 ||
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
  const auto names = [&](std::string_view part) { return model.find(part) != std::string_view::npos; };
  if (is(Cloud::aws, {"inf", "trn"}) || names("inferentia") || names("trainium"))
    return "aws.amazon.com/neuron";
  if (type.family == "dl1" || names("gaudi")) return "habana.ai/gaudi";
  if (is(Cloud::gcp, {"ct"}) || model.starts_with("tpu")) return "google.com/tpu";
  return is(Cloud::aws, {"dl", "f", "vt"}) || is(Cloud::azure, {"np", "nm"}) ? "accelerator" : "gpu";
}

}  // namespace stowage
