#include "formats/input/kubectl_text.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

/// What a terminal or a ticket puts ahead of the output.
bool precedes_output(std::string_view line) {
  const bool is_command = line.starts_with("kubectl ") || line.find("$ kubectl ") != std::string_view::npos;
  return is_command || line.starts_with('#') || line.starts_with("$ ") || line.starts_with("```") ||
         line.starts_with("Warning: ");
}

bool is_description(std::span<const std::string_view> lines) {
  return lines[0].starts_with("Name:") && std::ranges::any_of(lines, [](std::string_view line) {
           return line.starts_with("Labels:") || line.starts_with("Roles:") ||
                  line.starts_with("Min available:") || line.starts_with("Max unavailable:");
         });
}

bool is_kubectl_error(std::string_view line) {
  // Its log lines start like "E0301 12:00:00.000000".
  const bool logged = line.starts_with('E') && line.size() > 8 && parse_number<int>(line.substr(1, 4)) &&
                      line[5] == ' ' && line[8] == ':';
  return logged || line.starts_with("Error from server") || line.starts_with("error: ") ||
         line.starts_with("The connection to the server") ||
         line.starts_with("Unable to connect to the server") || line.starts_with("No resources found");
}

/// Empty when it is none of them.
std::string_view kubectl_form(std::span<const std::string_view> lines) {
  if (is_description(lines)) return "the output of kubectl describe";
  const std::vector<std::string_view> words = list_items(lines[0], " ");
  if (words.size() == 1 && (words[0].starts_with("node/") || words[0].starts_with("pod/")))
    return "a list of names from kubectl get -o name";
  if (!among(words[0], {"NAME", "NAMESPACE", "POD"})) return {};
  if (among("CPU(cores)", words)) return "the output of kubectl top, which goes with --usage";
  return among("AGE", words) || among("STATUS", words) ? "a table from kubectl get" : "";
}

}  // namespace

void refuse_kubectl_text(std::string_view head, const std::string& file, std::string_view advice) {
  std::vector<std::string_view> lines = list_items(head.substr(0, kubectl_text_bytes), "\r\n");
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, precedes_output));
  if (lines.empty()) return;
  if (is_kubectl_error(lines[0]))
    throw InputError({file}, lines[0], fmt::format("is a message from kubectl, and no data; {}", advice));
  if (const std::string_view form = kubectl_form(lines); !form.empty())
    throw InputError({file}, fmt::format("is {}; {}", form, advice));
}

}  // namespace stowage
