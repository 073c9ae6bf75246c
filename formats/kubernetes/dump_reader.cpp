#include "formats/kubernetes/dump_reader.hpp"

#include <utility>

#include <fmt/format.h>

#include "formats/input/kubectl_text.hpp"
#include "formats/kubernetes/json_splitter.hpp"
#include "formats/kubernetes/parse_ahead.hpp"
#include "formats/usage/recorded_usage.hpp"
#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

/// YAML cut at any point is still YAML. But the API server gives every object a status, which is printed
/// last.
bool lacks_its_end(ObjectKind kind, Field object) {
  const Field metadata = object["metadata"];
  if (!metadata["uid"] || !metadata["resourceVersion"]) return false;
  const Field status = object["status"];
  if (kind == ObjectKind::node) return !status["nodeInfo"];
  if (kind == ObjectKind::budget) return !status["expectedPods"];
  return kind != ObjectKind::csi_node && !status["phase"];
}

class DumpReader final : public ObjectHandler {
 public:
  DumpReader(const std::string& file, bool yaml, Inventory& inventory)
      : file_(file), yaml_(yaml), inventory_(inventory), parser_(file) {}

  void begin_items(std::string& head, std::size_t line) override {
    item_kind_ = kind_of_items(parser_.parse(head, where(line)));
    ours_ = ours_ || (item_kind_ && item_kind_ != ObjectKind::other);
  }

  void item(std::string& json, std::size_t line) override {
    ++items_;
    count_piece();
    read(parser_.parse(json, yaml_ ? fmt::format("{}, item {}", where(line), items_)
                                   : fmt::format("object at line {}", line)),
         item_kind_);
  }

  void document(std::string& json, std::size_t line) override {
    count_piece();
    const Field root = parser_.parse(json, where(line));
    unfinished_.clear();
    if (root.is_list() || is_list_object(root)) {
      finish_list(root);
    } else if (const auto kind = read(root, std::nullopt); yaml_ && kind && lacks_its_end(*kind, root)) {
      unfinished_ = fmt::format("{} {}", name_of(*kind), full_name(*kind, root["metadata"]));
    }
    end_document();
  }

  bool take(PlainObject& object) override {
    // Only the text shows whether the input is ours. The kind of a list outranks an item's shape.
    const bool listed_otherwise = object.is_item && item_kind_ && item_kind_ != object.parsed.kind;
    if (!ours_ || (listed_otherwise && !object.states_kind)) return false;
    count_piece();
    recognised_ = true;
    inventory_.add(std::move(object.parsed));
    ++items_;
    if (!object.is_item) end_document();
    return true;
  }

  /// Whether it has met an object or a list of a kind that is read.
  bool ours() const { return ours_; }

  bool finish() {
    if (documents_ == 0) throw InputError({file_}, "is empty; did the command that wrote it fail?");
    if (!unfinished_.empty()) {
      throw InputError({file_, unfinished_},
                       "is cut short: it comes from a cluster, but its status is not whole");
    }
    if (recognised_ && unknown_ > 0) {
      inventory_.warnings.push_back(
          fmt::format("{}: left out {} of its objects, whose kind is neither given nor plain from their "
                      "fields. Add `kind`.",
                      file_, unknown_));
    }
    return recognised_;
  }

 private:
  std::string where(std::size_t line) const {
    return yaml_ ? fmt::format("document {}", documents_ + 1) : fmt::format("document at line {}", line);
  }

  void end_document() {
    ++documents_;
    unknown_ += std::exchange(unknown_in_document_, 0);
    items_ = 0;
    item_kind_.reset();
  }

  void count_piece() {
    if (++pieces_ <= max_list_items) return;
    throw InputError({file_}, fmt::format("holds more than the limit of {} objects", max_list_items));
  }

  bool is_list_object(Field object) {
    // Asked of every object, before a slip in its kind is refused.
    ours_ = ours_ || is_record(object) || kind_by_shape(object);
    // Go writes an empty list's items as null, and a custom resource may have a kind such as AllowList.
    return object.peek("items").is_list() ||
           (stated_kind(object) && object["kind"].text().ends_with("List") && !object["spec"]);
  }

  /// Reads a value that is whole in memory, and gives its kind if it was added.
  std::optional<ObjectKind> read(Field value, std::optional<ObjectKind> expected) {
    if (value.is_list() || is_list_object(value)) {
      if (!value.is_list()) expected = note_list(value);
      for (const Field each : value.is_list() ? value.items() : value["items"].items()) {
        value.name_object("a nested list");
        read(each, expected);
      }
      return std::nullopt;
    }
    if (is_record(value)) {
      recognised_ = true;
      read_record(value, file_, inventory_.usage, inventory_.warnings,
                  inventory_.sizing ? &inventory_.sizing->facts() : nullptr);
      return std::nullopt;
    }
    auto kind = stated_kind(value);
    if (kind == ObjectKind::other) refuse_api_replies(value);
    if (!kind) kind = expected ? expected : kind_by_shape(value);
    recognised_ = recognised_ || kind.has_value();
    if (kind.value_or(ObjectKind::other) == ObjectKind::other && inventory_.sizing &&
        inventory_.sizing->add(value))
      return std::nullopt;
    if (!kind && !inventory_.surroundings.add(value, inventory_.warnings) &&
        !inventory_.node_pools.add(value, inventory_.warnings))
      ++unknown_in_document_;
    if (kind == ObjectKind::other) inventory_.add_other(value);
    if (!kind || kind == ObjectKind::other) return std::nullopt;
    ours_ = ours_ || value.peek("metadata").is_object();
    inventory_.add(*kind, value);
    return kind;
  }

  static void refuse_api_replies(Field value) {
    const std::string_view kind = value["kind"].text();
    if (kind == "Status" && value["status"].text() == "Failure") {
      value["message"].refuse("is an error from the API server, where objects should be");
    }
    if (kind == "Table") value["kind"].refuse("is a summary for people; dump the objects with -o json");
  }

  std::optional<ObjectKind> note_list(Field list) {
    const auto kind = kind_of_items(list);
    if (stated_kind(list)) recognised_ = true;
    if (inventory_.sizing) inventory_.sizing->note_list(list);
    if (kind == ObjectKind::other) return kind;
    if (kind) inventory_.listed.insert(*kind);
    ours_ = ours_ || kind || list.peek("metadata").peek("continue");
    const Field metadata = list.peek("metadata");
    const Inventory::Listing listing(kind.value_or(ObjectKind::other),
                                     metadata.peek("resourceVersion").text());
    if (metadata.peek("continue").text().empty()) {
      inventory_.ended.insert(listing);
    } else {
      inventory_.continued_in_file.emplace(listing, inventory_.files.size() - 1);
    }
    return kind;
  }

  /// Checks what is left of a list once its objects have been read.
  void finish_list(Field root) {
    std::optional<ObjectKind> kind;
    if (!root.is_list()) {
      kind = note_list(root);
      // kubectl prints a list's kind after its items.
      if (yaml_ && root["apiVersion"] && !root["kind"].text().ends_with("List")) {
        root.refuse("is cut short: the list does not end with its kind");
      }
    }
    if (kind == ObjectKind::other) unknown_in_document_ = 0;
    if (kind && unknown_in_document_ > 0) {
      root["items"].refuse(fmt::format("has an object that lacks the fields of a {}", name_of(*kind)));
    }
    const Field list = root.is_list() ? root : root["items"];
    std::size_t nulls = 0;
    const std::vector<Field> rest = list.items();
    for (const Field each : rest) {
      if (!each) {
        ++nulls;
      } else if (each.is_list() || each.is_object()) {
        read(each, kind);
      } else if (items_ > 0 || stated_kind(root)) {
        each.refuse("is not an object");
      }
    }
    if (nulls > items_ && recognised_) list.refuse("has an empty item");
    if (root.is_list() && rest.empty()) recognised_ = true;
  }

  std::string file_;
  bool yaml_;
  Inventory& inventory_;
  JsonParser parser_;
  std::optional<ObjectKind> item_kind_;
  std::size_t pieces_ = 0;
  std::size_t documents_ = 0;
  std::size_t items_ = 0;
  std::size_t unknown_in_document_ = 0;
  std::size_t unknown_ = 0;
  std::string unfinished_;
  bool recognised_ = false;
  bool ours_ = false;
};

void feed_yaml(Source& source, DumpReader& reader) {
  JsonSplitter splitter(source.name(), reader);
  bool at_start = true;
  stream_yaml_as_json(source, YamlScalars::text, [&](std::string_view json) {
    if (at_start && json.starts_with('"')) {
      throw InputError({source.name()}, json.substr(1, json.size() - 3),
                       "is not Kubernetes JSON or YAML; dump the objects with -o json");
    }
    at_start = json.ends_with('\n');
    splitter.feed(json);
  });
  splitter.finish();
}

}  // namespace

bool looks_like_json(Source& source) {
  const std::string_view head = source.peek(4096);
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || (head[first] != '{' && head[first] != '[')) return false;
  // YAML may open with brackets too, but its first key is then seldom in quotes.
  const std::size_t key = head.find_first_not_of(" \t\r\n{}[],.-0123456789");
  return key == std::string_view::npos || head[key] == '"';
}

bool read_dump(Source& source, Inventory& inventory) {
  refuse_kubectl_text(source.peek(kubectl_text_bytes), source.name(),
                      fmt::format("dump the objects with -o json, as in: {}", dump_command));
  inventory.files.push_back(source.name());
  const bool yaml = !looks_like_json(source);
  DumpReader reader(source.name(), yaml, inventory);
  try {
    if (yaml) {
      feed_yaml(source, reader);
    } else {
      parse_ahead(source, reader, inventory.depth());
    }
    return reader.finish();
  } catch (const InputError& error) {
    if (reader.ours()) throw DamagedDump(error);
    throw;
  }
}

}  // namespace stowage
