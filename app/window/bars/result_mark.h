#pragma once

#include "app/window/live_link.h"

#include <QWidget>

namespace lw {

struct Theme;

/// Says whether the schedule gives the same result as the unscheduled pipeline.
class ResultMark : public QWidget {
public:
    explicit ResultMark(LiveLink& link);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void show_state(const QString& icon_name, QColor Theme::* color, const QString& text, const QString& tip);
    void show_checking();
    void show_not_checked(const QString& why);
    void show_verdict(const VerifiedResult& result);

    QString icon_name_;
    QColor Theme::* color_ = nullptr;
    /// Empty while there is no pipeline.
    QString text_;
};

} // namespace lw
