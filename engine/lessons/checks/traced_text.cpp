#include "engine/lessons/checks/traced_text.h"

#include <algorithm>
#include <cctype>

namespace lw::grading {
namespace {

/// Never `HL_TARGET`, which would make marks depend on who asks for them.
std::string target_of(const Lesson& lesson) {
    return lesson.target.empty() ? "host" : lesson.target;
}

std::string as_clause(std::string sentence) {
    if (sentence.ends_with('.')) {
        sentence.pop_back();
    }
    if (sentence.size() > 1 && std::islower(static_cast<unsigned char>(sentence[1])) != 0) {
        sentence[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(sentence[0])));
    }
    return sentence;
}

std::optional<TextFailure> failure_of(const Playback& playback, const Shape& size) {
    if (!playback.replay) {
        const bool has_error = std::ranges::count(playback.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
        return has_error ? first_error(playback.diagnostics, *playback.sources)
                         : TextFailure{as_clause(playback.problem)};
    }
    for (const Parameters::Buffer& output : playback.lowered->parameters.outputs) {
        if (output.shape.size() == size.size() && output.shape != size) {
            return TextFailure{fmt::format("the task is checked with '{}' at {}, but a factor, bound or constraint of "
                                           "this text does not allow that size; the nearest is {}",
                                           output.name, to_string(size), to_string(output.shape))};
        }
    }
    return {};
}

} // namespace

TracedText trace_text(const Lesson& lesson, const std::string& path, const std::string& text,
                      const std::stop_token& stop) {
    Playback playback =
        make_playback({.path = path, .text = text, .target = target_of(lesson)},
                      {.size = lesson.check_size, .threads = lesson.threads, .with_listing = false}, stop);
    const auto sources = playback.lowered ? playback.lowered->sources : playback.sources;
    if (sources && sources->size() > 1) {
        // Without the messages, which could quote that file.
        return {{},
                TextFailure{fmt::format("a text is marked on its own, so it cannot include '{}'",
                                        (*sources)[FileId{1}].path())}};
    }
    std::optional<TextFailure> failure = failure_of(playback, lesson.check_size);
    return {std::move(playback), std::move(failure)};
}

FrontResult read_start(const Lesson& lesson) {
    return read_document(
        {.path = "start.cpp", .text = lesson.start, .target = parse_target(target_of(lesson)).target.value()});
}

TextFailure first_error(const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == diagnostics.end()) {
        throw InternalError("a text failed without an error");
    }
    return {error->message, error->span ? sources[error->span.file].position(error->span.begin).line : 0};
}

} // namespace lw::grading
