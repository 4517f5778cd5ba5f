#include "views/playback/controls/snug_box.h"

#include "views/common/style/theme.h"

#include <QAbstractItemView>
#include <QStylePainter>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace lw {
namespace {

constexpr int caption_role = Qt::UserRole + 1;
/// The border, the padding and the arrow.
constexpr int snug_box_trim = 38;
constexpr int widest_snug_box = 190;

} // namespace

SnugBox::SnugBox(const QString& name, const QString& help) {
    setAccessibleName(name);
    setToolTip(help);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMaxVisibleItems(20);
    setItemDelegate(new QStyledItemDelegate(this));
    connect(this, &QComboBox::currentIndexChanged, this, &QWidget::updateGeometry);
}

void SnugBox::add_choice(const QString& text, const QVariant& value, const QString& caption) {
    addItem(text, value);
    setItemData(count() - 1, caption.isEmpty() ? text : caption, caption_role);
    setItemData(count() - 1, QSize(0, metrics::table_row), Qt::SizeHintRole);
}

void SnugBox::show_choice(const QVariant& value) {
    setCurrentIndex(findData(value));
    updateGeometry();
}

QString SnugBox::caption() const {
    return currentData(caption_role).toString();
}

QSize SnugBox::sizeHint() const {
    return {std::min(fontMetrics().horizontalAdvance(caption()) + snug_box_trim, widest_snug_box), metrics::control};
}

QSize SnugBox::minimumSizeHint() const {
    return {std::min(sizeHint().width(), 56), metrics::control};
}

void SnugBox::showPopup() {
    int widest = 0;
    for (int row = 0; row < count(); row++) {
        widest = std::max(widest, view()->fontMetrics().horizontalAdvance(itemText(row)));
    }
    view()->setMinimumWidth(widest + snug_box_trim + metrics::icon);
    QComboBox::showPopup();
}

void SnugBox::paintEvent(QPaintEvent*) {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    option.currentText = fontMetrics().elidedText(caption(), Qt::ElideMiddle, width() - snug_box_trim + 2);
    option.currentIcon = {};
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void SnugBox::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) {
        QComboBox::wheelEvent(event);
    } else {
        event->ignore();
    }
}

} // namespace lw
