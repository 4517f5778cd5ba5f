#include "app/commands/export/exported_code.h"
#include "app/commands/show/show_cost.h"
#include "app/commands/show/show_passes.h"
#include "app/commands/show/show_pipelines.h"
#include "app/commands/terminal.h"
#include "engine/analysis/plain_loops/plain_loops.h"
#include "engine/live/advice/advise.h"
#include "engine/live/readings/counts_of.h"
#include "engine/pipeline/schedule/source/schedule_source.h"
#include "engine/target/registry.h"

namespace lw {
namespace {

void warn(const LoweredResult& lowered, std::string_view message) {
    Diagnostics warnings;
    warnings.warning({}, "{}", message);
    print_messages({}, warnings.all(), *lowered.sources);
}

void show_listing(OneShot& shot, const LoweredResult& lowered, const Target& target, ListingKind kind) {
    const bool is_for_gpu = kind == ListingKind::Glsl || kind == ListingKind::Spirv;
    if (is_for_gpu && !target.has_gpu_feature()) {
        throw UsageError(fmt::format("the target '{}' has no GPU, and so no kernels; add --target host-vulkan",
                                     short_string(target)));
    }
    shot.session().request_listing(kind);
    const auto result = shot.await<ListingResult>();
    if (result->listing.lines.empty()) {
        warn(lowered, is_for_gpu ? "there is nothing to show, as the schedule launches no kernel"
                                 : "there is nothing to show, as every stage runs on the GPU; see --view glsl");
    }
    print_result(to_text(result->listing, kind == ListingKind::Glsl ? "//" : ";"));
}

std::optional<CodeFormat> format_shown_by(View view) {
    switch (view) {
    case View::C:
        return CodeFormat::C;
    case View::Cpp:
        return CodeFormat::Cpp;
    case View::Cuda:
        return CodeFormat::Cuda;
    case View::Hip:
        return CodeFormat::Hip;
    case View::OpenCl:
        return CodeFormat::OpenCl;
    default:
        return std::nullopt;
    }
}

} // namespace

int show_command(const Invocation& invocation) {
    const View view = invocation.view;
    if (invocation.pass && view != View::Stmt) {
        throw UsageError("--pass goes only with --view stmt");
    }
    if (view == View::Pipelines) {
        return show_pipelines(invocation);
    }
    if (const std::optional<CodeFormat> format = format_shown_by(view)) {
        print_result(exported_code(invocation, *format).files.front().bytes);
        return exit_done;
    }
    SessionOptions options = options_for(invocation);
    options.list_lowered = view == View::Stmt;
    OneShot shot(options, request_for(invocation, view == View::Cost ? Goal::Measure : Goal::Lower));
    const auto lowered = shot.await<LoweredResult>();
    warn_of_unwritten_outputs(*lowered);
    const Target target = parse_target(lowered->target).target.value();
    if (const std::optional<std::string> reason = unsupported_feature(target)) {
        warn(*lowered, *reason + "; only the file sees it");
    }
    switch (view) {
    case View::Loops:
        print_result(to_text(lowered->nest));
        break;
    case View::PlainLoops: {
        Evaluator values = values_of(*lowered);
        print_result(to_text(plain_loops(*lowered->pipeline, *lowered->lowered, values)));
        break;
    }
    case View::Stmt:
        print_result(invocation.pass ? text_of_pass(*lowered, invocation) : to_text(lowered->listing));
        break;
    case View::Llvm:
        show_listing(shot, *lowered, target, ListingKind::Llvm);
        break;
    case View::Assembly:
        show_listing(shot, *lowered, target, ListingKind::Assembly);
        break;
    case View::Glsl:
        show_listing(shot, *lowered, target, ListingKind::Glsl);
        break;
    case View::Spirv:
        show_listing(shot, *lowered, target, ListingKind::Spirv);
        break;
    case View::Schedule:
        print_result(schedule_source(*lowered->pipeline));
        break;
    case View::Cost:
        show_cost(shot, *lowered, target, options);
        break;
    case View::Advice:
        for (const Advice& advice : advise(*lowered)) {
            print_result(render(advice, *lowered->sources));
        }
        break;
    default:
        print_result(table_of_passes(*lowered));
        break;
    }
    return exit_done;
}

} // namespace lw
