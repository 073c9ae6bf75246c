#include "tests/apps/process.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace stowage::testing {

Words command_line(Words arguments) {
  arguments.insert(arguments.begin(), STOWAGE_COMMAND);
  return arguments;
}

Finished run_stowage(Words arguments, const Streams& streams) {
  return Process(command_line(std::move(arguments)), streams).wait();
}

std::string example(const std::string& name) { return source_path("examples/" + name); }

std::map<std::string, std::string> files_of(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    files[entry.path().filename()] = contents_of(entry);
  return files;
}

std::size_t widest_line(const std::string& text) {
  std::istringstream lines(text);
  std::size_t widest = 0;
  for (std::string line; std::getline(lines, line);) widest = std::max(widest, line.size());
  return widest;
}

}  // namespace stowage::testing
