#include "views/inputs/row.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace lw::inputs {
namespace {

constexpr int row_margin = 3;
constexpr int problem_height = 18;

QFont name_font() {
    return code_font(12, QFont::DemiBold);
}

} // namespace

Row::Row(const QString& name, const QString& reset_label)
    : name_(name), controls_(new QHBoxLayout), reset_(make_icon_button("arrow-counterclockwise", reset_label)) {
    setObjectName(name);
    setAccessibleName(name);
    controls_->setSpacing(metrics::gap);
    QSizePolicy keeps_its_place = reset_->sizePolicy();
    keeps_its_place.setRetainSizeWhenHidden(true);
    reset_->setSizePolicy(keeps_its_place);
    reset_->setObjectName("reset");
    connect(reset_, &QToolButton::clicked, this, [this] { choose(unbound_); });

    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(4);
    layout->addLayout(controls_, 1);
    layout->addWidget(reset_);
    reset_->hide();
}

int Row::caption_width() const {
    return QFontMetrics(name_font()).horizontalAdvance(name_) + QFontMetrics(code_font(11)).horizontalAdvance(type_) +
           4 * metrics::gap;
}

void Row::set_caption_width(int width) {
    caption_width_ = width;
    show_problem(problem_);
}

QList<QWidget*> Row::focus_order() const {
    QList<QWidget*> order;
    for (int index = 0; index < controls_->count(); ++index) {
        if (QWidget* control = controls_->itemAt(index)->widget(); control->focusPolicy() & Qt::TabFocus) {
            order << control;
        }
    }
    return order << reset_;
}

void Row::set_type(const QString& type) {
    type_ = type;
    update();
}

void Row::follow(const QString& value, const QString& unbound) {
    unbound_ = unbound;
    take(echoes_until_.hasExpired() ? value : value_);
}

void Row::choose(const QString& value) {
    const bool is_new = value != value_;
    echoes_until_.setRemainingTime(1000);
    show_problem({});
    take(value);
    if (is_new) {
        // Left bound, the value would not follow an edit of the default in the source.
        emit chosen(value == unbound_ ? QString() : value);
    }
}

void Row::take(const QString& value) {
    value_ = value;
    reset_->setVisible(value_ != unbound_);
    show_value(value_);
}

void Row::show_problem(const QString& problem) {
    problem_ = problem;
    setAccessibleDescription(problem);
    layout()->setContentsMargins(caption_width_, row_margin, 0, row_margin + (problem.isEmpty() ? 0 : problem_height));
    update();
}

void Row::set_flag(const QString& reason) {
    flag_ = reason;
    setToolTip(reason.isEmpty() ? QString() : plain_tooltip(reason));
    update();
}

void Row::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect caption(0, row_margin, caption_width_ - 3 * metrics::gap, metrics::control);
    if (!flag_.isEmpty()) {
        const QPoint corner(caption.right() + 5, caption.center().y() - metrics::icon / 2 + 1);
        paint_icon(painter, QRect(corner, QSize(metrics::icon, metrics::icon)), "exclamation-triangle", theme().warn);
    }
    painter.setFont(code_font(11));
    painter.setPen(theme().faint);
    painter.drawText(caption, Qt::AlignVCenter | Qt::AlignRight, type_);
    const int room = caption.width() - painter.fontMetrics().horizontalAdvance(type_) - metrics::gap / 2;
    painter.setFont(name_font());
    painter.setPen(theme().text);
    painter.drawText(caption, Qt::AlignVCenter, painter.fontMetrics().elidedText(name_, Qt::ElideMiddle, room));

    const QRect below(QPoint(caption_width_, height() - problem_height),
                      QPoint(width() - reset_->width() - 5, height()));
    painter.setFont(ui_font(11));
    painter.setPen(theme().bad);
    painter.drawText(below, Qt::AlignRight, painter.fontMetrics().elidedText(problem_, Qt::ElideMiddle, below.width()));
}

} // namespace lw::inputs
