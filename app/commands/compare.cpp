#include "engine/live/compare/compare.h"

#include "app/commands/comparison_report.h"
#include "app/commands/terminal.h"

namespace lw {

int compare_command(const Invocation& invocation) {
    const Request before = request_for(invocation, Goal::Measure);
    Invocation second = invocation;
    second.request.path = invocation.second_path;
    const ComparedResult compared =
        compare_versions(options_for(invocation), before, request_for(second, Goal::Measure));
    if (compared.failure) {
        end_with_failure(*compared.failure);
    }
    for (const LoweredResult* version : {compared.before.lowered.get(), compared.after.lowered.get()}) {
        print_messages(version->printed, version->diagnostics, *version->sources);
    }
    warn_of_unwritten_outputs(*compared.after.lowered);
    const auto report = invocation.json ? comparison_json : comparison_text;
    print_result(report(compared, explain_comparison(compared), invocation.diffs));
    return exit_done;
}

} // namespace lw
