#include "formats/yaml/yaml_to_json.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "formats/document/limits.hpp"
#include "formats/yaml/events.hpp"
#include "formats/yaml/scalars.hpp"

namespace stowage {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 16;

/// A key, and where its `"key":value` lies in some JSON text.
struct Member {
  std::string key;
  std::size_t start = 0;
  std::size_t size = 0;
};

/// A node kept for later, by an anchor or a merge.
struct Kept {
  std::string json;
  std::vector<Member> members;
  int height = 0;
};

class Converter {
 public:
  Converter(Source& source, YamlScalars scalars, const std::function<void(std::string_view)>& sink)
      : events_(source), scalars_(scalars), sink_(sink) {}

  void run() {
    while (events_.advance() != YAML_STREAM_END_EVENT) {
      if (events_.type() != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      if (events_.advance() == YAML_SCALAR_EVENT && events_.plain() && is_yaml_null(events_.text())) continue;
      write_node(0);
      json_ += '\n';
      flush();
    }
  }

 private:
  void flush() {
    sink_(json_);
    json_.clear();
  }

  void reach(int depth) {
    if (depth > max_yaml_depth) {
      throw InputError(events_.location(), fmt::format("nests deeper than the limit of {}", max_yaml_depth));
    }
    deepest_ = std::max(deepest_, depth);
  }

  void check_names(std::size_t count, std::string_view what) const {
    if (count > max_yaml_names)
      throw InputError(events_.location(),
                       fmt::format("has more than the limit of {} {}", max_yaml_names, what));
  }

  void check_copies(std::size_t unfinished) const {
    if (copied_ + unfinished > max_yaml_alias_bytes) {
      throw InputError(events_.location(),
                       fmt::format("aliases expand past the limit of {} MiB", max_yaml_alias_bytes >> 20));
    }
  }

  void write_node(int depth) {
    if (events_.anchor().empty()) {
      write_content(depth);
    } else {
      json_ += keep(depth).json;
    }
    if (keeping_ > 0) check_copies(json_.size());
    if (depth > 0 && keeping_ == 0 && json_.size() >= piece_bytes) flush();
  }

  /// Converts the current node apart from the output.
  Kept keep(int depth) {
    const std::string anchor(events_.anchor());
    Kept kept;
    if (events_.type() == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(anchor);
      if (found == anchors_.end())
        throw InputError(events_.location(), "*" + anchor, "names no earlier anchor");
      kept = found->second;
      reach(depth + kept.height);
    } else {
      std::string outer = std::exchange(json_, {});
      const int outer_deepest = std::exchange(deepest_, depth);
      ++keeping_;
      kept.members = write_content(depth);
      --keeping_;
      kept.json = std::exchange(json_, std::move(outer));
      kept.height = deepest_ - depth;
      reach(outer_deepest);
      if (!anchor.empty()) anchors_[anchor] = kept;
      check_names(anchors_.size(), "anchors");
    }
    copied_ += kept.json.size();
    check_copies(0);
    return kept;
  }

  std::vector<Member> write_content(int depth) {
    if (events_.type() == YAML_MAPPING_START_EVENT) return write_mapping(depth + 1);
    if (events_.type() == YAML_SEQUENCE_START_EVENT) {
      write_sequence(depth + 1);
    } else if (events_.plain()) {
      append_plain_scalar(json_, events_.text(), scalars_);
    } else {
      append_json_string(json_, events_.text());
    }
    return {};
  }

  void write_sequence(int depth) {
    reach(depth);
    json_ += '[';
    for (bool first = true; events_.advance() != YAML_SEQUENCE_END_EVENT; first = false) {
      if (!first) json_ += ',';
      write_node(depth);
    }
    json_ += ']';
  }

  /// Gives the members only inside `keep`, where no flush moves them.
  std::vector<Member> write_mapping(int depth) {
    reach(depth);
    std::set<std::string> keys;
    std::vector<Member> members;
    std::vector<Kept> merged;
    const auto write_member = [&](const std::string& key, const auto& write) {
      if (keys.size() > 1) json_ += ',';
      const std::size_t start = json_.size();
      write();
      if (keeping_ > 0) members.push_back({key, start, json_.size() - start});
    };

    json_ += '{';
    while (events_.advance() != YAML_MAPPING_END_EVENT) {
      if (events_.type() != YAML_SCALAR_EVENT)
        throw InputError(events_.location(), "a key must be plain text");
      if (events_.plain() && events_.text() == "<<") {
        keep_merged(merged, depth);
        continue;
      }
      const auto [key, is_new] = keys.emplace(events_.text());
      if (!is_new)
        throw InputError(events_.location(), *key, "is given twice; documents need --- between them");
      check_names(keys.size(), "keys in one mapping");
      write_member(*key, [&] {
        append_json_string(json_, events_.text());
        json_ += ':';
        events_.advance();
        write_node(depth);
      });
    }
    // A mapping's own keys win over merged ones, wherever the merge stands.
    for (const Kept& other : merged) {
      for (const Member& member : other.members) {
        if (!keys.insert(member.key).second) continue;
        write_member(member.key, [&] { json_.append(other.json, member.start, member.size); });
      }
    }
    json_ += '}';
    return members;
  }

  void keep_merged(std::vector<Kept>& merged, int depth) {
    const auto keep_one = [&] {
      merged.push_back(keep(depth));
      if (!merged.back().json.starts_with('{'))
        throw InputError(events_.location(), "<< merges only mappings");
    };
    if (events_.advance() != YAML_SEQUENCE_START_EVENT) {
      keep_one();
      return;
    }
    while (events_.advance() != YAML_SEQUENCE_END_EVENT) keep_one();
  }

  YamlEvents events_;
  YamlScalars scalars_;
  const std::function<void(std::string_view)>& sink_;
  std::string json_;
  std::map<std::string, Kept> anchors_;
  int keeping_ = 0;
  int deepest_ = 0;
  std::size_t copied_ = 0;
};

}  // namespace

void stream_yaml_as_json(Source& source, YamlScalars scalars,
                         const std::function<void(std::string_view)>& sink) {
  Converter(source, scalars, sink).run();
}

std::vector<std::string> yaml_documents_as_json(Source& source, YamlScalars scalars) {
  JsonLimits limits(source.name(), max_yaml_depth);
  std::vector<std::string> documents;
  std::string json;
  stream_yaml_as_json(source, scalars, [&](std::string_view piece) {
    limits.feed(piece);
    json += piece;
    // The only line break is the one that ends a document, and it ends a piece too.
    if (!json.ends_with('\n')) return;
    json.pop_back();
    documents.push_back(std::exchange(json, {}));
  });
  return documents;
}

}  // namespace stowage
