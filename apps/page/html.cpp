#include "apps/page/html.hpp"

#include <array>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include "apps/page/assets.hpp"

namespace stowage {
namespace {

std::string hash_source(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("'sha256-{}'", absl::Base64Escape(std::string(digest.begin(), digest.end())));
}

std::string policy_for(std::string_view script, PageReach reach) {
  return fmt::format(
      "default-src 'none'; script-src {} {}; style-src {}; img-src data:; connect-src {}; base-uri 'none'; "
      "form-action 'none'; require-trusted-types-for 'script'",
      hash_source(assets::d3), hash_source(script), hash_source(assets::style),
      reach == PageReach::own_server ? "'self'" : "'none'");
}

/// In JSON a < can only be inside a string, where its escape means the same and can end no element.
std::string without_markup(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char c : json) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

void fill_slot(std::string& page, std::string_view slot, std::string_view text) {
  page.replace(page.find(slot), slot.size(), text);
}

}  // namespace

std::string page_html(std::string_view script, std::string_view data, PageReach reach) {
  std::string page(assets::skeleton);
  // From the end, so that nothing filled in is ever searched for a slot.
  fill_slot(page, "{{scripts}}",
            fmt::format("<script type=\"text/plain\" id=\"d3-licence\">\n{}</script>\n<script>{}</script>\n"
                        "<script type=\"application/json\" id=\"data\">{}</script>\n<script>{}</script>",
                        assets::d3_licence, assets::d3, without_markup(data), script));
  fill_slot(page, "{{style}}", fmt::format("<style>{}</style>", assets::style));
  fill_slot(page, "{{policy}}", policy_for(script, reach));
  return page;
}

}  // namespace stowage
