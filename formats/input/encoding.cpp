#include "formats/input/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <span>
#include <system_error>
#include <utility>

#include <iconv.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

/// Takes whole characters from the start of `bytes`, and gives them in UTF-8. It stops at one that is
/// unfinished or invalid.
std::string take_text(std::string_view& bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw std::system_error(errno, std::generic_category(), std::string("iconv cannot read ") + encoding);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  text.reserve(bytes.size());
  char* in = const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  std::array<char, 65536> piece{};
  for (bool more = true; more;) {
    char* out = piece.data();
    std::size_t room = piece.size();
    more = iconv(converter.get(), &in, &in_left, &out, &room) == SIZE_MAX && errno == E2BIG;
    text.append(piece.data(), out);
  }
  bytes = {in, in_left};
  return text;
}

class Utf16Stream final : public ByteStream {
 public:
  Utf16Stream(std::unique_ptr<ByteStream> wide, const char* encoding, std::string name)
      : wide_(std::move(wide)), encoding_(encoding), name_(std::move(name)) {}

 private:
  std::string_view produce() override {
    constexpr std::size_t longest_character = 4;
    for (auto bytes = wide_->next(); !bytes.empty(); bytes = wide_->next()) {
      bytes = rest_.append(bytes);
      text_ = take_text(bytes, encoding_);
      rest_.erase(0, rest_.size() - bytes.size());
      if (rest_.size() >= longest_character)
        throw InputError({name_}, "the UTF-16 text has half a surrogate pair");
      if (!text_.empty()) return text_;
    }
    if (!rest_.empty()) throw InputError({name_}, "the UTF-16 text is cut short");
    return {};
  }

  std::unique_ptr<ByteStream> wide_;
  const char* encoding_;
  std::string name_;
  std::string rest_;
  std::string text_;
};

}  // namespace

std::unique_ptr<ByteStream> as_utf8(std::unique_ptr<ByteStream> bytes, const std::string& name) {
  // Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
  const std::string_view head = bytes->peek(2);
  const bool half_zero = head.size() == 2 && (head[0] == '\0') != (head[1] == '\0');
  const bool big_endian = head == "\xfe\xff" || (half_zero && head[0] == '\0');
  if (big_endian || half_zero || head == "\xff\xfe")
    bytes = std::make_unique<Utf16Stream>(std::move(bytes), big_endian ? "UTF-16BE" : "UTF-16LE", name);
  // A tool that adds a mark to text that has one leaves two.
  for (int marks = 0; marks < 2 && bytes->peek(3) == "\xef\xbb\xbf"; ++marks) bytes->skip(3);
  return bytes;
}

std::string table_as_utf8(std::string bytes, const std::string& name, bool may_be_utf8) {
  if (bytes.find('\0') != std::string::npos) throw InputError({name}, "is not text; save it as CSV");
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // The end-of-file mark that DOS's `copy` appends.
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  static constexpr std::array encodings = {"UTF-8", "WINDOWS-1252"};
  for (const char* encoding : std::span(encodings).subspan(may_be_utf8 ? 0 : 1)) {
    std::string_view rest = bytes;
    if (std::string text = take_text(rest, encoding); rest.empty()) return text;
  }
  throw InputError({name}, "is neither UTF-8 nor Windows-1252; save it as CSV UTF-8");
}

}  // namespace stowage
