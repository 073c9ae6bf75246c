#include "formats/health/model_file.hpp"

#include "base/text.hpp"
#include "formats/config/health_binding.hpp"
#include "formats/input/source.hpp"

namespace stowage {
namespace {

using bind::Need;

constexpr std::uint64_t max_model_bytes = 1 << 20;

/// A model of staying normal has the same shape and the opposite signs, so the file must say which it is.
Binding bind_outcome() {
  return {[](const JsonField& field) {
            if (folded(field.text()) != "failure")
              field.fail("is not \"failure\"; the weights must give the log-odds of failure");
          },
          [] { return JsonValue{JsonValue::Kind::string, "failure"}; }};
}

Binding bind_origin(HealthModelFile::Origin& origin) {
  return bind::object({{"label", bind::text(origin.label)},
                       {"rows", bind::whole(origin.rows)},
                       {"failures", bind::whole(origin.failures)},
                       {"l2", bind::measured(origin.l2)},
                       {"held_out_auc", bind::optional(origin.held_out_auc, bind::measured)},
                       {"near_chance", bind::flag(origin.near_chance)}},
                      bind::Unknown::ignore);
}

Binding bind_file(HealthModelFile& contents) {
  bind::Member format = bind::format(health_model_format);
  format.need = Need::required;
  return bind::object({std::move(format),
                       {"outcome", bind_outcome(), Need::required},
                       {"intercept", bind_log_odds(contents.model.intercept), Need::required},
                       {"terms", bind_terms(contents.model.terms), Need::required},
                       {"origin", bind_origin(contents.origin)}},
                      bind::Unknown::ignore);
}

}  // namespace

HealthModelFile read_health_model(const std::filesystem::path& path) {
  const std::string file = path == "-" ? "standard input" : path.string();
  const JsonValue document = parse_json(read_text(path, max_model_bytes), file);
  const JsonField root(document, file);
  check_format(root, health_model_format);
  HealthModelFile contents;
  bind_file(contents).read(root);
  return contents;
}

std::string health_model_json(HealthModelFile contents) { return json_text(bind_file(contents).write()); }

}  // namespace stowage
