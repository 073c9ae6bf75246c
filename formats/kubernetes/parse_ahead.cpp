#include "formats/kubernetes/parse_ahead.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <memory>
#include <vector>

#include "base/parallel.hpp"
#include "base/pipeline.hpp"
#include "formats/usage/recorded_usage.hpp"

namespace stowage {
namespace {

/// A short input is read before threads would have started.
constexpr std::size_t bytes_before_threads = std::size_t{1} << 20;

/// Only one batch that is larger than this is held at a time, and it is not parsed ahead.
constexpr std::size_t largest_batch_bytes = std::size_t{2} << 20;

/// Reading and splitting take one thread, which cannot keep more than a few others busy.
constexpr int most_batches = 16;

std::unique_ptr<PlainObject> parse_if_plain(JsonParser& parser, std::string& json, Depth depth) try {
  const Field object = parser.parse(json, {});
  if (object.peek("items") || is_record(object)) return nullptr;
  const auto stated = stated_kind(object);
  const auto kind = stated ? stated : kind_by_shape(object);
  if (!kind || kind == ObjectKind::other) return nullptr;
  // NOLINTNEXTLINE(modernize-make-unique): this builds it in place, and a pod is slow to move.
  return std::unique_ptr<PlainObject>(
      new PlainObject{parse_object(*kind, object, depth), stated.has_value()});
} catch (const InputError&) {
  return nullptr;
}

/// The pieces that end in one chunk of the source.
class PieceBatch {
 public:
  enum class Role { head, item, document };

  explicit PieceBatch(const std::string& file) : parser_(file) {}

  void add(Role role, std::string_view json, std::size_t line) {
    pieces_.push_back({role, line, text_.size(), json.size()});
    text_ += json;
  }

  /// The fault that follows the pieces.
  void fail(std::exception_ptr error) { error_ = std::move(error); }

  bool is_large() const { return text_.size() > largest_batch_bytes; }

  void parse(Depth depth) {
    if (is_large()) return;
    for (Piece& piece : pieces_) {
      if (piece.role == Role::head) continue;
      piece.object = parse_if_plain(parser_, json_of(piece), depth);
      if (piece.object) piece.object->is_item = piece.role == Role::item;
    }
  }

  /// Leaves the batch empty.
  void hand_to(ObjectHandler& handler) {
    for (const Piece& piece : pieces_) {
      if (piece.object && handler.take(*piece.object)) continue;
      if (piece.role == Role::head) handler.begin_items(json_of(piece), piece.line);
      if (piece.role == Role::item) handler.item(json_of(piece), piece.line);
      if (piece.role == Role::document) handler.document(json_of(piece), piece.line);
    }
    if (error_) std::rethrow_exception(error_);
    if (is_large()) {
      std::string().swap(text_);
      std::string().swap(json_);
    }
    text_.clear();
    pieces_.clear();
  }

 private:
  struct Piece {
    Role role;
    std::size_t line;
    std::size_t offset;
    std::size_t length;
    std::unique_ptr<PlainObject> object;
  };

  std::string& json_of(const Piece& piece) { return json_.assign(text_, piece.offset, piece.length); }

  JsonParser parser_;
  std::string text_;
  std::string json_;
  std::vector<Piece> pieces_;
  std::exception_ptr error_;
};

class BatchFiller final : public JsonSplitter::Handler {
 public:
  explicit BatchFiller(Source& source) : source_(source), splitter_(source.name(), *this) {}

  bool ended() const { return ended_; }
  std::size_t bytes() const { return bytes_; }

  void fill(PieceBatch& batch) try {
    batch_ = &batch;
    const std::string_view chunk = source_.next();
    bytes_ += chunk.size();
    ended_ = chunk.empty();
    splitter_.feed(chunk);
    if (ended_) splitter_.finish();
  } catch (const InputError&) {
    ended_ = true;
    batch.fail(std::current_exception());
  }

  void begin_items(std::string& head, std::size_t line) override { batch_->add(Role::head, head, line); }
  void item(std::string& json, std::size_t line) override { batch_->add(Role::item, json, line); }
  void document(std::string& json, std::size_t line) override { batch_->add(Role::document, json, line); }

 private:
  using Role = PieceBatch::Role;

  Source& source_;
  JsonSplitter splitter_;
  PieceBatch* batch_ = nullptr;
  std::size_t bytes_ = 0;
  bool ended_ = false;
};

}  // namespace

void parse_ahead(Source& source, ObjectHandler& handler, Depth depth) {
  BatchFiller filler(source);
  std::deque<PieceBatch> batches;
  batches.emplace_back(source.name());
  while (!filler.ended() && (filler.bytes() < bytes_before_threads || thread_count() == 1)) {
    filler.fill(batches[0]);
    batches[0].hand_to(handler);
  }
  while (!filler.ended()) {
    while (std::ssize(batches) < std::min(4 * thread_count(), most_batches))
      batches.emplace_back(source.name());
    run_pipeline({.slots = batches.size(),
                  .produce =
                      [&](std::size_t slot) {
                        filler.fill(batches[slot]);
                        return !filler.ended() && !batches[slot].is_large();
                      },
                  .transform = [&](std::size_t slot) { batches[slot].parse(depth); },
                  .consume = [&](std::size_t slot) { batches[slot].hand_to(handler); }});
  }
}

}  // namespace stowage
