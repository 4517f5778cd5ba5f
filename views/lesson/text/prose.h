#pragma once

#include "views/lesson/text/lesson_link.h"
#include "views/lesson/text/markdown.h"

#include <QTextBrowser>

namespace lw {

/// Markdown, as tall as its width makes it. It never scrolls, and follows no link by itself.
class Prose : public QTextBrowser {
    Q_OBJECT

public:
    /// `folder` is where its pictures are.
    explicit Prose(const QString& markdown = {}, const ProseStyle& style = {}, QString folder = {});

    void set_text(const QString& markdown);
    void set_text(const QString& markdown, const ProseStyle& style);
    QSize sizeHint() const override { return {100, height()}; }
    QSize minimumSizeHint() const override { return {20, height()}; }

signals:
    void link_chosen(const lw::LessonLink& link);

protected:
    QVariant loadResource(int type, const QUrl& name) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void typeset();
    void fit_height();
    void scroll_to_link();
    void paint_code_box(QPainter& painter, const QTextBlock& first) const;
    void paint_link_icons(QPainter& painter, const QTextBlock& block) const;

    QString markdown_;
    ProseStyle style_;
    QString folder_;
    bool has_pictures_ = false;
};

} // namespace lw
