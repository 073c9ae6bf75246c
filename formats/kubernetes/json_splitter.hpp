#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace stowage {

/// Limits on one object of a list, or on a document that is no list. Kubernetes stores none over a few MiB.
inline constexpr std::size_t max_object_bytes = std::size_t{128} << 20;
inline constexpr int max_json_depth = 256;

/// Cuts a stream of JSON documents into pieces small enough to parse whole. It follows only strings and
/// brackets, but every byte of a document ends up in some piece, so parsing the pieces validates it all.
/// Between documents it skips `---`, byte-order marks, and the logs that `kubectl cluster-info dump` prints.
class JsonSplitter {
 public:
  /// Takes the pieces, each with the line on which it starts.
  class Handler {
   public:
    virtual ~Handler() = default;

    /// A document's `items` begin. `head` is the document so far, closed so that it parses.
    virtual void begin_items(std::string& head, std::size_t line) = 0;

    /// The same for a `result`, where those are split.
    virtual void begin_result() {}

    /// An object in such a list, or in a document that is a bare array.
    virtual void item(std::string& json, std::size_t line) = 0;

    /// A whole document, with null for each object that went to `item`.
    virtual void document(std::string& json, std::size_t line) = 0;
  };

  /// With `splits_results`, it also splits the `result` of a document or of one of its members.
  JsonSplitter(std::string file, Handler& handler, bool splits_results = false);

  /// Takes the next bytes, which may end anywhere.
  void feed(std::string_view text);

  /// Throws InputError if the input ended inside a document.
  void finish() const;

 private:
  /// Each of these takes what it can from the front of `text`.
  void skip_between_documents(std::string_view& text);
  void skip_log(std::string_view& text);
  void scan_document(std::string_view& text);

  /// The first bracket outside a string at which the depth is `floor` or less, on either side of it.
  const char* find_bracket(const char* at, const char* end, int floor);
  const char* find_bracket_by_byte(const char* at, const char* end, int floor);

  /// Passes over blocks of 64 bytes until one has such a bracket, a backslash or a fault.
  const char* skip_plain_blocks(const char* at, const char* end, int floor);
  const char* skip_string(const char* at, const char* end);

  void open(char bracket);
  void close(char bracket);
  [[noreturn]] void fail(std::string_view problem) const;

  std::string file_;
  Handler& handler_;
  bool splits_results_;
  std::string document_;
  std::string item_;
  std::string log_line_;
  std::size_t line_ = 1;
  std::size_t document_line_ = 1;
  std::size_t item_line_ = 1;
  std::size_t blanks_ = 0;  ///< Bytes skipped since the last document.
  int depth_ = 0;
  int list_depth_ = 0;  ///< The depth inside the list being split, or 0.
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_log_ = false;
};

}  // namespace stowage
