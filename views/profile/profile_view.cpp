#include "views/profile/profile_view.h"

#include "engine/analysis/cost/counts.h"
#include "views/common/selection/by_name.h"
#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"
#include "views/profile/profile_cells.h"
#include "views/verdict/verdict.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

constexpr int headings_row = 28;
constexpr int total_row = 30;
constexpr int footnote_row = 18;

} // namespace

/// Only their horizontal extents count.
struct ProfileView::Columns {
    QRect name;
    QRect time;
    QRect bar;
    QRect share;
    QRect work;
    QRect change;

    Columns in(const QRect& row) const {
        const auto cell = [&](const QRect& column) { return QRect(column.x(), row.y(), column.width(), row.height()); };
        return {cell(name), cell(time), cell(bar), cell(share), cell(work), cell(change)};
    }
};

ProfileView::ProfileView(Selection& selection) : selection_(selection) {
    setFrameShape(QFrame::NoFrame);
    setAccessibleName("Time per stage");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(metrics::table_row);
    connect(&selection, &Selection::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&selection, &Selection::chosen, this, [this] { reveal(selected_row()); });
}

void ProfileView::set_profile(std::shared_ptr<const Profile> profile) {
    profile_ = std::move(profile);
    arrange();
}

void ProfileView::set_counts(std::shared_ptr<const Counts> counts) {
    counts_ = std::move(counts);
    arrange();
}

void ProfileView::set_changes(std::optional<ProfileChanges> changes) {
    changes_ = std::move(changes);
    arrange();
}

void ProfileView::set_order(ProfileOrder order) {
    order_ = order;
    arrange();
}

void ProfileView::set_written_for(const QString& api) {
    written_for_ = api;
    arrange();
}

QStringList ProfileView::footnotes() const {
    QStringList notes;
    if (!written_for_.isEmpty()) {
        notes << QString("The %1 schedule, measured on Vulkan").arg(written_for_);
    }
    if (profile_ && profile_->device_is_software) {
        notes << "A software device: these are not a GPU's times";
    }
    return notes;
}

void ProfileView::arrange() {
    rows_ = profile_ ? profile_rows(*profile_, order_) : std::vector<ProfileRow>();
    if (counts_) {
        add_work(*counts_, rows_);
    }
    if (changes_) {
        add_changes(*changes_, rows_);
    }
    verticalScrollBar()->setPageStep(body().height());
    // The margins of the last row are not worth a scroll bar.
    const int hidden = static_cast<int>(rows_.size()) * metrics::table_row + 2 - body().height();
    verticalScrollBar()->setRange(0, hidden > 6 ? hidden : 0);
    viewport()->update();
}

void ProfileView::resizeEvent(QResizeEvent*) {
    arrange();
}

QRect ProfileView::body() const {
    return viewport()->rect().adjusted(0, headings_row, 0,
                                       -total_row - footnote_row * static_cast<int>(footnotes().size()));
}

QRect ProfileView::row_rect(int row) const {
    const int top = headings_row + 2 + row * metrics::table_row - verticalScrollBar()->value();
    return {0, top, viewport()->width(), metrics::table_row};
}

int ProfileView::row_at(QPoint position) const {
    const int row = (position.y() - row_rect(0).top()) / metrics::table_row;
    return body().contains(position) && row < std::ssize(rows_) ? row : -1;
}

ProfileView::Columns ProfileView::columns() const {
    constexpr int time_width = 60;
    constexpr int share_width = 48;
    constexpr int work_width = 48;
    constexpr int change_width = 76;
    constexpr int shortest_bar = 24;
    const QFontMetrics names(code_font(12, QFont::Bold));
    int name_width = 64;
    for (const ProfileRow& row : rows_) {
        if (row.kind != ProfileRow::Kind::Heading) {
            const int note = row.note.empty()
                                 ? 0
                                 : 6 + QFontMetrics(ui_font(11)).horizontalAdvance(QString::fromStdString(row.note));
            name_width = std::max(name_width, 20 + names.horizontalAdvance(QString::fromStdString(row.name)) + note);
        }
    }
    Columns at;
    int right = viewport()->width() - metrics::padding;
    const auto take = [&](int width) { return QRect(right -= width, 0, width, 0); };
    const int room = right - metrics::padding - time_width - shortest_bar - work_width - (changes_ ? change_width : 0);
    at.change = take(changes_ ? change_width : 0);
    at.work = take(work_width);
    // The bar says much the same, so the share is the first to go.
    at.share = take(name_width + share_width + shortest_bar <= room ? share_width : 0);
    at.name = QRect(metrics::padding, 0, std::max(std::min(name_width, room), 48), 0);
    at.time = QRect(at.name.right() + 1, 0, time_width, 0);
    at.bar = QRect(at.time.right() + 11, 0, std::max(right - at.time.right() - 11, 0), 0);
    return at;
}

Selected ProfileView::subject_of(const ProfileRow& row) const {
    const Roster& roster = selection_.roster();
    const StageId stage = id_by_name(roster.stages, row.stage, row.name);
    return {.func = stage ? roster.func_of(stage) : id_by_name(roster.funcs, row.func, row.name), .stage = stage};
}

bool ProfileView::is_selected(const ProfileRow& row) const {
    const Selected subject = subject_of(row);
    return subject.stage ? selection_.covers(subject.stage) : subject && subject.func == selection_.current().func;
}

int ProfileView::selected_row() const {
    if (chosen_ >= 0 && chosen_ < std::ssize(rows_) && is_selected(rows_[chosen_])) {
        return chosen_;
    }
    const auto found = std::ranges::find_if(rows_, [&](const ProfileRow& row) { return is_selected(row); });
    return found != rows_.end() ? static_cast<int>(found - rows_.begin()) : -1;
}

void ProfileView::choose(int row) {
    if (row >= 0 && row < std::ssize(rows_) && subject_of(rows_[row])) {
        chosen_ = row;
        selection_.select(subject_of(rows_[row]), this);
    }
}

void ProfileView::step(int direction) {
    int row = selected_row() < 0 ? 0 : selected_row() + direction;
    while (row >= 0 && row < std::ssize(rows_) && !subject_of(rows_[row])) {
        row += direction;
    }
    choose(row);
}

void ProfileView::reveal(int row) {
    if (row >= 0) {
        const int below = std::max(row_rect(row).bottom() - body().bottom(), 0);
        const int above = std::max(body().top() - row_rect(row).top(), 0);
        verticalScrollBar()->setValue(verticalScrollBar()->value() + below - above);
    }
}

void ProfileView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    if (!profile_) {
        return;
    }
    const Columns at = columns();
    paint_headings(painter, at.in({0, 0, 0, headings_row}));
    paint_total(painter, at.in({0, body().bottom() + 1, 0, total_row}));
    painter.setClipRect(body());
    for (int row = 0; row < std::ssize(rows_); row++) {
        if (row_rect(row).intersects(body())) {
            paint_row(painter, at.in(row_rect(row)), row);
        }
    }
}

void ProfileView::paint_headings(QPainter& painter, const Columns& at) const {
    const bool by_name = order_ == ProfileOrder::Name || order_ == ProfileOrder::NameReversed;
    const bool by_time = order_ == ProfileOrder::Slowest || order_ == ProfileOrder::Fastest;
    write_cell(painter, at.name, Qt::AlignLeft, "Stage", ui_font(11), by_name ? theme().text : theme().faint);
    write_cell(painter, at.time, Qt::AlignRight, "Time", ui_font(11), by_time ? theme().text : theme().faint);
    write_cell(painter, at.share, Qt::AlignRight, "Share", ui_font(11), theme().faint);
    write_cell(painter, at.work, Qt::AlignRight, "Work", ui_font(11), theme().faint);
    write_cell(painter, at.change, Qt::AlignRight, "Baseline", ui_font(11), theme().faint);
    if (by_name || by_time) {
        const int left = by_name ? at.name.left() + painter.fontMetrics().horizontalAdvance("Stage") : at.time.right();
        const bool rising = order_ == ProfileOrder::Name || order_ == ProfileOrder::Fastest;
        paint_icon(painter, QRect(left + 5, at.name.center().y() - 3, 9, 9),
                   rising ? "caret-up-fill" : "caret-down-fill", theme().accent);
    }
    painter.fillRect(0, at.name.bottom(), viewport()->width(), 1, theme().line);
}

void ProfileView::paint_row(QPainter& painter, const Columns& at, int index) const {
    const ProfileRow& row = rows_[index];
    if (row.kind == ProfileRow::Kind::Heading) {
        write_cell(painter, at.name.united(at.work).adjusted(0, 5, 0, 0), Qt::AlignLeft,
                   QString::fromStdString(row.name), ui_font(11), theme().faint);
        return;
    }
    const bool selected = is_selected(row);
    if (selected) {
        paint_selected_row(painter, row_rect(index));
    } else if ((row.stage || row.func) && index == hovered_) {
        painter.fillRect(row_rect(index), theme().raised);
    }
    if (row.kind >= ProfileRow::Kind::Dispatch) {
        return paint_device_row(painter, at, row);
    }

    const QColor ink = row.kind == ProfileRow::Kind::Stage ? theme().text : theme().muted;
    const QFont::Weight weight = selected ? QFont::Bold : QFont::Normal;
    write_cell(painter, at.name.adjusted(16, 0, 0, 0), Qt::AlignLeft, QString::fromStdString(row.name),
               code_font(12, weight), ink);
    write_cell(painter, at.time, Qt::AlignRight, row.ms > 0 ? format_time(row.ms) : "–", ui_font(12, weight), ink);
    if (row.ms <= 0 && !row.timed_with.empty()) {
        write_cell(painter, at.bar.united(at.share), Qt::AlignLeft, QString::fromStdString("with " + row.timed_with),
                   ui_font(11), theme().faint);
    } else {
        write_cell(painter, at.share, Qt::AlignRight, row.ms > 0 ? format_share(row.share) : "–", ui_font(),
                   theme().muted);
    }
    paint_work(painter, at.work, row.work);
    paint_change(painter, at.change, row.change, weight);
    paint_bar(painter, at, row);
}

void ProfileView::paint_bar(QPainter& painter, const Columns& at, const ProfileRow& row) const {
    const int middle = at.name.top() + at.name.height() / 2;
    const QRectF bar(at.bar.left(), middle - 5, std::max(qRound(row.bar * at.bar.width()), row.ms > 0 ? 2 : 0), 10);
    if (row.kind == ProfileRow::Kind::Stage) {
        const QColor color = selection_.roster().color(subject_of(row).stage);
        paint_swatch(painter, QPointF(at.name.left() + 4.5, middle), color);
        paint_box(painter, bar, color, Qt::transparent, 2);
    } else if (row.kind == ProfileRow::Kind::Inlined) {
        paint_box(painter, QRectF(at.name.left(), middle - 4, 9, 9), Qt::transparent, theme().edge, 4.5);
        paint_box(painter, bar, theme().tint(theme().muted, 0.45), Qt::transparent, 2);
    } else {
        const QColor color = row.kind == ProfileRow::Kind::Idle ? theme().warn : theme().edge;
        paint_box(painter, QRectF(at.name.left(), middle - 4, 9, 9), Qt::transparent, color, 2);
        paint_hatched(painter, bar, color);
    }
}

void ProfileView::paint_device_row(QPainter& painter, const Columns& at, const ProfileRow& row) const {
    const bool is_copy = row.kind != ProfileRow::Kind::Dispatch;
    const QColor color = row.stage ? selection_.roster().color(subject_of(row).stage) : theme().muted;
    const int middle = at.name.top() + at.name.height() / 2;
    paint_icon(painter, QRect(at.name.left() - 1, middle - 6, 12, 12),
               !is_copy                                     ? "grid-fill"
               : row.kind == ProfileRow::Kind::CopyToDevice ? "box-arrow-in-right"
                                                            : "box-arrow-left",
               color);

    const QString note = QString::fromStdString(row.note);
    const QString name = QString::fromStdString(row.name);
    const int note_width = QFontMetrics(ui_font(11)).horizontalAdvance(note) + 6;
    QRect words = at.name.adjusted(16, 0, -note_width, 0);
    words.setWidth(std::min(words.width(), QFontMetrics(code_font()).horizontalAdvance(name) + 1));
    write_cell(painter, words, Qt::AlignLeft, name, code_font(), theme().text);
    write_cell(painter, {words.right() + 6, words.top(), note_width, words.height()}, Qt::AlignLeft, note, ui_font(11),
               theme().muted);
    write_cell(painter, at.time, Qt::AlignRight, format_time(row.ms), ui_font(), theme().text);
    if (row.outside_total) {
        write_cell(painter, at.bar.united(at.work), Qt::AlignRight, format_bytes(row.bytes), ui_font(), theme().muted);
        return;
    }
    write_cell(painter, at.share, Qt::AlignRight, format_share(row.share), ui_font(), theme().muted);
    const QRectF bar(at.bar.left(), middle - 5, std::max(qRound(row.bar * at.bar.width()), 2), 10);
    paint_box(painter, bar, theme().tint(color, is_copy ? 0.25 : 1), color, 2);
}

void ProfileView::paint_total(QPainter& painter, const Columns& at) const {
    QRect note(metrics::padding + 17, at.name.bottom() - 4, viewport()->width() - 2 * metrics::padding - 17,
               footnote_row);
    for (const QString& text : footnotes()) {
        paint_icon(painter, QRect(metrics::padding, note.top() + 4, 11, 11), "info-circle", theme().warn);
        write_cell(painter, note, Qt::AlignLeft, text, ui_font(11), theme().warn);
        note.translate(0, footnote_row);
    }
    painter.fillRect(0, at.name.top(), viewport()->width(), 1, theme().line);
    const QFont font = ui_font(12, QFont::DemiBold);
    write_cell(painter, at.name, Qt::AlignLeft, "Total", font, theme().text);
    write_cell(painter, at.time, Qt::AlignRight, format_time(profile_->total_ms), font, theme().text);
    paint_work(painter, at.work, counts_ ? counts_->recomputation() : 0);
    paint_change(painter, at.change, changes_ ? changes_->total : std::nullopt, QFont::DemiBold);
    const QRect rest = at.bar.united(at.share);
    if (!profile_->device.empty()) {
        write_cell(painter, rest, Qt::AlignLeft, "on " + format_device(profile_->device), ui_font(11), theme().faint);
        return;
    }
    const QString threads = "on " + format_count(profile_->threads, "thread");
    const QString both = threads + ", " + format_count(profile_->samples, "sample");
    const bool roomy = QFontMetrics(ui_font(11)).horizontalAdvance(both) < rest.width();
    if (QFontMetrics(ui_font(11)).horizontalAdvance(threads) < rest.width()) {
        write_cell(painter, rest, Qt::AlignLeft, roomy ? both : threads, ui_font(11), theme().faint);
    }
}

void ProfileView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (event->pos().y() < headings_row) {
        const bool on_name = event->pos().x() <= columns().name.right();
        set_order(on_name ? after_click_on_name(order_) : after_click_on_time(order_));
    } else {
        choose(row_at(event->pos()));
    }
}

void ProfileView::mouseMoveEvent(QMouseEvent* event) {
    hovered_ = row_at(event->pos());
    viewport()->setCursor(event->pos().y() < headings_row ? Qt::PointingHandCursor : Qt::ArrowCursor);
    viewport()->update();
}

void ProfileView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Down:
        return step(1);
    case Qt::Key_Up:
        return step(-1);
    case Qt::Key_Home:
        return choose(0);
    case Qt::Key_End:
        return choose(profile_ ? static_cast<int>(profile_->stages.size()) - 1 : -1);
    case Qt::Key_Left:
        return set_order(after_click_on_name(order_));
    case Qt::Key_Right:
        return set_order(after_click_on_time(order_));
    case Qt::Key_Escape:
        return selection_.clear();
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void ProfileView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    const auto offer = [&](const QString& text, ProfileOrder order) {
        QAction* action = menu.addAction(text, this, [this, order] { set_order(order); });
        action->setCheckable(true);
        action->setChecked(order == order_);
    };
    offer("In data-flow order", ProfileOrder::DataFlow);
    offer("Slowest first", ProfileOrder::Slowest);
    offer("By name", ProfileOrder::Name);
    if (profile_) {
        menu.addSeparator();
        menu.addAction("Copy as text", this, [text = QString::fromStdString(to_text(*profile_))] {
            QGuiApplication::clipboard()->setText(text);
        });
    }
    menu.exec(event->globalPos());
}

bool ProfileView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        hovered_ = -1;
        viewport()->update();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const int row = row_at(help->pos());
        const QString elsewhere = help->pos().y() < headings_row ? "Click to sort, or press ← or →" : "";
        QToolTip::showText(help->globalPos(), plain_tooltip(row < 0 ? elsewhere : explain_row(rows_[row])), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace lw
