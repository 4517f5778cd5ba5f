#include "views/editor/change_bar.h"

#include "views/common/style/icons.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace lw {

ChangeBar::ChangeBar() {
    auto* words = new QLabel("Another program has changed this file.");
    words->setWordWrap(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(metrics::padding + metrics::icon + metrics::gap, 5, metrics::gap, 6);
    row->setSpacing(4);
    row->addWidget(words, 1);
    const auto add_answer = [&](const QString& text, const QString& tip, bool takes) {
        auto* button = new QPushButton(text);
        button->setToolTip(tip);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, takes] { emit answered(takes); });
    };
    add_answer("&Reload", "Take the file's text. Ctrl+Z brings yours back (Alt+R)", true);
    add_answer("&Keep my edits", "The next save replaces the file's text (Alt+K)", false);
    hide();
}

void ChangeBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().tint(theme().warn));
    painter.fillRect(0, height() - 1, width(), 1, theme().line);
    paint_icon(painter, QRect(metrics::padding, (height() - metrics::icon) / 2, metrics::icon, metrics::icon),
               "exclamation-triangle-fill", theme().warn);
}

} // namespace lw
