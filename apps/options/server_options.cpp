#include "apps/options/server_options.hpp"

#include <fmt/format.h>

#include "apps/text/console.hpp"
#include "cluster/input_error.hpp"

namespace stowage {

std::vector<Option> server_options() {
  return {{"--listen", "HOST:PORT",
           "The default is 127.0.0.1:7070, and port 0 picks one. Beyond loopback it needs --tokens"},
          {"--tokens", "FILE", "Lines of TOKEN operator, TOKEN client or TOKEN agent CLUSTER"},
          {"--tls-cert", "FILE", "Serve HTTPS with this certificate chain, as PEM"},
          {"--tls-key", "FILE", "Its private key"}};
}

service::Listening listening_of(const Arguments& arguments) {
  service::Listening where =
      arguments.has("--listen") ? service::parse_listening(arguments.text("--listen")) : service::Listening{};
  if (arguments.has("--tls-cert") != arguments.has("--tls-key"))
    throw InputError("give both --tls-cert and --tls-key, or neither");
  if (arguments.has("--tls-cert")) {
    where.certificate = arguments.text("--tls-cert");
    where.key = arguments.text("--tls-key");
    if (where.certificate.empty()) throw InputError({.field = "--tls-cert"}, "is empty");
  }
  return where;
}

service::Access access_of(const Arguments& arguments) {
  return arguments.has("--tokens") ? service::Access(arguments.text("--tokens")) : service::Access();
}

void announce(const service::HttpServer& server, const service::Listening& where) {
  if (!service::is_loopback(where.host) && where.certificate.empty())
    print_warning("without --tls-cert, tokens and jobs cross the network unencrypted");
  print_result(fmt::format("Listening on {}\n", server.url()));
}

}  // namespace stowage
