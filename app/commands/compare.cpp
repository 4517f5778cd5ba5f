#include "engine/live/compare/compare.h"

#include "app/commands/comparison_report.h"
#include "app/commands/terminal.h"
#include "engine/live/project/request_files.h"

namespace lw {

int compare_command(const Invocation& invocation) {
    const auto version_at = [&](const std::string& path, const std::string& sibling) {
        Invocation own = invocation;
        own.request.path = path;
        own.request.project = project_beside(invocation.request.project, path, sibling);
        return settled_request_for(own, Goal::Measure);
    };
    const Request before = version_at(invocation.request.path, invocation.second_path);
    const Request after = version_at(invocation.second_path, invocation.request.path);
    const ComparedResult compared = compare_versions(options_for(invocation), before, after);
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
