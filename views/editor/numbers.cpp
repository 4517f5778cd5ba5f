#include "views/editor/numbers.h"

#include "views/editor/syntax.h"

#include <QRegularExpression>
#include <QTextBlock>

namespace lw {
namespace {

/// Whether an operand, and not an operator, is due after this text.
bool awaits_operand(const QString& before) {
    const QString words = before.trimmed();
    return words.endsWith("return") || (!words.isEmpty() && QStringView(u"([{,=*/%<>?:").contains(words.back()));
}

std::optional<SourceNumber> read_number(const QTextBlock& block, const CodeToken& token) {
    // Octal, hexadecimal and exponents are left alone.
    static const QRegularExpression decimal(R"(^(?<whole>0|[1-9]\d{0,9}|)(?<point>\.(?<part>\d{0,8}))?[fFuUlL]*$)");
    const QString line = block.text();
    const QRegularExpressionMatch match = decimal.match(line.sliced(token.begin, token.length));
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    const bool is_negative =
        token.begin > 0 && line[token.begin - 1] == '-' && awaits_operand(line.first(token.begin - 1));
    const int begin = block.position() + token.begin;
    const auto length = static_cast<int>(match.capturedLength("whole") + match.capturedLength("point"));
    const int64_t digits = (match.captured("whole") + match.captured("part")).toLongLong();
    return SourceNumber{.range = {begin - (is_negative ? 1 : 0), begin + length},
                        .digits = is_negative ? -digits : digits,
                        .decimals = static_cast<int>(match.capturedLength("part")),
                        .has_point = match.hasCaptured("point"),
                        .may_be_negative = is_negative || awaits_operand(line.first(token.begin))};
}

} // namespace

QString SourceNumber::after(Travel travel) const {
    int64_t reached = has_point ? digits + travel.rungs + travel.units : travelled(digits, travel);
    reached = may_be_negative ? reached : std::max<int64_t>(reached, 0);
    QString text = QString::number(std::abs(reached)).rightJustified(decimals + 1, '0');
    if (has_point) {
        text.insert(text.size() - decimals, '.');
    }
    return reached < 0 ? "-" + text : text;
}

std::optional<SourceNumber> number_at(const QTextBlock& block, int position) {
    for (const CodeToken& token : tokens_of(block)) {
        const int begin = block.position() + token.begin;
        if (token.kind == CodeToken::Kind::Literal && CodeRange{begin, begin + token.length}.touches(position)) {
            return read_number(block, token);
        }
    }
    return std::nullopt;
}

} // namespace lw
