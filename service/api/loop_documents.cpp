#include "service/api/documents.hpp"
#include "service/api/values.hpp"

namespace stowage::service {
namespace {

Document round_document(const RoundRecord& round) {
  return {{"id", round.id},
          {"cluster", round.cluster},
          {"time", moment(round.time)},
          {"until", moment(round.until)},
          {"state", name_of(round.state)},
          {"kind", or_null(round.kind)},
          {"reason", round.reason},
          {"seconds", round.took.count()},
          {"plan", round.proposal == 0 ? Document() : Document(round.proposal)},
          {"price", round.price},
          {"relative_prices", round.relative_prices},
          {"promised", round.kind.empty() ? Document() : Document(round.promised)},
          {"seen", or_null(round.seen)},
          {"moves", round.moves},
          {"moved", or_null(round.moved)},
          {"releases", round.releases},
          {"purchases", round.purchases}};
}

}  // namespace

std::string document_of(const RoundRecord& round) { return text_of(round_document(round)); }

std::string document_of(const LoopView& loop, Time now) {
  return text_of({{"cluster", loop.cluster},
                  {"paused", loop.ledger.is_paused()},
                  {"stopped", or_null(loop.why_stopped())},
                  {"moves_in_a_day", loop.ledger.moves_in_a_day(now)},
                  {"warnings", loop.ledger.rivals},
                  {"round", loop.latest ? round_document(*loop.latest) : Document()}});
}

}  // namespace stowage::service
