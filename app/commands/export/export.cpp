#include "app/commands/export/export_slides.h"
#include "app/commands/export/exported_code.h"
#include "app/commands/terminal.h"
#include "engine/export/code/words/code_words.h"
#include "engine/export/report/report.h"
#include "engine/live/preparation.h"
#include "engine/live/system/files.h"
#include "engine/target/registry.h"

#include <filesystem>

namespace lw {
namespace {

/// Made before any work, so that a folder that cannot be made costs no measurement. What was made for it goes again if
/// it stays empty.
class OutputFolder {
public:
    explicit OutputFolder(const std::filesystem::path& folder) {
        std::error_code error;
        std::filesystem::path path;
        for (const std::filesystem::path& part : folder) {
            path /= part;
            if (std::filesystem::create_directory(path, error)) {
                made_.insert(made_.begin(), path);
            }
        }
        std::filesystem::create_directories(folder, error);
        if (error) {
            remove_if_empty();
            throw DataError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
        }
    }
    ~OutputFolder() { remove_if_empty(); }
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

private:
    void remove_if_empty() const {
        for (const std::filesystem::path& path : made_) {
            std::error_code is_in_use;
            std::filesystem::remove(path, is_in_use);
        }
    }

    /// Innermost first.
    std::vector<std::filesystem::path> made_;
};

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

std::vector<std::string> export_files(const Invocation& invocation) {
    const std::string& format = invocation.exported.format;
    if (const std::optional<CodeFormat> code = code_format_named(format)) {
        return write_exported(exported_code(invocation, *code), invocation.output);
    }
    return format == "gif"   ? export_gif(invocation)
           : format == "svg" ? export_svg(invocation)
                             : export_report(invocation);
}

} // namespace

int export_command(const Invocation& invocation) {
    refuse_idle_options(invocation);
    const OutputFolder folder(invocation.output);
    for (const std::string& path : export_files(invocation)) {
        print_result(path + '\n');
    }
    return exit_done;
}

} // namespace lw
