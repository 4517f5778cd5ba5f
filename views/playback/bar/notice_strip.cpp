#include "views/playback/bar/notice_strip.h"

#include "views/common/panes/pane.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace lw {

NoticeStrip::NoticeStrip() {
    setFixedHeight(metrics::tabs);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, metrics::gap, 1);
    row->addStretch(1);
    hide();
}

void NoticeStrip::set_text(const QString& text, bool is_warning) {
    text_ = text;
    is_warning_ = is_warning;
    setToolTip(plain_tooltip(text));
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void NoticeStrip::set_action(QAction* action) {
    button_ = make_action_button(action, this);
    button_->setFocusPolicy(Qt::TabFocus);
    layout()->addWidget(button_);
}

void NoticeStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QColor color = is_warning_ ? theme().warn : theme().accent;
    painter.fillRect(rect(), theme().tint(color, 0.08));
    painter.fillRect(0, height() - 1, width(), 1, theme().line);
    paint_icon(painter, QRect(metrics::padding, (height() - metrics::icon) / 2, metrics::icon, metrics::icon),
               is_warning_ ? "exclamation-triangle" : "info-circle", color);
    const int left = metrics::padding + metrics::icon + metrics::gap;
    const int right = button_ && !button_->isHidden() ? button_->x() : width();
    paint_words(painter, QRect(left, 0, right - left - metrics::gap, height() - 1), Qt::AlignLeft, text_, ui_font(),
                theme().text);
}

} // namespace lw
