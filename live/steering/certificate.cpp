#include "live/steering/certificate.hpp"

#include <stdexcept>

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace stowage::admission {
namespace {

constexpr long day = 86'400;

void check(bool done) {
  if (!done) throw std::runtime_error("OpenSSL could not make the webhook's certificate");
}

const unsigned char* bytes_of(const char* text) { return reinterpret_cast<const unsigned char*>(text); }

void name_host(X509* certificate, const std::string& host) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> names(GENERAL_NAMES_new(),
                                                                            GENERAL_NAMES_free);
  GENERAL_NAME* name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_IPADD, host.c_str(), 0);
  if (name == nullptr) name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_DNS, host.c_str(), 0);
  check(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) > 0);
  check(X509_add1_ext_i2d(certificate, NID_subject_alt_name, names.get(), 0, X509V3_ADD_DEFAULT) == 1);
}

}  // namespace

Certificate::Certificate(const std::string& host)
    : key_(EVP_EC_gen("P-256"), EVP_PKEY_free), x509_(X509_new(), X509_free) {
  check(key_ && x509_);
  X509* made = x509_.get();
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(made), 1);
  // The API server's clock may be behind ours.
  X509_gmtime_adj(X509_getm_notBefore(made), -day);
  X509_gmtime_adj(X509_getm_notAfter(made), 365 * day);
  X509_NAME* subject = X509_get_subject_name(made);
  check(X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, bytes_of("stowage-steering"), -1, -1, 0) ==
        1);
  check(X509_set_issuer_name(made, subject) == 1 && X509_set_pubkey(made, key_.get()) == 1);
  name_host(made, host);
  check(X509_sign(made, key_.get(), EVP_sha256()) > 0);
}

std::string Certificate::pem() const {
  const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
  check(memory && PEM_write_bio_X509(memory.get(), x509_.get()) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

}  // namespace stowage::admission
