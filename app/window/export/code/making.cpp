#include "app/window/export/code/making.h"

#include "engine/base/cancel.h"
#include "engine/live/bindings/open_ports.h"
#include "engine/live/deadline.h"
#include "engine/live/session.h"
#include "views/common/text/sentence.h"

#include <algorithm>
#include <filesystem>

namespace lw {
namespace {

QString first_error_of(const FrontResult& front) {
    const std::vector<Diagnostic>& all = front.diagnostics.all();
    const auto error = std::ranges::find(all, Severity::Error, &Diagnostic::severity);
    if (error == all.end()) {
        throw InternalError("an export has neither files nor an error");
    }
    if (!error->span) {
        return as_sentence(error->message);
    }
    const SourceFile& file = front.sources[error->span.file];
    return as_sentence(fmt::format("line {} of {}: {}", file.position(error->span.begin).line,
                                   std::filesystem::path(file.path()).filename().string(), error->message));
}

} // namespace

MadeCode make_code(CodeRequest request, const SessionOptions& options, const std::stop_token& stop) {
    const Deadline deadline(stop, options.time_limit);
    try {
        if (!request.document.bindings.empty()) {
            InputStore store(options.read_data, {});
            Recipe recipe;
            read_with_bound_data(request.document, recipe, store, deadline.token());
        }
        MadeCode made{export_code(request, deadline.token())};
        made.fault = made.code.files.empty() ? first_error_of(made.code.program->front) : QString();
        return made;
    } catch (const Cancelled&) {
        throw_if_stopped(stop);
        return {.fault = QString("It was stopped after %1 seconds.").arg(options.time_limit.count() / 1000)};
    } catch (const DataError& error) {
        return {.fault = as_sentence(error.what())};
    }
}

} // namespace lw
