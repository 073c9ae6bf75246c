#include "apps/workflows/served_runs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

std::string last_part_of(const std::string& folder) {
  const std::filesystem::path path = std::filesystem::absolute(folder).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

/// It must pass through a URL unchanged.
bool is_run_name(const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  };
  return !name.empty() && name.front() != '.' && std::ranges::all_of(name, is_plain);
}

}  // namespace

std::map<std::string, ReportData> served_runs(const Arguments& arguments) {
  std::map<std::string, ReportData> runs;
  for (const std::string& text : arguments.all("--run")) {
    const std::size_t sign = text.find('=');
    const bool named = sign < text.find('/');
    const std::string folder = named ? text.substr(sign + 1) : text;
    if (folder.empty()) throw InputError({.field = "--run"}, text, "names no folder");
    const std::string name = named ? text.substr(0, sign) : last_part_of(folder);
    if (!is_run_name(name))
      throw InputError({.field = "--run"}, text,
                       "needs a name of letters, digits, - _ and ., as in NAME=RUN");
    if (runs.contains(name))
      throw InputError({.field = "--run"}, text,
                       "has the name of an earlier run; give it another, as in NAME=RUN");
    runs[name] = report_data(RunReader(folder), {.folder = folder});
  }
  return runs;
}

}  // namespace stowage
