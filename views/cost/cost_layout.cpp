#include "views/cost/cost_layout.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QFontMetrics>

#include <algorithm>

namespace lw {
namespace {

constexpr int swatch_room = 16;
constexpr int column_gap = 10;
constexpr int detail_line = 20;

int width_in(const QFont& font, const std::string& text) {
    return QFontMetrics(font).horizontalAdvance(QString::fromStdString(text)) + 1;
}

/// 0 if no row has the figure.
int column_width(const CostSheet& sheet, const CostItemInfo& info) {
    const QFont font = ui_font(12, QFont::DemiBold);
    int width = 0;
    for (const CostSheet::Row& row : sheet.rows) {
        if (const CostSheet::Figure* figure = row.find(info.item)) {
            width = std::max(width, width_in(font, figure->value));
        }
    }
    return width > 0 ? std::max(width, width_in(ui_font(11), info.title)) : 0;
}

void place_columns(const CostSheet& sheet, int width, CostLayout& layout) {
    constexpr int widest_gap = 28;
    const int room = width - 2 * metrics::padding;
    int names = 64;
    for (const CostSheet::Row& row : sheet.rows) {
        names = std::max(names, swatch_room + width_in(code_font(12, QFont::Bold), row.name));
    }
    names = std::min(names, room * 2 / 5);
    int left_over = room - names;
    for (const CostItemInfo& info : cost_items()) {
        if (const int wanted = column_width(sheet, info); wanted > 0 && column_gap + wanted <= left_over) {
            layout.columns.push_back({info.item, QRect(0, 0, wanted, 0)});
            left_over -= column_gap + wanted;
        } else if (wanted > 0) {
            break;
        }
    }
    layout.names = QRect(metrics::padding, 0, names, 0);
    const int gap = std::min(column_gap + left_over / std::max<int>(layout.columns.size(), 1), widest_gap);
    int x = metrics::padding + names;
    for (CostLayout::Column& column : layout.columns) {
        column.box.moveLeft(x + gap);
        x += gap + column.box.width();
    }
}

QRect wrapped(const QString& text, int left, int top, int right) {
    const int width = std::max(right - left, 40);
    return {left, top, width, QFontMetrics(ui_font(11)).boundingRect(0, 0, width, 0, Qt::TextWordWrap, text).height()};
}

void add_details(const CostSheet::Row& row, int width, CostLayout& layout) {
    constexpr int title_width = 76;
    constexpr int value_width = 80;
    constexpr int longest_gauge = 200;
    for (const CostSheet::Figure& figure : row.figures) {
        CostLayout::Line line{.kind = CostLayout::Line::Kind::Detail,
                              .row = &row,
                              .figure = &figure,
                              .text = QString::fromStdString(figure.remark)};
        line.title = QRect(metrics::padding + (row.func ? swatch_room : 0), layout.height, title_width, detail_line);
        line.value = QRect(line.title.right() + 1, layout.height, value_width, detail_line);
        line.text_box =
            wrapped(line.text, line.value.right() + column_gap, layout.height + 3, width - metrics::padding);
        int bottom = line.text_box.bottom() + 1;
        if (figure.gauge) {
            line.gauge = QRect(line.text_box.left(), bottom + 1, std::min(line.text_box.width(), longest_gauge), 3);
            bottom = line.gauge.bottom() + 1;
        }
        line.box = QRect(0, layout.height, width, std::max(bottom + 3 - layout.height, detail_line));
        layout.height += line.box.height();
        layout.lines.push_back(std::move(line));
    }
    layout.lines.back().box.adjust(0, 0, 0, 4);
    layout.height += 4;
}

void add_row(const CostSheet::Row& row, bool is_open, int width, CostLayout& layout) {
    layout.lines.push_back({.box = QRect(0, layout.height, width, metrics::table_row), .row = &row});
    layout.height += metrics::table_row;
    if (is_open) {
        add_details(row, width, layout);
    }
}

} // namespace

const CostLayout::Line* CostLayout::line_at(int y) const {
    const auto found = std::ranges::find_if(lines, [y](const Line& line) { return line.box.contains(0, y); });
    return found != lines.end() ? &*found : nullptr;
}

QRect CostLayout::box_of(const CostSheet::Row* row) const {
    QRect box;
    for (const Line& line : lines) {
        box |= line.row == row ? line.box : QRect();
    }
    return box;
}

CostLayout lay_out_cost(const CostSheet& sheet, const CostSheet::Row* open, int width) {
    CostLayout layout{.height = 2};
    place_columns(sheet, width, layout);
    for (const CostSheet::Row& row : sheet.rows) {
        add_row(row, &row == open, width, layout);
    }
    layout.height += 4;
    add_row(sheet.whole, true, width, layout);
    for (const std::string& note : sheet.notes) {
        const QString text = QString::fromStdString(note);
        const QRect box = wrapped(text, metrics::padding, layout.height + 2, width - metrics::padding);
        layout.lines.push_back({.kind = CostLayout::Line::Kind::Note,
                                .box = QRect(0, layout.height, width, box.height() + 4),
                                .text = text,
                                .text_box = box});
        layout.height += box.height() + 4;
    }
    layout.height += 6;
    return layout;
}

const CostItemInfo& info_of(CostSheet::Item item) {
    return cost_items()[static_cast<size_t>(item)];
}

} // namespace lw
