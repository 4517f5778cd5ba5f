#pragma once

#include "views/history/entries.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace lw {

class HistoryChart;
class VersionRows;

/// The measured versions of the document, on a chart and in a list. Its signals carry versions' numbers.
class HistoryView : public QWidget {
    Q_OBJECT

public:
    HistoryView();

    void set_versions(VersionList list);
    const VersionList& versions() const { return list_; }
    HistoryChart& chart() const { return *chart_; }
    VersionRows& rows() const { return *rows_; }

signals:
    /// With its conditions, it brings back the size, inputs and target too.
    void restore_wanted(int number, bool with_conditions);
    /// 0 unpins.
    void pin_wanted(int number);
    void comparison_wanted(int number);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    int number_at(int index) const { return list_.entries[index].version->number; }
    void light(int index);
    void restore(int index, Qt::KeyboardModifiers modifiers);
    void show_menu(int index, const QPoint& position);

    VersionList list_;
    HistoryChart* chart_;
    VersionRows* rows_;
    QLabel* notice_;
    QBoxLayout* halves_;
};

} // namespace lw
