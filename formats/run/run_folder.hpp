#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

// A run on disk: a folder with all that later commands need. docs/plans.md lists its files.
//
// To optimize:
//
//     RunWriter writer(folder, resume ? Opening::resume : Opening::create, snapshot);
//     RunControl control{.resume_from = writer.checkpoint().value_or("")};
//     control.save_checkpoint = [&](std::string_view bytes) { writer.write_checkpoint(bytes); };
//     if (!writer.finished()) writer.write(optimize(snapshot, settings, control));
//
// To list, choose and explain:
//
//     const RunReader reader(folder);
//     reader.summary().plans;
//     write_plan(path, reader.plan(id));
//     reader.snapshot();
//
// Every failure is an InputError that names the folder or file and what to do.

namespace stowage {

class Descriptor;

/// What to do about a run that is already in the folder. A folder that holds other files and no run is
/// refused in every case, and files that a user has put beside a run are never touched.
enum class Opening {
  create,    ///< Refuse it, whether it is finished or not.
  resume,    ///< Carry it on, and refuse it if it is of another snapshot. With none there, start one.
  overwrite  ///< Replace it, even a damaged or newer one. Its front stays until the new one is stored.
};

/// The one writer of a run. It holds a lock until it is destroyed or its process ends, and a second is
/// refused. A crash or a failure inside any call leaves the folder as it was before the call or as it is
/// after. Not thread-safe.
class RunWriter {
 public:
  /// Makes the folder and its parents. `snapshot` is the one that is optimized, and must outlive the writer.
  RunWriter(std::filesystem::path folder, Opening opening, const Snapshot& snapshot);
  RunWriter(RunWriter&& other) noexcept;
  ~RunWriter();

  /// Whether the run has ended, so that there is nothing to resume, and nothing more may be written. The
  /// settings that it ended under are in its summary.
  bool finished() const { return finished_; }

  /// The last checkpoint, read from the disk. None when the search must start from the beginning.
  /// The bytes are the caller's own, and so is checking that they suit its settings.
  std::optional<std::string> checkpoint() const;

  void write_checkpoint(std::string_view bytes);

  /// Hashes and encodes the snapshot on another thread, so that `write` need not. The snapshot must not
  /// change from now on. Its stored form, about 500 bytes a pod, is held until `write`.
  void encode_in_background();

  /// Stores the front and the snapshot. A finished run drops its checkpoint, and one that stopped early keeps
  /// it. Equal runs give equal bytes. Takes time linear in the snapshot and the steps.
  void write(const Run& run);

 private:
  void refuse_existing_run() const;
  void take_up_existing_run();
  void require_unfinished() const;
  void sweep(std::string_view snapshot_file, std::string_view plans_file) const;

  std::filesystem::path folder_;
  const Snapshot& snapshot_;
  std::unique_ptr<Descriptor> lock_;
  std::shared_future<std::string> fingerprint_;  ///< Computed when it is first asked for.
  std::future<std::string> encoded_snapshot_;
  bool replacing_ = false;  ///< Any checkpoint in the folder is that of the run that is to be overwritten.
  bool finished_ = false;
};

/// A run that has a front: a finished one, or one that stopped early, as `summary().stop` tells. It takes no
/// lock and writes nothing. Each call reads and checks only what it returns.
class RunReader {
 public:
  /// Reads the summary alone. Refuses a run that is newer, damaged or without a front yet.
  explicit RunReader(std::filesystem::path folder);

  const RunSummary& summary() const { return summary_; }

  /// Whether it stopped early and has a checkpoint to go on from.
  bool resumable() const;

  /// Plan `id` in names, ready to write. Reads the roster and that plan's steps. An unknown id is an
  /// InputError.
  Plan plan(int id) const;

  /// For many plans, read the roster once and pass it to `named_plan` with each plan's steps.
  Roster roster() const;
  PlanSteps steps(int id) const;

  /// The snapshot that was optimized, with its forecast. The largest part by far.
  Snapshot snapshot() const;

 private:
  std::filesystem::path folder_;
  RunSummary summary_;
  std::filesystem::path snapshot_file_;
  std::filesystem::path plans_file_;
};

}  // namespace stowage
