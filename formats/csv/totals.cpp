#include "formats/csv/totals.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace stowage {

bool is_summary_label(std::string_view cell) {
  // Every cell of a long table comes here, and most are numbers, times or Kubernetes names.
  constexpr std::size_t longest_word = 16;
  if (cell.size() < 3 || (cell.back() >= '0' && cell.back() <= '9')) return false;
  if (cell.ends_with(" Total") || cell.ends_with(" Subtotal") || cell.ends_with(" Average")) return true;
  return cell.size() <= longest_word && among(folded(cell), {"total",
                                                             "totals",
                                                             "subtotal",
                                                             "grandtotal",
                                                             "sum",
                                                             "average",
                                                             "avg",
                                                             "mean",
                                                             "median",
                                                             "min",
                                                             "minimum",
                                                             "max",
                                                             "maximum",
                                                             "summe",
                                                             "gesamt",
                                                             "gesamtergebnis",
                                                             "mittelwert",
                                                             "totaal",
                                                             "totale",
                                                             "totalgeneral",
                                                             "totalg\u00e9n\u00e9ral"});
}

bool has_summary_label(const CsvTable& table) {
  for (int column = 0; column < std::ssize(table.header()); ++column) {
    if (is_summary_label(table.text(column))) return true;
  }
  return false;
}

void TotalRows::warn(std::vector<std::string>& warnings) const {
  if (lines_.empty()) return;
  warnings.push_back(printable(
      lines_.size() == 1
          ? fmt::format("{}: ignored line {}, a row of totals", table_.file(), lines_[0])
          : fmt::format("{}: ignored rows of totals, on lines {}", table_.file(), some_of(lines_))));
}

}  // namespace stowage
