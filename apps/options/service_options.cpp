#include "apps/options/service_options.hpp"

#include "formats/input/environment.hpp"

namespace stowage {

std::vector<Option> with_service_options(std::vector<Option> own) {
  own.insert(own.end(),
             {{"--server", "URL", "The service. The default is $STOWAGE_SERVER, then http://127.0.0.1:7070"},
              {"--token-file", "FILE", "A bearer token. The default is $STOWAGE_TOKEN"},
              {"--ca", "FILE", "Certificates to trust for the service instead of the system's, as PEM"}});
  return own;
}

ServiceAccess service_access_of(const Arguments& arguments) {
  ServiceAccess access{.url = environment_variable("STOWAGE_SERVER", "http://127.0.0.1:7070"),
                       .token = environment_variable("STOWAGE_TOKEN")};
  if (arguments.has("--server")) access.url = arguments.text("--server");
  if (arguments.has("--token-file")) access.token_file = arguments.text("--token-file");
  if (arguments.has("--ca")) access.authorities = arguments.text("--ca");
  return access;
}

}  // namespace stowage
