#include "base/unicode.hpp"

#include <algorithm>
#include <stdexcept>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "base/text.hpp"

namespace stowage {
namespace {

bool needs_normalizing(std::string_view text) {
  return text.size() <= longest_normalized_bytes &&
         std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; });
}

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  if (const icu::Normalizer2* normalizer = form(status))
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (status > U_ZERO_ERROR) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
  return result;
}

}  // namespace

std::string composed(std::string_view text) {
  return needs_normalizing(text) ? normalized(text, icu::Normalizer2::getNFCInstance) : std::string(text);
}

std::string caseless(std::string_view text) {
  return needs_normalizing(text) ? normalized(text, icu::Normalizer2::getNFKCCasefoldInstance)
                                 : lower_case(text);
}

}  // namespace stowage
