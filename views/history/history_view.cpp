#include "views/history/history_view.h"

#include "views/common/style/theme.h"
#include "views/history/history_chart.h"
#include "views/history/version_rows.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QPainter>

namespace lw {

HistoryView::HistoryView()
    : chart_(new HistoryChart(list_)), rows_(new VersionRows(list_)), notice_(new QLabel),
      halves_(new QBoxLayout(QBoxLayout::TopToBottom)) {
    notice_->setTextFormat(Qt::PlainText);
    notice_->setProperty("role", "faint");
    notice_->setWordWrap(true);
    notice_->setContentsMargins(metrics::padding, 4, metrics::padding, 4);
    notice_->hide();
    chart_->setMinimumHeight(104);
    rows_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    halves_->setSpacing(1);
    halves_->addWidget(chart_, 1);
    halves_->addWidget(rows_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(halves_, 1);
    layout->addWidget(notice_);
    setFocusProxy(rows_);

    connect(chart_, &HistoryChart::pointed_at, this, [this](int index) {
        rows_->reveal(index);
        light(index);
    });
    connect(chart_, &HistoryChart::clicked, this, &HistoryView::restore);
    connect(chart_, &HistoryChart::menu_wanted, this, &HistoryView::show_menu);
    connect(rows_, &VersionRows::pointed_at, this, &HistoryView::light);
    connect(rows_, &VersionRows::clicked, this, &HistoryView::restore);
    connect(rows_, &VersionRows::menu_wanted, this, &HistoryView::show_menu);
    connect(rows_, &VersionRows::pin_clicked, this,
            [this](int index) { emit pin_wanted(number_at(index) == list_.baseline ? 0 : number_at(index)); });
    connect(rows_, &VersionRows::compare_clicked, this,
            [this](int index) { emit comparison_wanted(number_at(index)); });
}

void HistoryView::set_versions(VersionList list) {
    const bool rows_move = list.entries.size() != list_.entries.size();
    list_ = std::move(list);
    notice_->setText(list_.notice);
    notice_->setVisible(!list_.notice.isEmpty());
    rows_->follow_list();
    chart_->follow_list();
    if (rows_move) {
        light(-1);
    }
}

void HistoryView::light(int index) {
    chart_->set_lit(index);
    rows_->set_lit(index);
}

void HistoryView::restore(int index, Qt::KeyboardModifiers modifiers) {
    emit restore_wanted(number_at(index), !modifiers.testFlag(Qt::ShiftModifier));
}

void HistoryView::show_menu(int index, const QPoint& position) {
    // The list may change while the menu is open.
    const std::shared_ptr<const Version> version = list_.entries[index].version;
    const int number = version->number;
    const bool is_pinned = number == list_.baseline;
    QMenu menu(this);
    menu.addAction("&Restore " + version_name(number), this, [&] { emit restore_wanted(number, true); });
    menu.addAction("Restore Only Its &Text\tShift+Click", this, [&] { emit restore_wanted(number, false); });
    menu.addSeparator();
    menu.addAction(is_pinned ? "Un&pin the Baseline" : "&Pin as the Baseline", this,
                   [&] { emit pin_wanted(is_pinned ? 0 : number); });
    menu.addAction("&Compare Side by Side…", this, [&] { emit comparison_wanted(number); })
        ->setEnabled(list_.entries.size() > 1);
    menu.addAction("Cop&y Its Text", this,
                   [&] { QGuiApplication::clipboard()->setText(QString::fromStdString(version->request.text)); });
    menu.exec(position);
}

void HistoryView::resizeEvent(QResizeEvent*) {
    halves_->setDirection(width() > 3 * height() / 2 && width() > 560 ? QBoxLayout::LeftToRight
                                                                      : QBoxLayout::TopToBottom);
}

void HistoryView::paintEvent(QPaintEvent*) {
    QPainter(this).fillRect(rows_->geometry().adjusted(-1, -1, 0, 0), theme().line);
}

} // namespace lw
