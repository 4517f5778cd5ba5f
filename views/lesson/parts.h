#pragma once

#include "views/common/style/theme.h"

#include <QPushButton>

namespace lw {

// The small widgets that a lesson's page is made of. Each takes its colours from the theme as it paints.

/// One line of words.
class Caption : public QWidget {
public:
    Caption(const QFont& font, QColor Theme::* color, const QString& text = {});

    const QString& text() const { return text_; }
    void set_text(const QString& text, QColor Theme::* color);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QFont font_;
    QColor Theme::* color_;
    QString text_;
};

/// An icon beside the first line of a text.
class Sign : public QWidget {
public:
    Sign(QString icon_name, QColor Theme::* color);

    const QString& icon_name() const { return icon_name_; }
    void set_icon(const QString& icon_name, QColor Theme::* color);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString icon_name_;
    QColor Theme::* color_;
};

/// Shortens its words where the column is narrow, or with an icon drops them. A click leaves the keyboard where it is.
class FittingButton : public QPushButton {
public:
    explicit FittingButton(const QString& words, const QString& icon_name = {});

    void set_words(const QString& words);
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace lw
