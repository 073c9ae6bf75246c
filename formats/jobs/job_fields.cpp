#include "formats/jobs/job_fields.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/csv/kubectl_syntax.hpp"
#include "formats/document/binding.hpp"
#include "formats/plan/verbatim_bindings.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;
using Value = const JsonField&;

void read_name(Value value, std::string& name) {
  name = composed(trimmed(value.text()));
  if (name.find('/') != std::string::npos) value.fail("has a slash");
  if (printable(name) != name) value.fail("has a control character");
}

void read_composed(Value value, std::string& text) {
  bind::text(text).read(value);
  text = composed(text);
}

/// Appends to `into` what `parse` makes of a text, or of each in a list.
template <typename Item, typename Parse>
void read_kubectl_syntax(Value value, std::vector<Item>& into, Parse parse) {
  for (const JsonField& text : value.is(Kind::list) ? value.items() : std::vector{value}) {
    std::vector<Item> items;
    try {
      items = parse(text.text(), Location{});
    } catch (const InputError&) {
      // Finding the place takes time linear in the document, so it is left until there is a fault.
      items = parse(text.text(), Location{text.place()});
    }
    into.insert(into.end(), items.begin(), items.end());
  }
}

void read_selector(Value value, Selector& selector) {
  if (value.is(Kind::object)) {
    Labels labels;
    bind::labels(labels).read(value);
    Labels in_one_form;
    for (const auto& [key, text] : labels) in_one_form.emplace(composed(key), composed(text));
    selector = Selector::equal_to(in_one_form);
    return;
  }
  read_kubectl_syntax(value, selector.requirements, [](std::string_view text, const Location& where) {
    return parse_selector(text, where).requirements;
  });
}

void read_tolerations(Value value, Job& to) {
  read_kubectl_syntax(value, to.pod.constraints.tolerations, parse_tolerations);
}

void read_command(Value value, Job& to) {
  if (value.is(Kind::list)) {
    bind::verbatim_list(to.command).read(value);
  } else if (!trimmed(value.text()).empty()) {
    to.command = {"/bin/sh", "-c", value.text()};
  }
}

/// A list, or text parted by commas, semicolons or spaces.
void read_words(Value value, std::vector<std::string>& words) {
  if (value.is(Kind::list)) return bind::list(words, bind::name).read(value);
  for (std::string_view rest = value.text(); !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of(",; "), rest.size());
    if (end > 0) words.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

/// A map by cluster, or text such as "east=2,west=1".
void read_weights(Value value, Job& to) {
  Labels written;
  if (value.is(Kind::object)) bind::labels(written).read(value);
  if (!value.is(Kind::object)) written = parse_labels(value.text(), Location{value.place()});
  for (const auto& [cluster, text] : written) {
    const JsonValue number{Kind::string, text};
    const std::string place = fmt::format("the weight of {} for the job {}", cluster, to.name);
    bind::number(to.reach.weights[cluster], {0, 1e12}).read({number, place});
  }
  to.reach.divisible = true;
}

constexpr int lowest = std::numeric_limits<int>::min();

}  // namespace

std::span<const JobField> job_fields() {
  static const std::vector<JobField> fields = {
      {{"name", {"job", "job_name"}}, [](Value v, Job& to) { read_name(v, to.name); }},
      {{"namespace", {}}, [](Value v, Job& to) { read_name(v, to.pod.space); }},
      {{"replicas", {"parallelism"}},
       [](Value v, Job& to) { bind::whole(to.replicas, 0, max_replicas).read(v); },
       true},
      {{"queue", {}}, [](Value v, Job& to) { read_composed(v, to.queue); }},
      {{"label", {"partition", "node_label"}}, [](Value v, Job& to) { read_composed(v, to.label); }},
      {{"gang", {}}, [](Value v, Job& to) { bind::flag(to.gang).read(v); }},
      {{"one_per_node", {}}, [](Value v, Job& to) { bind::flag(to.one_per_node).read(v); }},
      {{"priority", {}}, [](Value v, Job& to) { bind::whole(to.pod.priority, lowest).read(v); }, true},
      {{"selector", {"node_selector"}},
       [](Value v, Job& to) { read_selector(v, to.pod.constraints.node_selector); }},
      {{"tolerations", {"toleration"}}, read_tolerations},
      {{"image", {}}, [](Value v, Job& to) { bind::text(to.image).read(v); }},
      {{"command", {}}, read_command},
      {{"merge", {"mergeable"}}, [](Value v, Job& to) { bind::flag(to.mergeable).read(v); }},
      {{"artifacts", {}}, [](Value v, Job& to) { read_words(v, to.artifacts); }},
      {{"outputs", {}}, [](Value v, Job& to) { read_words(v, to.outputs); }},
      {{"clusters", {"cluster"}}, [](Value v, Job& to) { read_words(v, to.reach.clusters); }, false, true},
      {{"regions", {"region"}}, [](Value v, Job& to) { read_words(v, to.reach.regions); }, false, true},
      {{"cluster_selector", {}},
       [](Value v, Job& to) { read_selector(v, to.reach.cluster_selector); },
       false,
       true},
      {{"divisible", {"divide"}},
       [](Value v, Job& to) { bind::flag(to.reach.divisible).read(v); },
       false,
       true},
      {{"weights", {}}, read_weights, false, true},
      {{"group", {}}, [](Value v, Job& to) { read_name(v, to.reach.group); }, false, true},
      {{"spread_by", {}}, [](Value v, Job& to) { bind::text(to.reach.spread_by).read(v); }, false, true},
      {{"max_skew", {}}, [](Value v, Job& to) { bind::whole(to.reach.max_skew, 1).read(v); }, true, true},
  };
  return fields;
}

}  // namespace stowage
