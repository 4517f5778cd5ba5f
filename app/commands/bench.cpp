#include "app/commands/reports.h"
#include "app/commands/terminal.h"

namespace lw {

int bench_command(const Invocation& invocation) {
    OneShot shot(options_for(invocation), request_for(invocation, Goal::Measure));
    warn_of_unwritten_outputs(*shot.await<LoweredResult>());
    const auto result = shot.await_settled();
    print_result(invocation.json ? bench_json(*result) : bench_text(*result));
    return exit_done;
}

} // namespace lw
