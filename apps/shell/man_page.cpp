#include "apps/shell/man_page.hpp"

#include <fmt/format.h>

#include "apps/cli/command_line.hpp"

namespace stowage {
namespace {

constexpr std::string_view opening = R"(.nh
.ad l
.SH NAME
stowage \- plan and carry out cheaper, gentler placements of a cluster's pods
.SH SYNOPSIS
.B stowage
.I COMMAND
.RI [ ARGUMENTS ]
.br
.B kubectl stowage
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Stowage reads a snapshot of a cluster and returns a menu of plans: which pod goes to which node, in what order,
and which nodes can then be switched off.
Each plan is a different best trade-off of price, moves, hot spots and risk,
and each has been replayed against the scheduler's rules.
Only
.B apply
and
.B agent
change a cluster.
.PP
Results go to standard output, and progress, warnings and errors to standard error.
.SH EXAMPLES
.EX
stowage snapshot \-o cluster.json.gz
stowage optimize cluster.json.gz \-\-profile production \-o run
stowage choose run \-o plan.json
stowage apply plan.json
.EE
.SH COMMANDS
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
A negative verdict: a plan is invalid, a job is refused, a node cannot be drained, or an apply did not finish.
.TP
.B 2
Bad input or usage, or a failed write.
.SH ENVIRONMENT
.TP
.B KUBECONFIG
The kubeconfig files, as for kubectl.
.TP
.BR STOWAGE_SERVER ", " STOWAGE_TOKEN
The address of the fleet service, and the token for it.
.TP
.B STOWAGE_PROMETHEUS_TOKEN
The bearer token for Prometheus.
.SH FILES
.TP
.I share/stowage
Under the prefix of the installation, such as /usr: the manual in docs, starting at docs/tutorial.md, the examples,
and the Kubernetes manifests in deploy.
.SH SEE ALSO
.BR kubectl (1)
)";

/// One line that roff prints as it is.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '`':
        line += "\\(ga";
        break;
      default:
        line += letter;
    }
  }
  return line + "\n";
}

}  // namespace

std::string man_page(std::span<const Command> commands, std::string_view version) {
  std::string page = fmt::format(".TH STOWAGE 1 \"\" \"Stowage {}\" \"User Commands\"\n{}", version, opening);
  for (const Command& command : commands) {
    page += ".SS\n" + roff_line(usage_of(command)) + roff_line(command.summary + ".");
    for (const Option& option : command.options) {
      page += ".TP\n.B " + roff_line(spellings_of(option)) + roff_line(option.help + ".");
    }
  }
  return page.append(closing);
}

}  // namespace stowage
