#include "views/playback/picture/layout/lettering.h"

#include "views/common/style/fonts.h"

#include <QFontMetricsF>

#include <cmath>
#include <map>

namespace lw::board {
namespace {

/// With as many decimals as fit. Empty if its whole part does not.
QString with_decimals(double value, int characters) {
    for (int decimals = std::clamp(characters - 1, 0, 4); decimals >= 0; --decimals) {
        QString text = QString::number(value, 'f', decimals);
        while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) {
            text.chop(1);
        }
        if (const int zero = value < 0 ? 1 : 0; characters - zero <= 3 && text.mid(zero, 2) == "0.") {
            text.remove(zero, 1);
        }
        if (text.size() <= characters) {
            return text;
        }
    }
    return {};
}

QString with_exponent(double value, int characters) {
    const QString text = QString::number(value, 'e', 0).replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
    return text.size() <= characters ? text : QString();
}

QString with_prefix(double value, int characters) {
    double scaled = value;
    for (const char prefix : std::string_view("kMGTP")) {
        scaled /= 1000;
        if (const QString text = with_decimals(scaled, characters - 1); !text.isEmpty() && text.toDouble() != 0) {
            return text + prefix;
        }
    }
    return with_exponent(value, characters);
}

} // namespace

QFont Face::font() const {
    return code ? code_font(pixels, bold ? QFont::Bold : QFont::Normal)
                : ui_font(pixels, bold ? QFont::DemiBold : QFont::Normal);
}

double Face::width_of(const QString& text) const {
    // Shaping the same few words in every frame would cost more than all the cells.
    static std::map<std::pair<Face, QString>, double> widths;
    if (widths.size() > 4096) {
        widths.clear();
    }
    const auto [entry, is_new] = widths.try_emplace({*this, text});
    if (is_new) {
        entry->second = QFontMetricsF(font()).horizontalAdvance(text);
    }
    return entry->second;
}

QString Face::elided(const QString& text, double width, Qt::TextElideMode cut) const {
    return width_of(text) <= width + 0.5 ? text : QFontMetricsF(font()).elidedText(text, cut, width);
}

QString short_value(Scalar value, int characters) {
    const double number = value.to_double();
    if (!value.type.is_float()) {
        const QString exact =
            value.type.is_int() ? QString::number(value.payload) : QString::number(uint64_t(value.payload));
        return exact.size() <= characters ? exact : characters < 4 ? QString() : with_prefix(number, characters);
    }
    if (!std::isfinite(number)) {
        const QString word = QString::number(number);
        return word.size() <= characters ? word : QString();
    }
    if (number == 0) {
        return "0";
    }
    QString plain = with_decimals(number, characters);
    if (plain.isEmpty()) {
        return with_prefix(number, characters);
    }
    if (plain.toDouble() != 0) {
        return plain;
    }
    const QString tiny = with_exponent(number, characters);
    return tiny.isEmpty() && characters >= 2 ? QString("≈0") : tiny;
}

} // namespace lw::board
