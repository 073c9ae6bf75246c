#include "formats/base64.hpp"

#include <openssl/evp.h>

namespace stowage {
namespace {

constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view blanks = " \t\r\n";

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text(4 * ((bytes.size() + 2) / 3) + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
}

/// OpenSSL's decoders need the padding, which this does without.
std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes;
  unsigned held = 0;
  int bits = 0;
  for (const char letter : text.substr(0, text.find_last_not_of("= \t\r\n") + 1)) {
    if (blanks.find(letter) != std::string_view::npos) continue;
    const std::size_t value = digits.find(letter);
    if (value == std::string_view::npos) return {};
    held = held << 6 | value;
    for (bits += 6; bits >= 8; bits -= 8) bytes += static_cast<char>(held >> (bits - 8));
  }
  if (bits == 6) return {};
  return bytes;
}

}  // namespace stowage
