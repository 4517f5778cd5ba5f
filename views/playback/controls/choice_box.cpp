#include "views/playback/controls/choice_box.h"

#include "views/common/theme.h"

#include <QAbstractItemView>
#include <QStylePainter>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace lw {
namespace {

constexpr int caption_role = Qt::UserRole + 1;
/// The border, the padding and the arrow.
constexpr int choice_box_trim = 38;
constexpr int widest_choice_box = 190;

} // namespace

ChoiceBox::ChoiceBox(const QString& name, const QString& help) {
    setAccessibleName(name);
    setToolTip(help);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMaxVisibleItems(20);
    setItemDelegate(new QStyledItemDelegate(this));
    connect(this, &QComboBox::currentIndexChanged, this, &QWidget::updateGeometry);
}

void ChoiceBox::add_choice(const QString& text, const QVariant& value, const QString& caption) {
    addItem(text, value);
    setItemData(count() - 1, caption.isEmpty() ? text : caption, caption_role);
    setItemData(count() - 1, QSize(0, metrics::table_row), Qt::SizeHintRole);
}

void ChoiceBox::show_choice(const QVariant& value) {
    setCurrentIndex(findData(value));
    updateGeometry();
}

QString ChoiceBox::caption() const {
    return currentData(caption_role).toString();
}

QSize ChoiceBox::sizeHint() const {
    return {std::min(fontMetrics().horizontalAdvance(caption()) + choice_box_trim, widest_choice_box), metrics::control};
}

QSize ChoiceBox::minimumSizeHint() const {
    return {std::min(sizeHint().width(), 56), metrics::control};
}

void ChoiceBox::showPopup() {
    int widest = 0;
    for (int row = 0; row < count(); row++) {
        widest = std::max(widest, view()->fontMetrics().horizontalAdvance(itemText(row)));
    }
    view()->setMinimumWidth(widest + choice_box_trim + metrics::icon);
    QComboBox::showPopup();
}

void ChoiceBox::paintEvent(QPaintEvent*) {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    option.currentText = fontMetrics().elidedText(caption(), Qt::ElideMiddle, width() - choice_box_trim + 2);
    option.currentIcon = {};
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void ChoiceBox::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) {
        QComboBox::wheelEvent(event);
    } else {
        event->ignore();
    }
}

} // namespace lw
