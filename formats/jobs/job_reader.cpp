#include "formats/jobs/job_reader.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "formats/document/limits.hpp"
#include "formats/input/byte_stream.hpp"
#include "formats/input/checked_text.hpp"
#include "formats/input/find_files.hpp"
#include "formats/input/kubectl_text.hpp"
#include "formats/input/stray_files.hpp"
#include "formats/jobs/job_list.hpp"
#include "formats/jobs/workload_object.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/kubernetes/json_splitter.hpp"
#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

constexpr std::size_t max_job_file_bytes = std::size_t{256} << 20;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_kubernetes(Field value) {
  if (value.is_list()) return std::ranges::any_of(value.items(), is_kubernetes);
  return value.peek("apiVersion") || value.peek("kind");
}

/// The jobs of one input, document by document.
class JobCollector {
 public:
  void add_document(std::string_view json, const std::string& place) {
    if (add_if_kubernetes(json, place)) return;
    const JsonValue document = parse_json(json, place);
    read_job_list({document, place}, jobs_);
  }

  void add_table(std::string text, const std::string& file, std::vector<std::string>& warnings) {
    read_job_table(std::move(text), file, jobs_, warnings);
  }

  std::size_t size() const { return jobs_.size(); }

  std::vector<Job> finish(const std::string& file, std::vector<std::string>& warnings,
                          bool hooks_suffice = false) && {
    if (!beside_.not_installed.empty()) {
      const std::string note =
          "skipped hooks that an install or an upgrade does not run: " + some_of(beside_.not_installed, 10);
      if (jobs_.empty() && !hooks_suffice) throw InputError({file}, "holds no job: " + note);
      warnings.push_back(printable(fmt::format("{}: {}", file, note)));
    }
    make_sorted_set(beside_.skipped);
    const std::string skipped = fmt::format(
        "skipped {:.1000}; jobs are Deployments, StatefulSets, Jobs, and ReplicaSets and Pods with no "
        "controller",
        fmt::format("{}", fmt::join(beside_.skipped, ", ")));
    if (jobs_.empty() && beside_.not_installed.empty())
      throw InputError({file}, beside_.skipped.empty() ? "holds no job" : "holds no job: " + skipped);
    check_jobs(file);
    resolve_priorities(file, warnings);
    if (!beside_.skipped.empty()) warnings.push_back(printable(fmt::format("{}: {}", file, skipped)));
    return std::move(jobs_);
  }

 private:
  bool add_if_kubernetes(std::string_view json, const std::string& place) {
    // This spares most lists a second parse.
    if (!contains(json, R"("apiVersion")") && !contains(json, R"("kind")")) return false;
    JsonLimits(place, max_json_depth).feed(json);
    std::string text(json);
    JsonParser parser(place);
    const Field root = parser.parse(text, "");
    if (!is_kubernetes(root)) return false;
    read_workloads(root, jobs_, beside_);
    return true;
  }

  void resolve_priorities(const std::string& file, std::vector<std::string>& warnings) {
    std::set<std::string_view> unknown;
    for (const auto& [job, name] : beside_.class_of_job) {
      if (const auto found = beside_.priorities.find(name); found != beside_.priorities.end()) {
        jobs_[job].pod.priority = found->second;
      } else if (unknown.insert(name).second) {
        warnings.push_back(
            printable(fmt::format("{}: the PriorityClass {} is not among the manifests, so it counts as 0; "
                                  "add it: kubectl get priorityclass -o yaml",
                                  file, name)));
      }
    }
  }

  void check_jobs(const std::string& file) const {
    std::set<std::tuple<std::string_view, std::string_view, Job::Kind>> seen;
    std::int64_t replicas = 0;
    for (const Job& job : jobs_) {
      if (!seen.emplace(job.name, job.pod.space, job.kind).second) {
        throw InputError({file, "", "name"}, job.name, "names two jobs; rename one");
      }
      replicas += job.replicas;
    }
    if (replicas <= max_replicas) return;
    throw InputError(
        {file}, fmt::format("asks for {} replicas in all, over the limit of {}", replicas, max_replicas));
  }

  std::vector<Job> jobs_;
  BesideJobs beside_;
};

/// Whether a line opens as YAML or JSON does, and as no table's header or title would.
bool opens_document(std::string_view line) {
  if (line.starts_with('{') || line.starts_with('[') || line.starts_with('-') || line.starts_with('%'))
    return true;
  const std::size_t end = line.find_first_of(":,;\t |");
  return end != std::string_view::npos && line[end] == ':';
}

bool is_document_name(const FoundFile& file) {
  return file.extension == ".yaml" || file.extension == ".yml" || file.extension == ".json";
}

bool looks_like_table(std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    const std::string_view line = trimmed(text.substr(0, end + 1));
    if (line.find_first_not_of("\r\n") != std::string_view::npos && !line.starts_with('#'))
      return !opens_document(line);
    text.remove_prefix(end + 1);
  }
  return false;
}

std::vector<std::string> yaml_documents(Source& source, std::string_view text) {
  // A manifest is sent on, so it needs its types. A list's reader knows them, and must not get 1.1 for 1.10.
  return yaml_documents_as_json(source,
                                contains(text, "apiVersion") ? YamlScalars::typed : YamlScalars::text);
}

std::string read_job_text(const FoundFile& file, const std::string& name) {
  JsonLimits limits(name, max_json_depth);
  std::size_t size = 0;
  return read_checked_text(file.path, max_streamed_bytes, [&](std::string_view piece) {
    size += piece.size();
    if (size > max_job_file_bytes)
      throw InputError({name}, fmt::format("is over the limit of {} MiB", max_job_file_bytes >> 20));
    if (file.extension == ".json") limits.feed(piece);
  });
}

void add_file(const FoundFile& file, JobCollector& jobs, std::vector<std::string>& warnings) {
  const std::string name = file.path == "-" ? "standard input" : file.path.string();
  const std::string text = read_job_text(file, name);
  Source source(open_memory(text), name, max_job_file_bytes);
  refuse_kubectl_text(text, name, "give manifests, as kubectl get deployments -o yaml prints them");
  if (file.is_table() || (!is_document_name(file) && looks_like_table(text))) {
    jobs.add_table(text, source.name(), warnings);
  } else if (file.extension == ".json" || looks_like_json(source)) {
    jobs.add_document(text, source.name());
  } else {
    const std::vector<std::string> documents = yaml_documents(source, text);
    for (std::size_t at = 0; at < documents.size(); ++at) {
      jobs.add_document(documents[at], documents.size() > 1
                                           ? fmt::format("{}: document {}", source.name(), at + 1)
                                           : source.name());
    }
  }
}

bool is_damaged_job_file(const std::filesystem::path& path) {
  // A chart's own files speak of replicas and cpu too.
  if (among(lower_case(path.stem().string()), {"chart", "values", "values.schema", "kustomization"}))
    return false;
  const Remains remains(path);
  return remains.locked() ||
         name_has_word(path, std::to_array<std::string_view>({"job", "jobs", "deployment", "statefulset"})) ||
         remains.mention({"replicas", "parallelism", "containers:", "cpu", "mem", "gpu",
                          "jobs:", "kind:deployment", "kind:statefulset", "kind:replicaset", "kind:job",
                          "kind:pod", "kind:priorityclass"});
}

std::vector<Job> read_job_files(const std::filesystem::path& path, std::vector<std::string>& warnings,
                                bool hooks_suffice) {
  JobCollector jobs;
  for (const FoundFile& file : find_files({&path, 1})) {
    if (file.in_folder && !file.is_table() && !is_document_name(file)) continue;
    const std::size_t before = jobs.size();
    try {
      add_file(file, jobs, warnings);
    } catch (const InputError& error) {
      if (!file.in_folder || jobs.size() > before || is_damaged_job_file(file.path)) throw;
      warnings.push_back(stray_warning(error, "jobs"));
    }
  }
  return std::move(jobs).finish(path == "-" ? "standard input" : path.string(), warnings, hooks_suffice);
}

}  // namespace

std::vector<Job> read_jobs(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  return read_job_files(path, warnings, false);
}

std::vector<Job> read_jobs_if_any(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  return read_job_files(path, warnings, true);
}

std::vector<Job> parse_jobs(std::string_view json, const std::string& file,
                            std::vector<std::string>& warnings) {
  JobCollector jobs;
  jobs.add_document(json, file);
  return std::move(jobs).finish(file, warnings);
}

}  // namespace stowage
