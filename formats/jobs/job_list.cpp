#include "formats/jobs/job_list.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/csv/tally.hpp"
#include "formats/document/resources_binding.hpp"
#include "formats/jobs/job_fields.hpp"
#include "formats/jobs/job_manifest.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

constexpr auto common_resources =
    std::to_array<std::string_view>({"cpu", "memory", "memory_gib", "gpu", "storage"});

bool is_kubernetes_name(std::string_view name) {
  return name.size() <= 63 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string_view::npos &&
         name.find_first_of("-.") != 0 && name.find_last_of("-.") != name.size() - 1;
}

/// Starts with a verb. Empty when there is none.
std::string problem_with(const Job& listed) {
  if (listed.name.empty()) return R"(has no "name")";
  if (listed.gang && listed.reach.divisible) return "is a gang, and so cannot be divided";
  if (listed.image.empty()) return listed.command.empty() ? "" : R"(has a "command" but no "image")";
  for (const std::string& name : {listed.name, listed.pod.space}) {
    if (name.empty() || is_kubernetes_name(name)) continue;
    return fmt::format(
        R"(has an image, so "{:.80}" must be a Kubernetes name: up to 63 lower-case letters, digits and inner hyphens)",
        name);
  }
  return {};
}

Job finished(Job listed) {
  std::erase_if(listed.pod.requests, [](const auto& each) { return each.second == 0; });
  if (!listed.image.empty()) listed.manifest = job_manifest(listed);
  return listed;
}

const JobField* field_named(std::string_view key) {
  static const auto by_name = [] {
    std::map<std::string, const JobField*> fields;
    for (const JobField& field : job_fields()) {
      fields[folded(field.names.name)] = &field;
      for (const std::string_view alias : field.names.aliases) fields[folded(alias)] = &field;
    }
    return fields;
  }();
  const auto found = by_name.find(folded(key));
  return found == by_name.end() ? nullptr : found->second;
}

[[noreturn]] void refuse_key(const JsonField& member) {
  std::vector<std::string_view> keys;
  for (const JobField& field : job_fields()) keys.push_back(field.names.name);
  keys.insert(keys.end(), {"resources", "parallelism", "partition", "jobs"});
  keys.insert(keys.end(), common_resources.begin(), common_resources.end());
  member.fail_key("is not a known key; " + suggest(member.key(), keys));
}

/// Any name may be a resource here, so only a slip for a common one can be caught.
void read_resource_map(const JsonField& map, Resources& requests) {
  for (const JsonField& member : map.members()) {
    const std::string resource = ResourceColumn::named(member.key()).resource;
    // A TPU is no slip for a CPU.
    if (kind_of(resource) == ResourceKind::other && !resource.ends_with("pu")) {
      const std::string advice = suggest(member.key(), common_resources);
      if (advice.starts_with("did you mean")) member.fail_key("is not a known resource; " + advice);
    }
    if (!member.is(Kind::null)) read_resource(member, requests);
  }
}

bool names_resource(std::string_view key) {
  const std::string resource = ResourceColumn::named(key).resource;
  return kind_of(resource) != ResourceKind::other || counted_in_bytes(resource) ||
         (key.find('/') != std::string_view::npos && !key.starts_with("stowage/"));
}

Job read_job(const JsonField& entry) {
  Job listed;
  std::vector<const JobField*> seen;
  for (const JsonField& member : entry.members()) {
    if (const JobField* field = field_named(member.key())) {
      if (std::ranges::count(seen, field) > 0)
        member.fail_key(fmt::format("gives {} a second time", field->names.name));
      seen.push_back(field);
      if (!member.is(Kind::null)) field->read(member, listed);
    } else if (folded(member.key()) == "resources") {
      read_resource_map(member, listed.pod.requests);
    } else if (!names_resource(member.key())) {
      refuse_key(member);
    } else if (!member.is(Kind::null)) {
      read_resource(member, listed.pod.requests);
    }
  }
  if (const std::string problem = problem_with(listed); !problem.empty()) entry.fail_key(problem);
  return finished(std::move(listed));
}

Job read_row(const CsvTable& table, InventoryColumns& columns) {
  Job listed;
  for (const JobField& field : job_fields()) {
    const auto column = &field == job_fields().data() ? columns.key() : columns.filled(field.names.name);
    if (!column) continue;
    using Range = std::numeric_limits<int>;
    const JsonValue cell{Kind::string,
                         field.whole ? std::to_string(table.integer(*column, Range::min(), Range::max()))
                                     : std::string(table.name(*column))};
    const Location where = table.where(*column);
    const std::string place = fmt::format("{}: {}: {}", where.file, where.object, where.field);
    field.read({cell, place}, listed);
  }
  listed.pod.requests = columns.amounts(Round::up);
  if (const std::string problem = problem_with(listed); !problem.empty()) {
    throw InputError({table.file(), fmt::format("line {}", table.line())}, problem);
  }
  return finished(std::move(listed));
}

}  // namespace

void read_job_list(const JsonField& document, std::vector<Job>& jobs) {
  const auto list = document.is(Kind::list) ? document : document.find("jobs");
  if (!list) {
    jobs.push_back(read_job(document));
    return;
  }
  if (document.is(Kind::object) && document.members().size() > 1) {
    list->fail_key("must be the only key at its level; give the others to each job");
  }
  for (const JsonField& entry : list->items()) jobs.push_back(read_job(entry));
}

void read_job_table(std::string text, const std::string& file, std::vector<Job>& jobs,
                    std::vector<std::string>& warnings) {
  std::vector<KnownColumn> known;
  for (const JobField& field : job_fields()) known.push_back(field.names);
  std::vector<std::string_view> keys = known[0].aliases;
  keys.push_back(known[0].name);
  CsvTable table(std::move(text), file, keys);
  InventoryColumns columns(table, known, warnings);
  const auto is_lacking = [&](const auto& each) {
    return (each.second.resource == "cpu" || each.second.resource == "memory") && table.blank(each.first);
  };
  Tally unsized;
  while (columns.next(warnings)) {
    jobs.push_back(read_row(table, columns));
    if (std::ranges::any_of(columns.resources(), is_lacking)) unsized.add(jobs.back().name);
  }
  unsized.warn(warnings, file + ": jobs with an empty cpu or memory cell, which request none");
}

}  // namespace stowage
