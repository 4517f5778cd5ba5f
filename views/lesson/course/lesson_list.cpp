#include "views/lesson/course/lesson_list.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/writing.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace lw {
namespace {

constexpr int list_width = 540;
constexpr int list_heading_height = 40;
constexpr int list_row_height = 45;
constexpr int list_margin = 4;

class LessonRows : public QStyledItemDelegate {
public:
    LessonRows(const CourseOutline& outline, QObject* parent) : QStyledItemDelegate(parent), outline_(outline) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {0, list_row_height}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const CourseOutline::Entry& entry = outline_.entries[index.row()];
        const QRect row = option.rect;
        if (option.state.testFlag(QStyle::State_Selected)) {
            paint_selected_row(*painter, row);
        }
        paint_tick(*painter, QRect(row.left() + 12, row.center().y() - 9, 20, 20), index.row());

        const int title_top = entry.summary.isEmpty() ? row.center().y() - 9 : row.top() + 5;
        QRectF line(row.left() + 44, title_top, row.width() - 56, 19);
        const QRectF under = line.translated(0, 17);
        QStringList notes;
        if (index.row() == outline_.current) {
            notes << "open now";
        }
        if (entry.tick == CourseOutline::Tick::WithHelp) {
            notes << "done with help";
        }
        if (entry.minutes > 0) {
            notes << QString("%1 min").arg(entry.minutes);
        }
        line.setWidth(line.width() - metrics::gap -
                      paint_words(*painter, line, Qt::AlignRight, notes.join(" · "), ui_font(11), theme().faint));
        paint_words(*painter, line, Qt::AlignLeft, entry.title, ui_font(13, QFont::DemiBold), theme().text);
        paint_words(*painter, under, Qt::AlignLeft, entry.summary, ui_font(), theme().faint);
    }

private:
    void paint_tick(QPainter& painter, const QRect& box, int index) const {
        const CourseOutline::Tick tick = outline_.entries[index].tick;
        if (tick == CourseOutline::Tick::None) {
            paint_box(painter, box, Qt::transparent, theme().edge, box.width() / 2.0);
            paint_words(painter, box, Qt::AlignHCenter, QString::number(index + 1), ui_font(10, QFont::Medium),
                        theme().muted);
        } else {
            paint_icon(painter, box, tick == CourseOutline::Tick::Own ? "check-circle-fill" : "check-circle",
                       theme().good);
        }
    }

    const CourseOutline& outline_;
};

} // namespace

LessonList::LessonList(QWidget* parent, CourseOutline outline, int first)
    : QWidget(parent, Qt::Popup), outline_(std::move(outline)), list_(new QListWidget) {
    setAttribute(Qt::WA_DeleteOnClose);
    // Or a click on the button that opened it would open it again.
    setAttribute(Qt::WA_NoMouseReplay);
    list_->setAccessibleName("All lessons");
    list_->setItemDelegate(new LessonRows(outline_, list_));
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setMouseTracking(true);
    for (const CourseOutline::Entry& entry : outline_.entries) {
        list_->addItem(entry.title);
    }
    list_->setCurrentRow(first);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(1, list_heading_height + list_margin, 1, list_margin);
    layout->addWidget(list_);
    connect(list_, &QListWidget::entered, list_, &QListWidget::setCurrentIndex);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(list_, signal, this, [this](const QModelIndex& index) { choose(index.row()); });
    }
}

void LessonList::open_at(QPoint corner) {
    const int whole = list_heading_height + 2 * list_margin + list_row_height * list_->count();
    resize(list_width, std::min(whole, parentWidget()->height() - corner.y() - metrics::gap));
    move(parentWidget()->mapToGlobal(corner));
    show();
    list_->setFocus();
    list_->scrollTo(list_->currentIndex());
}

void LessonList::choose(int index) {
    // Some styles take one click for both a click and an activation.
    if (isVisible()) {
        close();
        emit lesson_chosen(index);
    }
}

void LessonList::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), theme().pane, theme().tint(theme().edge, 0.6), 0);
    QRectF heading(13, 0, width() - 26, list_heading_height);
    heading.setWidth(heading.width() - metrics::gap -
                     paint_words(painter, heading, Qt::AlignRight, outline_.progress(), ui_font(), theme().faint));
    paint_words(painter, heading, Qt::AlignLeft, outline_.title, ui_font(13, QFont::DemiBold), theme().text);
    painter.fillRect(1, list_heading_height - 1, width() - 2, 1, theme().line);
}

} // namespace lw
