#include "formats/config/selector_binding.hpp"

#include <array>

#include "base/text.hpp"
#include "formats/csv/kubectl_syntax.hpp"
#include "formats/plan/verbatim_bindings.hpp"

namespace stowage {
namespace {

constexpr auto selector_operators =
    std::to_array<std::string_view>({"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});

std::string problem_with_values(const Requirement& each) {
  using Operator = Requirement::Operator;
  if (each.op == Operator::in || each.op == Operator::not_in)
    return each.values.empty() ? "needs values" : "";
  if (each.op == Operator::exists || each.op == Operator::does_not_exist)
    return each.values.empty() ? "" : "has values, but its operator takes none";
  return each.values.size() == 1 && parse_number<std::int64_t>(each.values[0]) ? ""
                                                                               : "needs one whole number";
}

Binding bind_expression(Requirement& each) {
  return bind::checked(
      bind::object({{"key", bind::name(each.key), bind::Need::required},
                    {"operator", bind::choice(each.op, selector_operators), bind::Need::required},
                    {"values", bind::verbatim_list(each.values)}}),
      [&each] { return problem_with_values(each); });
}

Binding bind_manifest_form(Labels& labels, std::vector<Requirement>& expressions) {
  return bind::object({bind::Member("matchLabels", bind::labels(labels)).written_if(!labels.empty()),
                       {"matchExpressions", bind::list(expressions, bind_expression)}});
}

/// Text that was copied from a page may have no-break spaces, which would become part of a key.
std::string with_plain_spaces(std::string text) {
  constexpr std::string_view no_break = "\u00a0";
  for (auto at = text.find(no_break); at != std::string::npos; at = text.find(no_break, at))
    text.replace(at, no_break.size(), " ");
  return text;
}

Selector selector_in(const JsonField& field) {
  if (field.is(JsonValue::Kind::list))
    field.fail("is a list; write one selector, such as app=web,tier in (a,b)");
  if (!field.is(JsonValue::Kind::object)) {
    Selector selector = parse_selector(with_plain_spaces(field.text()), {field.place()});
    if (selector.requirements.empty()) field.fail("is empty; to select every pod, write {}");
    return selector;
  }
  Labels labels;
  std::vector<Requirement> expressions;
  const bool as_in_manifest = field.find("matchLabels") || field.find("matchExpressions");
  (as_in_manifest ? bind_manifest_form(labels, expressions) : bind::labels(labels)).read(field);
  Selector selector = Selector::equal_to(labels);
  selector.requirements.insert(selector.requirements.end(), expressions.begin(), expressions.end());
  return selector;
}

JsonValue selector_schema(SchemaDefinitions& definitions) {
  Labels labels;
  std::vector<Requirement> expressions;
  const Schema map =
      schema::either(bind_manifest_form(labels, expressions).schema, bind::labels(labels).schema);
  return schema::either(schema::matching("\\S"), map)(definitions);
}

}  // namespace

Binding bind_label_selector(Selector& selector) {
  return {[&selector](const JsonField& field) { selector = selector_in(field); },
          [&selector] {
            Labels none;
            return bind_manifest_form(none, selector.requirements).write();
          },
          schema::named("label_selector", selector_schema)};
}

}  // namespace stowage
