#include "app/commands/export/export_slides.h"
#include "app/commands/terminal.h"
#include "engine/export/report/report.h"
#include "engine/live/preparation.h"
#include "engine/live/system/files.h"
#include "engine/target/registry.h"

#include <filesystem>

namespace lw {
namespace {

/// Before any work, so that a folder that cannot be made costs no measurement.
void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw DataError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
    }
}

ReportParts gather_report(const Invocation& invocation) {
    SessionOptions options = options_for(invocation);
    options.list_lowered = true;
    const bool can_run = !why_cannot_run(parse_target(target_or_default(invocation.request.target)).target.value());
    OneShot shot(options, request_for(invocation, can_run ? Goal::Measure : Goal::Lower));
    Session& session = shot.session();
    ReportGatherer gatherer([&](ListingKind kind) { session.request_listing(kind); },
                            [&](const Probe& probe) { session.request_probe(probe); });
    for (bool is_complete = false; !is_complete;) {
        is_complete = gatherer.take(shot.next());
    }
    return gatherer.parts();
}

std::vector<std::string> export_report(const Invocation& invocation) {
    const ReportParts parts = gather_report(invocation);
    warn_of_unwritten_outputs(*parts.lowered);
    const std::string path = std::filesystem::path(invocation.output) / (export_name(*parts.lowered) + ".html");
    write_atomically(path, {report_html(parts)});
    return {path};
}

} // namespace

int export_command(const Invocation& invocation) {
    const std::string& format = invocation.exported.format;
    refuse_idle_options(invocation.exported);
    make_folder(invocation.output);
    const auto write = format == "gif" ? export_gif : format == "svg" ? export_svg : export_report;
    for (const std::string& path : write(invocation)) {
        print_result(path + '\n');
    }
    return exit_done;
}

} // namespace lw
