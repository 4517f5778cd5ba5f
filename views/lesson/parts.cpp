#include "views/lesson/parts.h"

#include "views/common/style/icons.h"
#include "views/common/text/writing.h"

#include <QStyleOptionButton>
#include <QStylePainter>
#include <QtMath>

namespace lw {
namespace {

constexpr int caption_height = 19;
constexpr int sign_size = 16;

} // namespace

Caption::Caption(const QFont& font, QColor Theme::* color, const QString& text) : font_(font), color_(color) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    set_text(text, color);
}

void Caption::set_text(const QString& text, QColor Theme::* color) {
    text_ = text;
    color_ = color;
    setAccessibleName(text);
    updateGeometry();
    update();
}

QSize Caption::sizeHint() const {
    return {qCeil(QFontMetricsF(font_).horizontalAdvance(text_)), caption_height};
}

void Caption::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_words(painter, rect(), Qt::AlignLeft, text_, font_, theme().*color_);
}

Sign::Sign(QString icon_name, QColor Theme::* color) : icon_name_(std::move(icon_name)), color_(color) {
    setFixedSize(sign_size, caption_height);
}

void Sign::set_icon(const QString& icon_name, QColor Theme::* color) {
    icon_name_ = icon_name;
    color_ = color;
    update();
}

void Sign::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_icon(painter, QRect(0, 2, sign_size, sign_size), icon_name_, theme().*color_);
}

FittingButton::FittingButton(const QString& words, const QString& icon_name) {
    if (!icon_name.isEmpty()) {
        setIcon(lw::icon(icon_name));
        setIconSize({metrics::icon, metrics::icon});
    }
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setStyleSheet("QPushButton { padding: 0 8px; }");
    set_words(words);
}

void FittingButton::set_words(const QString& words) {
    // A style sheet cannot widen the gap after the icon.
    setText((icon().isNull() ? "" : " ") + QString(words).replace('&', "&&"));
    setAccessibleName(words);
}

QSize FittingButton::minimumSizeHint() const {
    return {metrics::icon + 18, sizeHint().height()};
}

void FittingButton::paintEvent(QPaintEvent*) {
    QStyleOptionButton option;
    initStyleOption(&option);
    if (const int lack = sizeHint().width() - width(); lack > 2) {
        const int room = fontMetrics().horizontalAdvance(text()) - lack;
        const bool keeps_words = icon().isNull() || room > 40;
        option.text = keeps_words ? fontMetrics().elidedText(text(), Qt::ElideRight, room) : QString();
    }
    QStylePainter(this).drawControl(QStyle::CE_PushButton, option);
}

} // namespace lw
