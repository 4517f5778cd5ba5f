#include "views/palette/picker.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/palette/pick_painter.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace lw {
namespace {

/// A list that would have fewer lines below its corner moves up instead.
constexpr int fewest_lines = 9;
constexpr int field_row = 38;
constexpr int heading_row = 28;
constexpr int status_row = 52;
constexpr int preview_margin = 7;

} // namespace

class Picker::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(Picker& picker) : QStyledItemDelegate(&picker), picker_(picker) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {0, metrics::table_row}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const PickLine& line = picker_.lines_.at(index.row());
        // The figures stay under their headings whether or not there is a scroll bar.
        const QRect box(option.rect.topLeft(), QSize(picker_.list_->width(), option.rect.height()));
        paint_pick_line(*painter, box, picker_.rows_[line.row], line, picker_.look_.group_width,
                        index.row() == picker_.list_->currentRow());
    }

private:
    Picker& picker_;
};

Picker::Picker(QWidget* parent, Look look)
    : QWidget(parent, Qt::Popup), look_(std::move(look)), field_(new QLineEdit(this)), list_(new QListWidget(this)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setAccessibleName(look_.heading.isEmpty() ? look_.placeholder : look_.heading);
    field_->setPlaceholderText(look_.placeholder);
    field_->addAction(icon("search"), QLineEdit::LeadingPosition);
    field_->setGeometry(6, 6, look_.width - 12, field_row - 10);
    field_->setVisible(!look_.placeholder.isEmpty());
    field_->installEventFilter(this);
    installEventFilter(this);
    make_list();
    connect(field_, &QLineEdit::textChanged, this, [this](const QString& filter) {
        was_steered_ = false;
        picks_first_ = false;
        arrange({});
        emit filter_changed(filter);
    });
    arrange({});
}

void Picker::make_list() {
    list_->setItemDelegate(new Delegate(*this));
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setStyleSheet("QListWidget, QScrollBar { background: transparent; }");
    list_->setUniformItemSizes(true);
    list_->setMouseTracking(true);
    connect(list_, &QListWidget::currentRowChanged, this, [this] { update(); });
    connect(list_, &QListWidget::entered, this, [this](const QModelIndex& index) {
        was_steered_ = true;
        list_->setCurrentRow(index.row());
    });
    connect(list_, &QListWidget::clicked, this, &Picker::pick);
}

void Picker::set_rows(std::vector<PickRow> rows) {
    const QString current = was_steered_ && current_row() ? current_row()->title : QString();
    rows_ = std::move(rows);
    arrange(current);
    if (picks_first_ && !lines_.empty()) {
        pick();
    }
}

void Picker::set_status(const QString& status, bool busy) {
    status_ = status;
    is_busy_ = busy;
    picks_first_ &= busy;
    update();
}

void Picker::set_filter(const QString& filter) {
    field_->setText(filter);
}

void Picker::open_at(QPoint corner) {
    const QWidget& window = *parentWidget()->window();
    const QRect room(window.mapToGlobal(QPoint(4, 4)), window.size() - QSize(8, 8));
    while (most_lines_ > fewest_lines && corner.y() + height_for(most_lines_) > room.bottom()) {
        most_lines_--;
    }
    arrange({});
    const int tallest = field_->isHidden() ? height() : height_for(most_lines_);
    move(std::max(room.left(), std::min(corner.x(), room.right() - width())),
         std::max(room.top(), std::min(corner.y(), room.bottom() - tallest)));
    show();
    (field_->isHidden() ? static_cast<QWidget*>(this) : field_)->setFocus();
}

int Picker::list_top() const {
    return (look_.placeholder.isEmpty() ? 1 : field_row) + (look_.heading.isEmpty() ? 0 : heading_row);
}

int Picker::height_for(int lines) const {
    if (lines == 0) {
        return list_top() + status_row;
    }
    const int preview = look_.has_preview ? preview_lines * preview_line_height + 2 * preview_margin : 0;
    return list_top() + std::min(lines, most_lines_) * metrics::table_row + preview + 1;
}

void Picker::arrange(const QString& keep) {
    lines_ = arrange_picks(rows_, field_->text(), look_.most_in_group, look_.open_groups);
    const int count = static_cast<int>(lines_.size());
    // Items are reused, so that the list does not scroll back as it grows.
    while (list_->count() > count) {
        delete list_->takeItem(list_->count() - 1);
    }
    for (int line = 0; line < count; line++) {
        (line < list_->count() ? list_->item(line) : new QListWidgetItem(list_))
            ->setText(rows_[lines_[line].row].title);
    }
    setFixedSize(look_.width, height_for(count));
    list_->setGeometry(1, list_top(), look_.width - 2, std::min(count, most_lines_) * metrics::table_row);
    const auto kept = std::ranges::find(lines_, keep, [this](const PickLine& line) { return rows_[line.row].title; });
    list_->setCurrentRow(kept == lines_.end() ? 0 : static_cast<int>(kept - lines_.begin()));
    list_->viewport()->update();
    update();
}

const PickRow* Picker::current_row() const {
    const int line = list_->currentRow();
    return line >= 0 && line < std::ssize(lines_) ? &rows_[lines_[line].row] : nullptr;
}

void Picker::pick() {
    const PickRow* row = current_row();
    picks_first_ = !row && is_busy_;
    if (row && lines_[list_->currentRow()].more > 0) {
        look_.open_groups.insert(row->group);
        arrange(row->title);
    } else if (row && row->act && !std::exchange(has_picked_, true)) {
        const std::function<void()> act = row->act;
        // An action that opens a dialog runs an event loop, so nothing of the list may be on the stack by then.
        QMetaObject::invokeMethod(parent(), act, Qt::QueuedConnection);
        close();
    }
}

bool Picker::steer(const QKeyEvent& key) {
    const int count = list_->count();
    const int current = list_->currentRow();
    const auto go_to = [&](int line) {
        was_steered_ = true;
        list_->setCurrentRow(line);
        return true;
    };
    switch (key.key()) {
    case Qt::Key_Down:
    case Qt::Key_Tab:
        return go_to(current + 1 < count ? current + 1 : 0);
    case Qt::Key_Up:
    case Qt::Key_Backtab:
        return go_to(current > 0 ? current - 1 : count - 1);
    case Qt::Key_PageDown:
        return go_to(std::min(current + most_lines_ - 1, count - 1));
    case Qt::Key_PageUp:
        return go_to(std::max(current - most_lines_ + 1, 0));
    case Qt::Key_Return:
    case Qt::Key_Enter:
        pick();
        return true;
    case Qt::Key_Escape:
        return close();
    default:
        return false;
    }
}

bool Picker::eventFilter(QObject*, QEvent* event) {
    return event->type() == QEvent::KeyPress && steer(*static_cast<QKeyEvent*>(event));
}

void Picker::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), theme().raised, theme().edge, 0);
    if (!look_.heading.isEmpty()) {
        paint_pick_heading(painter, QRect(1, list_top() - heading_row, width() - 2, heading_row), look_.heading,
                           look_.columns);
    }
    const QRect foot(1, list_->geometry().bottom() + 1, width() - 2, height() - list_->geometry().bottom() - 2);
    const PickRow* row = current_row();
    if (!row) {
        painter.setFont(ui_font());
        painter.setPen(theme().muted);
        painter.drawText(foot.adjusted(metrics::padding, 0, -metrics::padding, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         status_);
    } else if (look_.has_preview) {
        painter.fillRect(foot, theme().pane);
        painter.fillRect(foot.left(), foot.top(), foot.width(), 1, theme().line);
        if (lines_[list_->currentRow()].more == 0) {
            paint_pick_preview(painter, foot.adjusted(0, preview_margin, 0, 0), *row);
        }
    }
    if (is_busy_ && row) {
        paint_icon(painter, QRect(width() - 24, height() - 22, 12, 12), "hourglass-split", theme().faint);
    }
}

void Picker::closeEvent(QCloseEvent*) {
    picks_first_ = false;
    if (!std::exchange(has_picked_, true)) {
        emit dismissed();
    }
}

} // namespace lw
