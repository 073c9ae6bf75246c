#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace stowage {

/// A snapshot file in the making: one JSON List with an item a line, held gzipped in memory.
class SnapshotDraft {
 public:
  SnapshotDraft();
  ~SnapshotDraft();

  /// `item` is a JSON object. It is provisional until `commit`.
  void add(std::string_view item);
  void commit();
  void roll_back();

  /// Commits, and records what the file lacks, so that whoever reads it is told too.
  void warn(const std::string& text);
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// Either of these ends the list.
  std::string gzipped() &&;
  void write(const std::filesystem::path& file);

 private:
  class Deflater;

  void end();

  std::unique_ptr<Deflater> provisional_;
  std::string committed_;  ///< Gzip members.
  bool has_item_ = false;
  bool has_committed_item_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace stowage
