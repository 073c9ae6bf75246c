// Part of every test program: neither it nor a program that it starts may find the developer's own cluster.

#include <cstdlib>
#include <initializer_list>

namespace {

[[maybe_unused]] const bool hidden = [] {
  setenv("KUBECONFIG", "/dev/null", 1);
  setenv("KUBERC", "off", 1);
  for (const char* name : {"KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "POD_IP"}) unsetenv(name);
  for (const char* name : {"no_proxy", "NO_PROXY"}) setenv(name, "*", 1);
  return true;
}();

}  // namespace
