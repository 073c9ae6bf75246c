#include "formats/jobs/job_fields.hpp"

#include <limits>

#include "formats/csv/field.hpp"
#include "formats/csv/kubectl_syntax.hpp"
#include "formats/document/binding.hpp"
#include "formats/plan/verbatim_bindings.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;
using Value = const JsonField&;

void read_name(Value value, std::string& name) {
  name = trimmed(value.text());
  if (name.find('/') != std::string::npos) value.fail("has a slash");
  if (printable(name) != name) value.fail("has a control character");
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

void read_selector(Value value, ListedJob& to) {
  Selector& selector = to.job.pod.constraints.node_selector;
  if (value.is(Kind::object)) {
    Labels labels;
    bind::labels(labels).read(value);
    selector = Selector::equal_to(labels);
    return;
  }
  read_kubectl_syntax(value, selector.requirements, [](std::string_view text, const Location& where) {
    return parse_selector(text, where).requirements;
  });
}

void read_tolerations(Value value, ListedJob& to) {
  read_kubectl_syntax(value, to.job.pod.constraints.tolerations, parse_tolerations);
}

void read_command(Value value, ListedJob& to) {
  if (value.is(Kind::list)) {
    bind::verbatim_list(to.command).read(value);
  } else if (!trimmed(value.text()).empty()) {
    to.command = {"/bin/sh", "-c", value.text()};
  }
}

constexpr int lowest = std::numeric_limits<int>::min();

}  // namespace

std::span<const JobField> job_fields() {
  static const std::vector<JobField> fields = {
      {{"name", {"job", "job_name"}}, [](Value v, ListedJob& to) { read_name(v, to.job.name); }},
      {{"namespace", {}}, [](Value v, ListedJob& to) { read_name(v, to.job.pod.space); }},
      {{"replicas", {"parallelism"}},
       [](Value v, ListedJob& to) { bind::whole(to.job.replicas, 0, max_replicas).read(v); },
       true},
      {{"queue", {}}, [](Value v, ListedJob& to) { bind::text(to.job.queue).read(v); }},
      {{"label", {"partition", "node_label"}},
       [](Value v, ListedJob& to) { bind::text(to.job.label).read(v); }},
      {{"gang", {}}, [](Value v, ListedJob& to) { bind::flag(to.job.gang).read(v); }},
      {{"one_per_node", {}}, [](Value v, ListedJob& to) { bind::flag(to.job.one_per_node).read(v); }},
      {{"priority", {}},
       [](Value v, ListedJob& to) { bind::whole(to.job.pod.priority, lowest).read(v); },
       true},
      {{"selector", {"node_selector"}}, read_selector},
      {{"tolerations", {"toleration"}}, read_tolerations},
      {{"image", {}}, [](Value v, ListedJob& to) { bind::text(to.image).read(v); }},
      {{"command", {}}, read_command},
  };
  return fields;
}

}  // namespace stowage
