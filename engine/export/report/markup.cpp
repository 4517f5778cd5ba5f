#include "engine/export/report/markup.h"

#include "engine/lower/lower.h"

#include <algorithm>
#include <array>
#include <set>

namespace lw::report {
namespace {

constexpr int stage_colours = 7;
/// The least share of each step of heat but the first.
constexpr std::array heat_steps{0.02, 0.05, 0.10, 0.15};

} // namespace

std::string escaped(std::string_view text) {
    std::string html;
    html.reserve(text.size());
    for (const char& letter : text) {
        html += letter == '&'   ? "&amp;"
                : letter == '<' ? "&lt;"
                : letter == '>' ? "&gt;"
                : letter == '"' ? "&quot;"
                                : std::string_view(&letter, 1);
    }
    return html;
}

std::string in_span(std::string_view classes, std::string_view text) {
    return text.empty() ? "" : fmt::format(R"(<span class="{}">{}</span>)", classes, escaped(text));
}

std::string percent(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string heat_cell(double share) {
    if (share < 0.0005) {
        return R"(<span class="heat"></span>)";
    }
    return in_span(fmt::format("heat h{}", std::ranges::upper_bound(heat_steps, share) - heat_steps.begin()),
                   percent(share));
}

std::string block(std::string_view heading, std::string_view note, std::string_view html) {
    if (html.empty()) {
        return "";
    }
    return fmt::format("<article><h2>{}{}</h2>\n{}</article>\n", escaped(heading), in_span("note", note), html);
}

std::string line_id(FileId file, int line) {
    return file.index == 0 ? fmt::format("L{}", line) : fmt::format("F{}L{}", file.index, line);
}

Page::Page(const LoweredResult& result) : result_(result) {
    std::set<FuncId> with_loops;
    for (const Place& place : result.lowered->tree) {
        with_loops.insert(place.func);
    }
    for (const FuncId func : result.lowered->order) {
        if (with_loops.contains(func)) {
            slots_.emplace(func, slots_.size());
        }
    }
}

FuncId Page::func_of(StageId stage) const {
    return stage ? result_.pipeline->stages[stage].func : FuncId();
}

int Page::colour_number(FuncId func) const {
    return slots_.contains(func) ? (slots_.at(func) + 1) % stage_colours + 1 : 0;
}

std::string Page::colour_class(FuncId func) const {
    return fmt::format("c{}", colour_number(func));
}

std::string Page::swatch(FuncId func) const {
    return fmt::format(R"(<i class="swatch {}"></i>)", colour_class(func));
}

std::string Page::line_id(Span span) const {
    return report::line_id(span.file, (*result_.sources)[span.file].position(span.begin).line);
}

std::string Page::links(const Subject& subject) const {
    std::string attributes;
    if (subject.anchor.stmt) {
        attributes += fmt::format(R"( data-a="{}.{}")", subject.anchor.stmt.index, subject.anchor.part.index);
    }
    if (subject.span) {
        attributes += fmt::format(R"( data-l="{}")", line_id(subject.span));
    }
    if (subject.place) {
        attributes += fmt::format(R"( data-p="{}")", subject.place.index);
    }
    if (subject.func) {
        attributes += fmt::format(R"( data-f="{}")", subject.func.index);
    }
    return attributes;
}

} // namespace lw::report
