#include "formats/usage/recorded_usage.hpp"

#include <functional>
#include <utility>

#include "formats/usage/written_time.hpp"

namespace stowage {
namespace {

std::vector<UsageSample> read_samples(Field values, const std::string& resource) {
  if (!values) values.refuse("is missing");
  std::vector<UsageSample> samples;
  for (const Field point : values.items()) {
    const std::vector<Field> pair = point.items();
    if (pair.size() != 2 || !pair[1]) point.refuse("is not a time and a quantity");
    const Timestamp time = pair[0].wide_integer(0, 0, INT64_MAX);
    if (!is_plausible_time(time)) pair[0].refuse("is not a time in seconds since 1970");
    const auto amount = pair[1].quantity().amount(resource, Rounding::thousandths);
    if (!amount) pair[1].refuse("is too large");
    samples.push_back({time, static_cast<double>(*amount)});
  }
  return samples;
}

void for_each_recorded(Field object, const std::string& file,
                       const std::function<void(ContainerSeries)>& take) {
  const std::string resource(object["resource"].required_text());
  for (const Field series : object["series"].items()) {
    const bool of_node = static_cast<bool>(series["node"]);
    const Subject subject{of_node ? Subject::Kind::node : Subject::Kind::pod,
                          std::string(series[of_node ? "node" : "pod"].required_text())};
    take({std::string(series["container"].text()),
          {subject, resource, read_samples(series["values"], resource), file}});
  }
}

}  // namespace

bool is_record(Field object) {
  const Field version = object.peek("apiVersion");
  return !version.is_object() && !version.is_list() && version.text() == record_api_version;
}

void read_record(Field object, const std::string& file, Collector& usage, std::vector<std::string>& warnings,
                 SizingFacts* sizing) {
  const Field kind = object["kind"];
  if (kind.text() == "Usage") {
    for_each_recorded(object, file, [&](ContainerSeries each) {
      usage.add({each.series.subject, each.container}, each.series.resource, file,
                std::move(each.series.samples), false);
    });
  } else if (kind.text() == "OomKills" || kind.text() == "Throttling") {
    if (sizing == nullptr) return;
    auto& known = kind.text() == "OomKills" ? sizing->oom_kills : sizing->throttling;
    for_each_recorded(object, file, [&](ContainerSeries each) { known.push_back(std::move(each)); });
  } else if (kind.text() == "Warning") {
    warnings.push_back("When " + file + " was taken: " + std::string(object["text"].required_text()));
  } else {
    kind.refuse("is none of Usage, OomKills, Throttling and Warning");
  }
}

}  // namespace stowage
