#include "views/lesson/standing.h"

#include "views/common/text/sentence.h"

#include <algorithm>

namespace lw {
namespace {

QString obstacle_in(const Marks& marks) {
    const auto error = std::ranges::find(marks.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == marks.diagnostics.end()) {
        const QString problem = QString::fromStdString(marks.problem);
        return problem.endsWith('.') ? problem : as_sentence(marks.problem);
    }
    if (!marks.sources || error->span.file != FileId{0}) {
        return as_sentence(error->message);
    }
    const int line = (*marks.sources)[error->span.file].position(error->span.begin).line;
    return as_sentence(fmt::format("line {}: {}", line, error->message));
}

QString success_with(LessonHelp help) {
    switch (help) {
    case LessonHelp::Solution:
        return "Done, with help from the solution. To make it your own, start again and write it unaided.";
    case LessonHelp::Variant:
        return "Done, with a schedule from the lesson's text. To make it your own, start again and write it unaided.";
    case LessonHelp::None:
        break;
    }
    return "Well done. Every goal is met.";
}

} // namespace

TaskStanding standing_of(const Marks* marks, LessonHelp help) {
    using Kind = TaskStanding::Kind;
    if (!marks) {
        return {Kind::Checking, "checking…"};
    }
    if (!marks->problem.empty()) {
        return {Kind::Broken, "cannot be checked", obstacle_in(*marks)};
    }
    if (marks->passes()) {
        return {Kind::Passed, help == LessonHelp::None ? "done" : "done with help", success_with(help)};
    }
    return {Kind::Unmet, QString("%1 of %2 met").arg(marks->met()).arg(marks->items.size())};
}

} // namespace lw
