#include "app/commands/terminal.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/schedule/source/schedule_source.h"

namespace lw {
namespace {

std::string table_of_passes(const Lowered& lowered) {
    size_t width = 0;
    for (const PassResult& pass : lowered.passes) {
        width = std::max(width, pass.name.size());
    }
    std::string text;
    double total_ms = 0;
    for (const PassResult& pass : lowered.passes) {
        text += fmt::format("{:{}} {:8.3f} ms  {}\n", pass.name, width, pass.ms, pass.summary);
        total_ms += pass.ms;
    }
    return text + fmt::format("{:{}} {:8.3f} ms\n", "total", width, total_ms);
}

} // namespace

int show_command(const Invocation& invocation) {
    const View view = invocation.view;
    SessionOptions options = options_for(invocation);
    options.list_lowered = view == View::Stmt;
    OneShot shot(options, request_for(invocation, Goal::Lower));
    const auto lowered = shot.await<LoweredResult>();
    warn_of_unwritten_outputs(*lowered);
    switch (view) {
    case View::Loops:
        print_result(to_text(lowered->nest));
        break;
    case View::Stmt:
        print_result(to_text(lowered->listing));
        break;
    case View::Llvm:
    case View::Assembly:
        shot.session().request_listing(view == View::Llvm ? ListingKind::Llvm : ListingKind::Assembly);
        print_result(to_text(shot.await<ListingResult>()->listing, ";"));
        break;
    case View::Schedule:
        print_result(schedule_source(*lowered->pipeline));
        break;
    case View::Passes:
        print_result(table_of_passes(*lowered->lowered));
        break;
    }
    return exit_done;
}

} // namespace lw
