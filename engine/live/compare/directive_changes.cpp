#include "engine/live/compare/directive_changes.h"

#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/plain_spelling.h"

#include <algorithm>
#include <cctype>

namespace lw {
namespace {

/// One call in the source, which may make several directives.
struct ScheduleCall {
    OriginId origin;
    Span span;
    std::string words;
    std::string meaning;
};

std::string on_one_line(std::string_view words) {
    std::string line;
    for (const char c : words) {
        if (std::isspace(static_cast<unsigned char>(c)) == 0) {
            line += c;
        } else if (!line.ends_with(' ')) {
            line += ' ';
        }
    }
    return line;
}

/// `specialize(wide).` for each step from a definition to this stage.
std::string way_to(const Pipeline& pipeline, StageId stage) {
    const StageId general = pipeline.stages[stage].general;
    if (!general) {
        return {};
    }
    const auto& specializations = pipeline.stages[general].specializations;
    const auto own = std::ranges::find(specializations, stage, &Stage::Specialization::stage);
    return fmt::format("{}specialize({}).", way_to(pipeline, general), to_string(own->condition));
}

std::vector<ScheduleCall> calls_on(const LoweredResult& version, const std::string& stage) {
    const Pipeline& pipeline = *version.pipeline;
    PlainSpelling spelling(pipeline);
    std::vector<ScheduleCall> calls;
    for (const Directive& directive : pipeline.directives) {
        if (!directive.stage || pipeline.name_of(directive.stage) != stage) {
            continue;
        }
        const std::string step = to_source(directive, spelling);
        if (!calls.empty() && directive.origin && calls.back().origin == directive.origin) {
            calls.back().meaning += fmt::format(".{}", step);
            continue;
        }
        const std::string way = way_to(pipeline, directive.stage);
        const Span span = pipeline.ir->span(directive.origin);
        const std::string words =
            span ? on_one_line((*version.sources)[span.file].text().substr(span.begin, span.end - span.begin)) : step;
        calls.push_back({directive.origin, span, way + words, way + step});
    }
    return calls;
}

std::vector<std::string> meanings_of(const std::vector<ScheduleCall>& calls) {
    std::vector<std::string> meanings(calls.size());
    std::ranges::transform(calls, meanings.begin(), &ScheduleCall::meaning);
    return meanings;
}

} // namespace

std::vector<Explanation::Item> directive_changes(const LoweredResult& before, const LoweredResult& after,
                                                 const std::string& stage, bool with_name) {
    const std::vector<ScheduleCall> earlier = calls_on(before, stage);
    const std::vector<ScheduleCall> later = calls_on(after, stage);
    std::vector<Explanation::Item> items;
    for (const DiffLine& line : diff_lines(meanings_of(earlier), meanings_of(later))) {
        if (line.kind == DiffLine::Kind::Same) {
            continue;
        }
        const bool added = line.kind == DiffLine::Kind::Added;
        const ScheduleCall& call = added ? later[line.after] : earlier[line.before];
        const bool words_hide_it = std::ranges::any_of(added ? earlier : later, [&](const ScheduleCall& other) {
            return other.words == call.words && other.meaning != call.meaning;
        });
        const std::string& text = words_hide_it ? call.meaning : call.words;
        items.push_back({added, with_name ? fmt::format("{}.{}", stage, text) : text, call.span});
    }
    return items;
}

} // namespace lw
