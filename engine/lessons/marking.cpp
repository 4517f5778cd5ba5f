#include "engine/lessons/marking.h"

#include "engine/base/cancel.h"
#include "engine/lessons/checks/checks.h"
#include "engine/lessons/checks/interface_match.h"
#include "engine/lessons/checks/traced_text.h"

#include <algorithm>
#include <cctype>

namespace lw {
namespace {

using grading::AlgorithmMatch;
using grading::CheckedRun;
using grading::TextFailure;
using grading::TracedText;

std::string sentence_of(const TextFailure& failure) {
    std::string text = failure.line > 0 ? fmt::format("Line {}: {}", failure.line, failure.cause) : failure.cause;
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text.ends_with('?') ? text : text + '.';
}

AlgorithmMatch match_with_start(const Pipeline& start, const Playback& playback) {
    return grading::match_algorithms(start, *playback.lowered->pipeline, *playback.lowered->sources);
}

/// `check_size` fixes only the outputs that have its dimensions. Any other size that decides the work must be as it is
/// for the starting text.
std::optional<TextFailure> other_size(const Lesson& lesson, const LoweredResult& own, const AlgorithmMatch& match,
                                      const std::stop_token& stop) {
    const auto is_fixed = [&](const Parameters::Buffer& output) {
        return output.shape.empty() || output.shape == lesson.check_size;
    };
    if (!match.difference.empty() || (match.shapes.empty() && std::ranges::all_of(own.parameters.outputs, is_fixed))) {
        return {};
    }
    const TracedText start = grading::trace_text(lesson, "start.cpp", lesson.start, stop);
    const std::string cause = start.failure ? "the starting text cannot be marked: " + start.failure->cause
                                            : grading::size_difference(*start.playback.lowered, own, match);
    return cause.empty() ? std::nullopt : std::optional(TextFailure{cause});
}

Marks::Item judge_goal(const CheckedRun& run, const GoalCheck& check) {
    throw_if_stopped(run.stop);
    const std::optional<grading::Subject> subject = run.find(check.of);
    if (!subject) {
        return {.reason = fmt::format("The pipeline uses nothing called '{}'.", check.of)};
    }
    if (subject->func && run.is_inlined(subject->func) && !std::holds_alternative<grading::ComputedCheck>(check.what)) {
        return {.now = "inlined", .reason = subject->name + " is inlined, so it has no loops or storage of its own."};
    }
    return std::visit([&](const auto& what) { return grading::judge(run, *subject, what); }, check.what);
}

std::vector<std::string> row_figures(const Lesson& lesson, const Pipeline& start, const std::string& text,
                                     const std::stop_token& stop) {
    std::vector<std::string> figures(lesson.table->columns.size());
    const TracedText traced = grading::trace_text(lesson, "lesson.cpp", text, stop);
    if (traced.failure) {
        return figures;
    }
    const AlgorithmMatch match = match_with_start(start, traced.playback);
    const CheckedRun run(lesson, start, match, traced.playback, stop);
    for (size_t column = 0; column < figures.size(); column++) {
        const Measure& measure = lesson.table->columns[column].measure;
        const grading::CountInfo* info = grading::find_count(measure.count);
        if (const std::optional<grading::Subject> subject = run.find(measure.of); subject && info != nullptr) {
            figures[column] = grading::figure_text(*info, grading::figure_of(run, *subject, info->count));
        }
    }
    return figures;
}

} // namespace

int Marks::met() const {
    return static_cast<int>(std::ranges::count(items, true, &Item::is_met));
}

bool Marks::passes() const {
    return !items.empty() && met() == std::ssize(items);
}

Marks zero_marks(const Lesson& lesson, std::string problem) {
    Marks marks{{{"The algorithm is unchanged"}, {"The result is unchanged"}}, std::move(problem)};
    for (const Lesson::Goal& goal : lesson.goals) {
        marks.items.push_back({goal.text});
    }
    return marks;
}

Marks mark(const Lesson& lesson, const std::string& path, const std::string& text, const std::stop_token& stop) {
    const FrontResult start = grading::read_start(lesson);
    if (!start.pipeline) {
        return zero_marks(lesson, "The lesson's starting text has an error.");
    }
    const auto [playback, failure] = grading::trace_text(lesson, path, text, stop);
    Marks marks = zero_marks(lesson, {});
    marks.diagnostics = playback.diagnostics;
    marks.sources = playback.sources;
    const AlgorithmMatch match = playback.lowered ? match_with_start(*start.pipeline, playback) : AlgorithmMatch{};
    if (const auto obstacle = failure ? failure : other_size(lesson, *playback.lowered, match, stop)) {
        // Another algorithm is likely why the run failed.
        marks.problem = sentence_of(*obstacle) + (match.difference.empty() ? "" : " " + match.difference);
        return marks;
    }
    std::vector<Marks::Item> judged;
    judged.reserve(marks.items.size());
    for (const std::string& difference : {match.difference, grading::result_difference(playback, stop)}) {
        judged.push_back({.is_met = difference.empty(), .reason = difference});
    }
    const CheckedRun run(lesson, *start.pipeline, match, playback, stop);
    for (const Lesson::Goal& goal : lesson.goals) {
        judged.push_back(judge_goal(run, *goal.check));
    }
    for (size_t index = 0; index < judged.size(); index++) {
        judged[index].text = marks.items[index].text;
    }
    marks.items = std::move(judged);
    return marks;
}

std::vector<std::vector<std::string>> table_figures(const Lesson& lesson, const std::string& own_text,
                                                    const std::stop_token& stop) {
    const FrontResult start = grading::read_start(lesson);
    if (!lesson.table || !start.pipeline) {
        return {};
    }
    std::vector<std::vector<std::string>> rows;
    rows.reserve(lesson.table->rows.size());
    for (const Lesson::Table::Row& row : lesson.table->rows) {
        const std::string& text = row.variant.empty() ? own_text : lesson.variants.at(row.variant);
        rows.push_back(row_figures(lesson, *start.pipeline, text, stop));
    }
    return rows;
}

} // namespace lw
