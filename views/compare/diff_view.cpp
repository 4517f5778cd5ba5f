#include "views/compare/diff_view.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace lw {
namespace {

constexpr int diff_line_height = 19;
constexpr int diff_headings_height = 28;
constexpr int line_number_width = 40;
constexpr int diff_text_left = line_number_width + 22;
/// Rows that stay above the change that is gone to.
constexpr int rows_above_change = 4;

} // namespace

DiffView::DiffView() {
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(diff_line_height);
    horizontalScrollBar()->setSingleStep(diff_line_height);
}

void DiffView::set_diff(const Diff& diff) {
    if (diff != diff_) {
        diff_ = diff;
        all_rows_ = pair_rows(diff);
        opened_.clear();
        verticalScrollBar()->setValue(0);
        arrange();
    }
}

void DiffView::set_names(const QString& before, const QString& after) {
    before_name_ = before;
    after_name_ = after;
    viewport()->update();
}

void DiffView::arrange() {
    rows_ = fold_rows(all_rows_, opened_);
    qsizetype longest = 0;
    for (const PairedRow& row : rows_) {
        longest = std::max({longest, row.before.text.size(), row.after.text.size()});
    }
    const int widest = qRound(static_cast<double>(longest) * QFontMetricsF(code_font()).horizontalAdvance('m'));
    const QSize room(viewport()->width() / 2 - diff_text_left, viewport()->height() - diff_headings_height);
    horizontalScrollBar()->setPageStep(room.width());
    horizontalScrollBar()->setRange(0, std::max(widest + metrics::gap - room.width(), 0));
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setRange(0, std::max(static_cast<int>(rows_.size()) * diff_line_height - room.height(), 0));
    viewport()->update();
}

void DiffView::resizeEvent(QResizeEvent*) {
    arrange();
}

QRect DiffView::row_rect(int row) const {
    return {0, diff_headings_height + row * diff_line_height - verticalScrollBar()->value(), viewport()->width(),
            diff_line_height};
}

const PairedRow* DiffView::fold_at(const QPoint& position) const {
    const int row = (position.y() - row_rect(0).top()) / diff_line_height;
    const bool is_row = position.y() >= diff_headings_height && row < std::ssize(rows_);
    return is_row && rows_[row].kind == PairedRow::Kind::Fold ? &rows_[row] : nullptr;
}

void DiffView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    painter.fillRect(viewport()->width() / 2, 0, 1, viewport()->height(), theme().line);
    for (int row = verticalScrollBar()->value() / diff_line_height;
         row < std::ssize(rows_) && row_rect(row).top() < viewport()->height(); row++) {
        paint_row(painter, row);
    }
    paint_headings(painter);
}

void DiffView::paint_headings(QPainter& painter) const {
    const int half = viewport()->width() / 2;
    painter.fillRect(0, 0, viewport()->width(), diff_headings_height, theme().pane);
    painter.fillRect(0, diff_headings_height - 1, viewport()->width(), 1, theme().line);
    painter.fillRect(half, 0, 1, diff_headings_height, theme().line);
    const QRect left(metrics::padding, 0, half - 2 * metrics::padding, diff_headings_height);
    const QRect right = left.translated(half, 0);
    paint_words(painter, left, Qt::AlignLeft, before_name_, ui_font(12, QFont::DemiBold), theme().text);
    paint_words(painter, right, Qt::AlignLeft, after_name_, ui_font(12, QFont::DemiBold), theme().text);
    const int changes = change_count();
    const QString keys = verticalScrollBar()->maximum() > 0 ? "  ·  N and P go to the next and previous" : "";
    paint_words(painter, right.adjusted(48, 0, 0, 0), Qt::AlignRight,
                changes == 0 ? "The same in both versions" : format_count(changes, "change") + keys, ui_font(11),
                theme().faint);
}

void DiffView::paint_row(QPainter& painter, int index) const {
    const PairedRow& row = rows_[index];
    const QRect box = row_rect(index);
    if (row.kind == PairedRow::Kind::Fold) {
        painter.fillRect(box, theme().raised);
        paint_icon(painter, QRect(line_number_width - 12, box.top() + 4, 12, 12), "chevron-expand", theme().muted);
        paint_words(painter, box.adjusted(diff_text_left, 0, 0, 0), Qt::AlignLeft,
                    format_count(row.hidden, "unchanged line"), ui_font(11), theme().faint);
        return;
    }
    if (row.kind == PairedRow::Kind::Heading) {
        painter.fillRect(box, theme().selection);
        paint_words(painter, box.adjusted(metrics::padding, 0, 0, 0), Qt::AlignLeft, row.after.text,
                    ui_font(12, QFont::DemiBold), theme().text);
        return;
    }
    const int half = box.width() / 2;
    paint_half(painter, {0, box.top(), half, box.height()}, row, false);
    paint_half(painter, {half + 1, box.top(), box.width() - half - 1, box.height()}, row, true);
}

void DiffView::paint_half(QPainter& painter, const QRect& box, const PairedRow& row, bool is_after) const {
    const PairedRow::Half& half = is_after ? row.after : row.before;
    if (half.line == 0) {
        painter.fillRect(box, theme().window);
        return;
    }
    const QColor color = is_after ? theme().good : theme().bad;
    if (row.kind == PairedRow::Kind::Changed) {
        painter.fillRect(box, theme().tint(color));
        paint_words(painter, box.adjusted(line_number_width + 8, 0, 0, 0), Qt::AlignLeft, is_after ? "+" : "−",
                    code_font(12, QFont::Bold), color);
    }
    paint_words(painter, QRect(box.topLeft(), QSize(line_number_width, box.height())), Qt::AlignRight,
                QString::number(half.line), code_font(11), theme().faint);

    const QFontMetricsF measure(code_font());
    const double left = box.left() + diff_text_left - horizontalScrollBar()->value();
    painter.save();
    painter.setClipRect(box.adjusted(diff_text_left - 2, 0, 0, 0));
    if (half.end > half.begin) {
        const double begin = left + measure.horizontalAdvance(half.text.first(half.begin));
        const double end = left + measure.horizontalAdvance(half.text.first(half.end));
        paint_box(painter, QRectF(begin - 1, box.top() + 1, end - begin + 2, box.height() - 2),
                  theme().tint(color, 0.28), Qt::transparent, 2);
    }
    paint_code_line(painter, QRectF(left, box.top(), QWIDGETSIZE_MAX, box.height()), half.text, code_font(),
                    half.starts_in_comment);
    painter.restore();
}

void DiffView::mouseMoveEvent(QMouseEvent* event) {
    viewport()->setCursor(fold_at(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void DiffView::mousePressEvent(QMouseEvent* event) {
    if (const PairedRow* fold = fold_at(event->pos()); fold && event->button() == Qt::LeftButton) {
        opened_.insert(fold->key);
        arrange();
    }
}

void DiffView::toggle_folds() {
    const size_t open_before = opened_.size();
    for (const PairedRow& row : rows_) {
        if (row.kind == PairedRow::Kind::Fold) {
            opened_.insert(row.key);
        }
    }
    if (opened_.size() == open_before) {
        opened_.clear();
    }
    arrange();
}

void DiffView::go_to_change(bool forward) {
    std::vector<int> places = change_starts(rows_);
    if (!forward) {
        std::ranges::reverse(places);
    }
    for (const int row : places) {
        const int value = (row - rows_above_change) * diff_line_height;
        if (forward ? value > verticalScrollBar()->value() : value < verticalScrollBar()->value()) {
            verticalScrollBar()->setValue(value);
            return;
        }
    }
}

void DiffView::copy_changes() const {
    QGuiApplication::clipboard()->setText(QString::fromStdString(unified_text(diff_)));
}

void DiffView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copy_changes();
    } else if (event->key() == Qt::Key_N || event->key() == Qt::Key_P) {
        go_to_change(event->key() == Qt::Key_N);
    } else if (event->key() == Qt::Key_Space) {
        toggle_folds();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void DiffView::contextMenuEvent(QContextMenuEvent* event) {
    if (change_count() == 0) {
        return;
    }
    QMenu menu(this);
    menu.addAction("&Next Change\tN", this, [this] { go_to_change(true); });
    menu.addAction("&Previous Change\tP", this, [this] { go_to_change(false); });
    menu.addAction("&Show or Fold Unchanged Lines\tSpace", this, [this] { toggle_folds(); });
    menu.addAction("&Copy the Changes\tCtrl+C", this, [this] { copy_changes(); });
    menu.exec(event->globalPos());
}

} // namespace lw
