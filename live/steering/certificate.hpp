#pragma once

#include <memory>
#include <string>

#include <openssl/types.h>

namespace stowage::admission {

/// A new key, and a certificate for it that it signed itself. Neither is ever written to a file.
class Certificate {
 public:
  /// `host` is an IP address or a DNS name.
  explicit Certificate(const std::string& host);

  EVP_PKEY* key() const { return key_.get(); }
  X509* x509() const { return x509_.get(); }
  std::string pem() const;

 private:
  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key_;
  std::unique_ptr<X509, void (*)(X509*)> x509_;
};

}  // namespace stowage::admission
