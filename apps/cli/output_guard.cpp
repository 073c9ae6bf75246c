#include "apps/cli/output_guard.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/run/summary_file.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

/// Those by which a program or a person would expect a certain format.
constexpr auto telling_extensions = std::to_array<std::string_view>(
    {".7z",   ".bz2", ".csv",  ".doc",   ".docx", ".gif",      ".gz",   ".htm",    ".html", ".ini",
     ".jpeg", ".jpg", ".json", ".jsonl", ".lz4",  ".markdown", ".md",   ".ndjson", ".ods",  ".parquet",
     ".pdf",  ".png", ".pptx", ".svg",   ".tar",  ".tgz",      ".toml", ".adoc",   ".rst",  ".sh",
     ".tsv",  ".xls", ".xlsx", ".xml",   ".xz",   ".yaml",     ".yml",  ".zip",    ".zst"});

bool honours(const OutputFormats& formats, std::string_view extension) {
  // JSON is YAML too.
  if (extension == ".yaml" || extension == ".yml") extension = ".json";
  if (extension == ".htm") extension = ".html";
  if (extension == ".markdown") extension = ".md";
  return among(extension, formats.extensions) || !among(extension, telling_extensions);
}

bool belongs_to_a_run(const fs::path& file) {
  const std::string name = file.filename().string();
  if (name == lock_name || is_data_file_name(name)) return true;
  if (name != summary_name && name != checkpoint_name) return false;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), unreadable)) {
    const std::string beside = entry.path().filename().string();
    if (beside == lock_name || is_data_file_name(beside)) return true;
  }
  return false;
}

/// `value` may be FILE or NAME=FILE, or the folder of a CSV cluster.
bool leads_to(const std::string& value, const fs::path& file) {
  std::error_code missing;
  for (const fs::path path : {value, value.substr(value.find('=') + 1)}) {
    if (fs::equivalent(path, file, missing)) return true;
    if (file.extension() == ".csv" && fs::equivalent(path, file.parent_path(), missing)) return true;
  }
  return false;
}

}  // namespace

bool is_standard_output(const std::string& output) { return output == "-" || output == "/dev/stdout"; }

std::string extension_of(const std::string& output) {
  return lower_case(fs::path(output).extension().string());
}

void refuse_misnamed_output(const Command& command, const Arguments& arguments) {
  const auto option = std::ranges::find(command.options, "--output", &Option::name);
  if (option == command.options.end() || !arguments.has("--output")) return;
  const OutputFormats& formats = option->formats;
  const std::string& output = arguments.text("--output");
  const bool packs = fs::path(output).extension() == ".gz" && honours(formats, ".gz");
  const std::string extension = extension_of(packs ? fs::path(output).stem().string() : output);
  std::error_code missing;
  if (honours(formats, extension) || fs::is_directory(output, missing)) return;
  if (formats.extensions.empty()) {
    throw InputError(
        {output}, fmt::format("is named like a {} file, but {} writes a folder. Leave the extension out, or "
                              "end the name with a slash",
                              extension, command.name));
  }
  throw InputError({output},
                   fmt::format("is named like a {} file, but {} writes only {}. {}", extension, command.name,
                               fmt::join(formats.extensions, " or "), formats.advice));
}

void refuse_harmful_output(const Arguments& arguments) {
  if (!arguments.values.contains("--output") || !arguments.has("--output")) return;
  const std::string& output = arguments.text("--output");
  std::error_code missing;
  const fs::path file = fs::canonical(output, missing);
  if (output == "-" || !fs::is_regular_file(file, missing)) return;
  if (belongs_to_a_run(file)) throw InputError({output}, "is part of the run; write to another file");
  for (const auto& [name, values] : arguments.values) {
    for (const std::string& value : values) {
      if (name != "--output" && leads_to(value, file))
        throw InputError({output}, "is also read as " + name + "; write to another file");
    }
  }
}

}  // namespace stowage
