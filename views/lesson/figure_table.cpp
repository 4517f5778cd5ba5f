#include "views/lesson/figure_table.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/writing.h"

#include <QPainter>

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

constexpr int figure_heading_height = 24;
constexpr int figure_row_height = 26;

QString table_title(const std::string& title) {
    return QString::fromStdString(title).remove('`');
}

} // namespace

FigureTable::FigureTable(Lesson::Table table) : table_(std::move(table)) {
    setObjectName("table");
    setAccessibleName("Table of schedules");
    setFixedHeight(figure_heading_height + 2 + figure_row_height * static_cast<int>(table_.rows.size()));
}

void FigureTable::set_figures(TableFigures figures) {
    figures_ = std::move(figures);
    QStringList lines;
    for (size_t row = 0; row < table_.rows.size(); row++) {
        QStringList cells;
        for (size_t column = 0; column < table_.columns.size(); column++) {
            cells << figure(row, column);
        }
        lines << table_title(table_.rows[row].title) + ": " + cells.join(", ");
    }
    setAccessibleDescription(lines.join('\n'));
    update();
}

QString FigureTable::figure(size_t row, size_t column) const {
    if (row >= figures_.size() || column >= figures_[row].size()) {
        return "…";
    }
    return figures_[row][column].empty() ? "–" : QString::fromStdString(figures_[row][column]);
}

std::vector<int> FigureTable::column_widths() const {
    const QFontMetrics heading(ui_font(11));
    const QFontMetrics cell(ui_font(13, QFont::DemiBold));
    const int gap = table_.columns.size() > 2 ? metrics::padding : 2 * metrics::padding;
    std::vector<int> widths(table_.columns.size());
    for (size_t column = 0; column < widths.size(); column++) {
        int widest = heading.horizontalAdvance(table_title(table_.columns[column].title));
        for (size_t row = 0; row < table_.rows.size(); row++) {
            widest = std::max(widest, cell.horizontalAdvance(figure(row, column)));
        }
        widths[column] = widest + gap;
    }
    return widths;
}

void FigureTable::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const std::vector<int> widths = column_widths();
    const int title_width = width() - 2 * metrics::gap - std::reduce(widths.begin(), widths.end());
    const auto paint_row = [&](const QRect& row, const QString& title, const auto& cell, const QFont& font,
                               const QColor& color) {
        QRect box(metrics::gap, row.top(), title_width, row.height());
        paint_words(painter, box, Qt::AlignLeft, title, font, color);
        for (size_t column = 0; column < widths.size(); column++) {
            box = QRect(box.right() + 1, row.top(), widths[column], row.height());
            paint_words(painter, box, Qt::AlignRight, cell(column), font, color);
        }
    };
    paint_row(
        QRect(0, 0, width(), figure_heading_height), table_title(table_.heading),
        [&](size_t column) { return table_title(table_.columns[column].title); }, ui_font(11), theme().faint);
    painter.fillRect(metrics::gap, figure_heading_height - 1, width() - 2 * metrics::gap, 1, theme().line);
    QRect box(0, figure_heading_height + 2, width(), figure_row_height);
    for (size_t row = 0; row < table_.rows.size(); row++) {
        const bool is_own = table_.rows[row].variant.empty();
        if (is_own) {
            paint_selected_row(painter, box);
        }
        paint_row(
            box, table_title(table_.rows[row].title), [&](size_t column) { return figure(row, column); },
            ui_font(13, is_own ? QFont::DemiBold : QFont::Normal), is_own ? theme().text : theme().muted);
        box.translate(0, figure_row_height);
    }
}

} // namespace lw
