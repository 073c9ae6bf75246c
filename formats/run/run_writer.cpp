#include <algorithm>
#include <cerrno>
#include <stdexcept>

#include <fcntl.h>
#include <sys/file.h>

#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "formats/output/descriptor.hpp"
#include "formats/output/write_file.hpp"
#include "formats/run/archive.hpp"
#include "formats/run/envelope.hpp"
#include "formats/run/run_folder.hpp"
#include "formats/run/summary_file.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  if (error) throw InputError({folder.string()}, "cannot be read: " + error.message());
  return names;
}

bool has(const fs::path& folder, std::string_view name) {
  std::error_code ignored;
  return fs::exists(folder / name, ignored);
}

void discard(const fs::path& file) {
  if (unlink(file.c_str()) != 0 && errno != ENOENT) fail_to_write(file, errno);
}

/// The lock file marks a folder as a run from the start. A copy that dropped it still has the data files.
void refuse_foreign(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase(names, "lost+found");  // A new volume has one.
  if (names.empty() || has(folder, lock_name) || std::ranges::any_of(names, is_data_file_name)) return;
  throw InputError({folder.string()}, "holds other files and is not a run; give a new or empty folder");
}

/// It locks a file and not the folder, as NFS locks only what is open for writing.
Descriptor lock(const fs::path& folder) {
  if (folder.empty() || folder == "-") throw InputError("a run is a folder, so it needs a folder's name");
  std::error_code error;
  if (fs::exists(folder, error) && !fs::is_directory(folder, error)) {
    throw InputError({folder.string()}, "is a file, but a run is a folder; give a new or empty one");
  }
  make_folder(folder);
  refuse_foreign(folder);
  if (access(folder.c_str(), W_OK) != 0) fail_to_write(folder, errno);

  Descriptor file(open((folder / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) fail_to_write(folder, errno);
  if (flock(file.number(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno == EWOULDBLOCK) {
    throw InputError({folder.string()},
                     "is being written by another run; wait for it, or give another folder");
  }
  throw InputError({folder.string()}, "cannot be locked: " + std::generic_category().message(errno));
}

std::string write_data_file(const fs::path& folder, std::string_view part, std::string_view bytes) {
  std::string name = data_file_name(part, bytes);
  write_file(folder / name, bytes);
  return name;
}

std::string snapshot_bytes(const Snapshot& snapshot) {
  std::string bytes;
  append_envelope(bytes, Contents::snapshot, archived(snapshot));
  return bytes;
}

std::string plans_bytes(const Run& run) {
  std::string bytes;
  append_envelope(bytes, Contents::roster, archived(run.roster));
  for (const PlanSteps& steps : run.steps) append_envelope(bytes, Contents::steps, archived(steps));
  return bytes;
}

/// Whether an earlier release left an unfinished run of these same objects, which this one reads with more
/// care. Its plans may be unsafe, so the search starts anew.
bool was_read_otherwise(const fs::path& folder, const Snapshot& snapshot,
                        const std::string& fingerprint) try {
  if (!has(folder, summary_name)) return false;
  const SummaryFile stored = read_summary(folder / summary_name);
  if (stored.reading >= current_reading || stored.summary.fingerprint == fingerprint ||
      stored.summary.stop == RunSummary::Stop::finished)
    return false;
  const Snapshot earlier = RunReader(folder).snapshot();
  const auto identity = [](const Pod& pod) { return std::tie(pod.name, pod.uid, pod.node); };
  return std::ranges::equal(earlier.nodes, snapshot.nodes, {}, &Node::name, &Node::name) &&
         std::ranges::equal(earlier.pods, snapshot.pods, {}, identity, identity);
} catch (const InputError&) {
  // A sound checkpoint beside a damaged summary can still be resumed.
  return false;
}

[[noreturn]] void refuse_other_snapshot(const fs::path& folder) {
  throw InputError(
      {folder.string()},
      "is a run of another snapshot; resume it with the input that it began with, or give another folder. "
      "If an earlier release began it, this one may read more of that input: start again with --overwrite");
}

}  // namespace

RunWriter::RunWriter(fs::path folder, Opening opening, const Snapshot& snapshot)
    : folder_(std::move(folder)),
      snapshot_(snapshot),
      lock_(std::make_unique<Descriptor>(lock(folder_))),
      fingerprint_(std::async(std::launch::deferred, [&snapshot] { return fingerprint_of(snapshot); })),
      replacing_(opening == Opening::overwrite) {
  if (opening == Opening::create) refuse_existing_run();
  if (opening == Opening::resume) take_up_existing_run();
}

RunWriter::RunWriter(RunWriter&& other) noexcept = default;
RunWriter::~RunWriter() = default;

void RunWriter::refuse_existing_run() const {
  if (has(folder_, checkpoint_name)) {
    throw InputError({folder_.string()},
                     "holds an unfinished run; carry it on with --resume, replace it with --overwrite, or "
                     "give another folder");
  }
  if (has(folder_, summary_name)) {
    throw InputError({folder_.string()},
                     "holds a run already; replace it with --overwrite, or give another folder");
  }
}

/// A checkpoint outranks a summary. Beside a finished one, it is from a writer that was killed as it ended,
/// or that was overwriting it, and carrying it on is right in both cases.
void RunWriter::take_up_existing_run() {
  replacing_ = was_read_otherwise(folder_, snapshot_, fingerprint_.get());
  if (replacing_ || checkpoint() || !has(folder_, summary_name)) return;
  const RunSummary summary = read_summary(folder_ / summary_name).summary;
  if (summary.fingerprint != fingerprint_.get()) refuse_other_snapshot(folder_);
  finished_ = summary.stop == RunSummary::Stop::finished;
}

std::optional<std::string> RunWriter::checkpoint() const {
  if (replacing_ || !has(folder_, checkpoint_name)) return std::nullopt;
  std::string payload = read_envelope(folder_ / checkpoint_name, Contents::checkpoint);
  if (!payload.starts_with(fingerprint_.get())) refuse_other_snapshot(folder_);
  payload.erase(0, fingerprint_.get().size());
  return payload;
}

void RunWriter::write_checkpoint(std::string_view bytes) {
  require_unfinished();
  std::string file;
  append_envelope(file, Contents::checkpoint, std::string(fingerprint_.get()).append(bytes));
  write_file(folder_ / checkpoint_name, file);
  replacing_ = false;
}

void RunWriter::encode_in_background() {
  encoded_snapshot_ = std::async(std::launch::async, [fingerprint = fingerprint_, &snapshot = snapshot_] {
    fingerprint.wait();
    return snapshot_bytes(snapshot);
  });
}

void RunWriter::write(const Run& run) {
  require_unfinished();
  if (run.steps.size() != run.summary.plans.size())
    throw std::invalid_argument("a run needs steps for each plan");
  const std::string snapshot_file = write_data_file(
      folder_, "snapshot", encoded_snapshot_.valid() ? encoded_snapshot_.get() : snapshot_bytes(snapshot_));
  const std::string plans_file = write_data_file(folder_, "plans", plans_bytes(run));
  // The old run's checkpoint must never stand beside the new run's summary.
  if (replacing_) discard(folder_ / checkpoint_name);
  write_file(folder_ / summary_name, summary_json({run.summary, snapshot_file, plans_file, current_reading}));
  replacing_ = false;
  finished_ = run.summary.stop == RunSummary::Stop::finished;
  if (finished_) discard(folder_ / checkpoint_name);
  sweep(snapshot_file, plans_file);
}

void RunWriter::require_unfinished() const {
  if (finished_) throw InputError({folder_.string()}, "holds a finished run, so there is nothing to resume");
}

/// Removes the data files of earlier fronts, and what killed writers left.
void RunWriter::sweep(std::string_view snapshot_file, std::string_view plans_file) const {
  for (const std::string& name : names_in(folder_)) {
    const bool unused = is_data_file_name(name) && name != snapshot_file && name != plans_file;
    if (unused || is_partial_file(name)) discard(folder_ / name);
  }
}

}  // namespace stowage
