#include "formats/document/value.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"
#include "formats/document/limits.hpp"

namespace stowage {
namespace {

using Json = nlohmann::json;
using Kind = JsonValue::Kind;

/// The library's own tree drops repeated keys in silence.
class Builder : public Json::json_sax_t {
 public:
  /// Unless it `keeps` values, it only finds where the text is malformed.
  Builder(const std::string& file, bool keeps) : file_(file), keeps_(keeps) {}

  JsonValue result() && { return std::move(open_.front().front()); }

  bool null() override { return add(Kind::null, ""); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return add(Kind::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(Kind::number, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return add(Kind::number, text); }
  bool string(std::string& text) override { return add(Kind::string, text); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& text) override {
    key_ = text;
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    throw InputError({file_},
                     fmt::format("is not valid JSON: {:.300}", message.substr(message.find("] ") + 2)));
  }

 private:
  bool add(Kind kind, std::string text) {
    if (!keeps_) open_.back().clear();
    open_.back().push_back({kind, std::move(text), {}, std::exchange(key_, {})});
    return true;
  }

  bool open(Kind kind) {
    add(kind, "");
    open_.emplace_back();
    return true;
  }

  bool close() {
    std::vector<JsonValue> items = std::move(open_.back());
    open_.pop_back();
    open_.back().back().items = std::move(items);
    return true;
  }

  const std::string& file_;
  bool keeps_;
  std::vector<std::vector<JsonValue>> open_{
      1};  ///< What each unfinished list or object holds so far, below a holder of the root.
  std::string key_;
};

void write_string(std::string& out, const std::string& text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
  }
}

bool fits_one_line(const JsonValue& value) {
  constexpr std::size_t short_list = 4;
  if (value.kind == Kind::list && value.items.size() > short_list) return false;
  return std::ranges::all_of(value.items, [](const JsonValue& item) { return item.kind < Kind::list; });
}

void write(std::string& out, const JsonValue& value, std::size_t indent) {
  if (value.kind == Kind::string) return write_string(out, value.text);
  if (value.kind < Kind::list) {
    out += value.kind == Kind::null ? "null" : value.text;
    return;
  }
  const bool object = value.kind == Kind::object;
  const bool one_line = fits_one_line(value);
  out += object ? '{' : '[';
  for (const JsonValue& item : value.items) {
    if (&item != value.items.data()) out += one_line ? ", " : ",";
    if (!one_line) out.append(1, '\n').append(indent + 2, ' ');
    if (object) {
      write_string(out, item.key);
      out += ": ";
    }
    write(out, item, indent + 2);
  }
  if (!one_line) out.append(1, '\n').append(indent, ' ');
  out += object ? '}' : ']';
}

}  // namespace

JsonValue parse_json(std::string_view text, const std::string& file) {
  // The parser would take a zero byte for the end, and ignore what follows.
  if (text.find('\0') != std::string_view::npos) throw InputError({file}, "is not text");
  JsonLimits limits(file);
  limits.feed(text);
  Builder builder(file, !limits.unclosed());
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
  return std::move(builder).result();
}

std::string json_text(const JsonValue& value) {
  std::string out;
  write(out, value, 0);
  return out += '\n';
}

}  // namespace stowage
