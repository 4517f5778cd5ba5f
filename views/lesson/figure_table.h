#pragma once

#include "engine/lessons/lesson.h"

#include <QWidget>

namespace lw {

/// Row by row. One that cannot be worked out is empty.
using TableFigures = std::vector<std::vector<std::string>>;

/// A lesson's table, in which the learner's own row is marked.
class FigureTable : public QWidget {
public:
    explicit FigureTable(Lesson::Table table);

    void set_figures(TableFigures figures);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString figure(size_t row, size_t column) const;
    std::vector<int> column_widths() const;

    Lesson::Table table_;
    TableFigures figures_;
};

} // namespace lw
