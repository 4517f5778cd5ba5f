#include "app/window/history/sweep_subjects.h"

#include "views/common/text/code_tokens.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

using SubjectKind = SweepSubject::Kind;

constexpr int most_sweep_points = 64;

std::optional<SweepFactor> number_to_sweep(const Sources& sources, Span place) {
    const SourceFile& file = sources[place.file];
    const uint32_t cursor = place.begin;
    const int number = file.position(std::min<size_t>(cursor, file.text().size())).line;
    const std::string_view bytes = file.line(number);
    const auto line_start = static_cast<uint32_t>(bytes.data() - file.text().data());
    // One character for each byte, so that positions are those of the file.
    const QString line = QString::fromLatin1(bytes);
    bool in_comment = false;
    for (const CodeToken& token : scan_line(line, in_comment)) {
        const Span span{place.file, line_start + token.begin, line_start + token.begin + token.length};
        const int64_t value = line.sliced(token.begin, token.length).toInt();
        if (token.kind == CodeToken::Kind::Literal && value > 0 && span.begin <= cursor && cursor <= span.end) {
            const QString context = QString::fromUtf8(bytes).simplified();
            return SweepFactor{.label = fmt::format("The {} in line {}: {}", value, number, context.toStdString()),
                               .span = span,
                               .value = value,
                               .suggested = sweep_values(std::max<int64_t>(value / 4, 1), value * 4)};
        }
    }
    return std::nullopt;
}

std::optional<Shape> typed_shape(QString text) {
    const auto size = parse_size(text.remove(' ').replace(QChar(u'×'), ',').replace('x', ',').toStdString());
    return size && size->kind == SizeChoice::Kind::Given ? std::optional(size->shape) : std::nullopt;
}

QString size_range_fault(const SweepSubject& subject, const SweepRange& range) {
    const std::optional<Shape> from = typed_shape(range.from);
    const std::optional<Shape> to = typed_shape(range.to);
    if (!from || !to || from->size() != subject.shape.size() || to->size() != subject.shape.size()) {
        return "Each size needs one positive extent for each dimension, as in " +
               QString::fromStdString(to_string(subject.shape)) + '.';
    }
    if (element_count(*from) >= element_count(*to)) {
        return "The first size must be the smaller.";
    }
    const int count = range.step.toInt();
    return count >= 2 && count <= most_sweep_points ? QString()
                                                    : QString("Ask for 2 to %1 sizes.").arg(most_sweep_points);
}

} // namespace

bool SweepSubject::is_same(const SweepSubject& other) const {
    return kind == other.kind && factor.stage == other.factor.stage && factor.loop == other.factor.loop &&
           (kind != Kind::Number ||
            (factor.span.file == other.factor.span.file && factor.span.begin == other.factor.span.begin));
}

std::vector<SweepSubject> sweep_subjects(const LoweredResult& version, Span cursor) {
    std::vector<SweepSubject> subjects;
    for (const SweepFactor& factor : sweep_factors(version)) {
        subjects.push_back({SubjectKind::Factor, factor});
    }
    const std::optional<SweepFactor> number = cursor && cursor.file.index < version.sources->size()
                                                  ? number_to_sweep(*version.sources, cursor)
                                                  : std::nullopt;
    const auto span_of = [](const SweepSubject& subject) { return subject.factor.span; };
    if (number && std::ranges::count(subjects, number->span, span_of) == 0) {
        subjects.push_back({SubjectKind::Number, *number});
    }
    if (const auto& outputs = version.parameters.outputs; !outputs.empty() && !outputs.front().shape.empty()) {
        subjects.push_back({SubjectKind::Size, {.label = "The size of the output"}, outputs.front().shape});
    }
    return subjects;
}

SweepRange usual_range(const SweepSubject& subject) {
    if (subject.kind == SubjectKind::Size) {
        constexpr int64_t least_extent = 64;
        Shape smallest = subject.shape;
        for (Axis& axis : smallest) {
            axis.extent = std::min(axis.extent, std::max(axis.extent / 16, least_extent));
        }
        Shape largest = subject.shape;
        largest.front().extent *= smallest == largest ? 16 : 1;
        return {QString::fromStdString(to_string(smallest)), QString::fromStdString(to_string(largest)), "7"};
    }
    return {QString::number(subject.factor.suggested.front()), QString::number(subject.factor.suggested.back()), {}};
}

QString range_fault(const SweepSubject& subject, const SweepRange& range) {
    if (subject.kind == SubjectKind::Size) {
        return size_range_fault(subject, range);
    }
    const int from = range.from.toInt();
    const int to = range.to.toInt();
    const int step = range.step.toInt();
    if (from < 1 || to <= from) {
        return "The range needs two positive whole numbers, the smaller first.";
    }
    if (!range.step.isEmpty() && step < 1) {
        return "The step is a positive whole number, or empty to double the value each time.";
    }
    if (step > 0 && (to - from) / step >= most_sweep_points) {
        return QString("That is more than %1 values. Take a longer step.").arg(most_sweep_points);
    }
    return {};
}

Sweep plan_sweep(const LoweredResult& version, const SweepSubject& subject, const SweepRange& range,
                 const std::stop_token& stop) {
    if (subject.kind == SubjectKind::Size) {
        return plan_size_sweep(version.request,
                               sizes_between(*typed_shape(range.from), *typed_shape(range.to), range.step.toInt()));
    }
    std::vector<int64_t> values = sweep_values(range.from.toInt(), range.to.toInt(), range.step.toInt());
    const SweepFactor& factor = subject.factor;
    if (factor.value >= range.from.toInt() && factor.value <= range.to.toInt()) {
        values.push_back(factor.value);
    }
    return subject.kind == SubjectKind::Number
               ? plan_factor_sweep(version.request, (*version.sources)[factor.span.file], factor.span, values)
               : plan_factor_sweep(version, factor, values, stop);
}

} // namespace lw
