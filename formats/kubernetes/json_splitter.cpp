#include "formats/kubernetes/json_splitter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#ifdef __SSE2__
#include <emmintrin.h>
#else
#include <boost/endian/conversion.hpp>
#endif

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using ByteSet = std::array<bool, 256>;

constexpr ByteSet set_of(std::string_view letters) {
  ByteSet set{};
  for (const char letter : letters) set[static_cast<unsigned char>(letter)] = true;
  return set;
}

constexpr ByteSet structure = set_of("\"{}[]\n");
constexpr ByteSet string_ends = set_of("\"\\\n");

const char* find_any(const char* at, const char* end, const ByteSet& set) {
  while (at != end && !set[static_cast<unsigned char>(*at)]) ++at;
  return at;
}

/// Half of what kubectl prints is indentation.
const char* skip_indentation(const char* at, const char* end) {
  while (end - at >= 4 && std::memcmp(at, "    ", 4) == 0) at += 4;
  return at;
}

bool ends_with_key(std::string_view json, std::string_view quoted_key) {
  return json.substr(0, json.find_last_not_of(" \t\r\n:") + 1).ends_with(quoted_key);
}

constexpr std::ptrdiff_t scan_block_bytes = 64;

/// A bit for each byte of a block that equals `letter` once the bits of `ignored` are set in it.
inline std::uint64_t places_of(const char* block, char letter, char ignored = 0) {
  std::uint64_t places = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (int at = 0; at < scan_block_bytes; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
    const __m128i equal = _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8(ignored)), _mm_set1_epi8(letter));
    places |= static_cast<std::uint64_t>(_mm_movemask_epi8(equal)) << at;
  }
#else
  // Eight bytes at a time: the sum sets the top bit of each that differs, and the product gathers those bits.
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (int at = 0; at < scan_block_bytes; at += 8) {
    std::uint64_t word = boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(block + at));
    word = (word | ones * ignored) ^ (ones * letter);
    const std::uint64_t equal = ~(((word & ones * 0x7f) + ones * 0x7f) | word) >> 7 & ones;
    places |= (equal * 0x0102040810204080 >> 56) << at;
  }
#endif
  return places;
}

/// Each bit says whether an odd number of those up to it are set.
std::uint64_t running_parity(std::uint64_t bits) {
#pragma GCC unroll 6
  for (int step = 0; step < 6; ++step) bits ^= bits << (1 << step);
  return bits;
}

}  // namespace

JsonSplitter::JsonSplitter(std::string file, Handler& handler, bool splits_results)
    : file_(std::move(file)), handler_(handler), splits_results_(splits_results) {}

void JsonSplitter::feed(std::string_view text) {
  while (!text.empty()) {
    if (in_log_) {
      skip_log(text);
    } else if (depth_ == 0) {
      skip_between_documents(text);
    } else {
      scan_document(text);
    }
  }
}

void JsonSplitter::finish() const {
  if (depth_ > 0)
    fail(fmt::format("is cut short: the JSON that starts on line {} is not closed", document_line_));
  if (in_log_) fail("is cut short inside a container's log");
}

void JsonSplitter::skip_between_documents(std::string_view& text) {
  const char letter = text.front();
  if (++blanks_ > max_object_bytes)
    fail(fmt::format("is blank for more than the limit of {} MiB", max_object_bytes >> 20));
  if (letter == '{' || letter == '[') {
    blanks_ = 0;
    document_line_ = line_;
    open(letter);
  } else if (letter == '=') {
    in_log_ = true;
  } else if (letter == '\n') {
    ++line_;
  } else if (std::string_view(" \t\r-\xef\xbb\xbf").find(letter) == std::string_view::npos) {
    fail(fmt::format("malformed JSON: \"{}\" follows the end of a document",
                     text.substr(0, std::min<std::size_t>(text.find_first_of("\r\n"), 40))));
  }
  text.remove_prefix(1);
}

void JsonSplitter::skip_log(std::string_view& text) {
  // A log need not end with a line break, so the closing mark is looked for at the end of each line.
  constexpr std::size_t longest_mark = 1024;
  const std::size_t length = std::min(text.find('\n'), text.size());
  log_line_ += text.substr(0, length);
  if (log_line_.size() > longest_mark) log_line_.erase(0, log_line_.size() - longest_mark);
  text.remove_prefix(length);
  if (text.empty()) return;
  text.remove_prefix(1);
  ++line_;
  in_log_ = log_line_.find("==== END logs for ") == std::string::npos;
  log_line_.clear();
}

void JsonSplitter::scan_document(std::string_view& text) {
  const int outside_lists = splits_results_ ? 2 : 1;
  const char* stop =
      find_bracket(text.data(), text.data() + text.size(), list_depth_ > 0 ? list_depth_ : outside_lists);
  const std::size_t length = stop - text.data();
  std::string& piece = item_.empty() ? document_ : item_;
  piece += text.substr(0, length);
  if (piece.size() > max_object_bytes) {
    fail(fmt::format("one object is larger than the limit of {} MiB", max_object_bytes >> 20));
  }
  text.remove_prefix(length);
  if (text.empty()) return;
  const char bracket = text.front();
  text.remove_prefix(1);
  if (bracket == '{' || bracket == '[') {
    open(bracket);
  } else {
    close(bracket);
  }
}

const char* JsonSplitter::find_bracket(const char* at, const char* end, int floor) {
  while (at != end) {
    // Between the items of a list, a bracket is near.
    if (depth_ > floor && !escaped_) at = skip_plain_blocks(at, end, floor);
    const char* block_end = at + std::min(end - at, scan_block_bytes);
    at = find_bracket_by_byte(at, block_end, floor);
    if (at != block_end) break;
  }
  return at;
}

const char* JsonSplitter::skip_plain_blocks(const char* at, const char* end, int floor) {
  constexpr char square_to_curly = '{' ^ '[';
  for (; end - at >= scan_block_bytes && places_of(at, '\\') == 0; at += scan_block_bytes) {
    const std::uint64_t quoted = running_parity(places_of(at, '"')) ^ (in_string_ ? UINT64_MAX : 0);
    const std::uint64_t line_ends = places_of(at, '\n');
    if ((line_ends & quoted) != 0) break;
    const std::uint64_t opening = places_of(at, '{', square_to_curly);
    int depth = depth_;
    for (auto left = (opening | places_of(at, '}', square_to_curly)) & ~quoted; left != 0; left &= left - 1) {
      depth += static_cast<int>(opening >> std::countr_zero(left) & 1) * 2 - 1;
      if (depth <= floor || depth > max_json_depth) return at;
    }
    depth_ = depth;
    in_string_ = quoted >> 63 != 0;
    line_ += std::popcount(line_ends);
  }
  return at;
}

const char* JsonSplitter::find_bracket_by_byte(const char* at, const char* end, int floor) {
  if (in_string_) at = skip_string(at, end);
  while ((at = find_any(at, end, structure)) != end) {
    const char letter = *at++;
    if (letter == '"') {
      at = skip_string(at, end);
    } else if (letter == '\n') {
      ++line_;
      at = skip_indentation(at, end);
    } else {
      const int next_depth = depth_ + (letter == '{' || letter == '[' ? 1 : -1);
      if (std::min(depth_, next_depth) <= floor) return at - 1;
      if (next_depth > max_json_depth) fail(fmt::format("nests deeper than the limit of {}", max_json_depth));
      depth_ = next_depth;
    }
  }
  return end;
}

const char* JsonSplitter::skip_string(const char* at, const char* end) {
  in_string_ = true;
  while (at != end) {
    if (std::exchange(escaped_, false)) ++at;
    at = find_any(at, end, string_ends);
    if (at == end) break;
    if (*at == '\n') fail("malformed JSON: a string is not closed on its line");
    if (*at++ == '"') {
      in_string_ = false;
      break;
    }
    escaped_ = true;
  }
  return at;
}

void JsonSplitter::open(char bracket) {
  if (bracket == '{' && depth_ > 0 && depth_ == list_depth_) {
    item_line_ = line_;
    item_ += bracket;
    document_ += "null";
  } else {
    if (bracket == '[' && depth_ == 0) list_depth_ = 1;
    if (bracket == '[' && depth_ == 1 && list_depth_ == 0 && ends_with_key(document_, R"("items")")) {
      list_depth_ = 2;
      std::string head = document_ + "[]}";
      handler_.begin_items(head, document_line_);
    }
    if (bracket == '[' && splits_results_ && list_depth_ == 0 && ends_with_key(document_, R"("result")")) {
      list_depth_ = depth_ + 1;
      handler_.begin_result();
    }
    document_ += bracket;
  }
  ++depth_;
}

void JsonSplitter::close(char bracket) {
  --depth_;
  if (!item_.empty()) {
    item_ += bracket;
    handler_.item(item_, item_line_);
    item_.clear();
    return;
  }
  document_ += bracket;
  if (depth_ < list_depth_) list_depth_ = 0;
  if (depth_ == 0) {
    handler_.document(document_, document_line_);
    document_.clear();
  }
}

void JsonSplitter::fail(std::string_view problem) const {
  throw InputError({file_, fmt::format("line {}", line_)}, problem);
}

}  // namespace stowage
