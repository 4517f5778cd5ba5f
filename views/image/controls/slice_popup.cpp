#include "views/image/controls/slice_popup.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QSpinBox>

namespace lw::image {

void add_channel_actions(QMenu& menu, const Plane& plane, const std::function<void(const Slice&)>& choose) {
    const auto add = [&](const QString& title, const Slice& slice, bool is_current) {
        QAction* action = menu.addAction(title, [=] { choose(slice); });
        action->setCheckable(true);
        action->setChecked(is_current);
    };
    Slice slice = plane.slice;
    const int colour = slice.axes.colour = colour_dimension(slice, plane.array->shape());
    add("RGB", slice, plane.channels() == 3);
    slice.axes.colour = -1;
    const Axis channels = plane.array->shape()[colour];
    constexpr std::array names{"Red", "Green", "Blue", "Alpha"};
    for (int64_t channel = 0; channel < channels.extent; ++channel) {
        slice.position[colour] = channel;
        add(QString("%1\t%2").arg(names[channel]).arg(channels.min + channel), slice, slice == plane.slice);
    }
}

SlicePopup::SlicePopup(const Plane& plane, std::function<void(const Slice&)> choose, QWidget* parent)
    : Popup(parent), choose_(std::move(choose)), shape_(plane.array->shape()), slice_(plane.slice) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(QMargins() + metrics::padding);
    grid->setHorizontalSpacing(metrics::gap);
    grid->setVerticalSpacing(4);
    for (int dimension = 0; dimension < std::ssize(shape_); ++dimension) {
        add_row(*grid, dimension);
    }
    show_slice();
}

void SlicePopup::add_row(QGridLayout& grid, int dimension) {
    const Axis axis = shape_[dimension];
    const QString name = QString("Dimension %1").arg(dimension);
    const Row row = rows_.emplace_back(Row{new QComboBox, new QSlider(Qt::Horizontal), new QSpinBox, new QLabel});
    auto* label = new QLabel(QString("dim %1").arg(dimension));
    label->setProperty("role", "muted");
    row.range->setText(format_number(double(axis.min), 10) + " to " +
                       format_number(double(axis.min + axis.extent - 1), 10));
    row.range->setProperty("role", "faint");
    grid.addWidget(row.range, dimension, 2, 1, 2);
    row.part->setAccessibleName(name);
    row.part->setFixedWidth(88);
    row.slider->setAccessibleName(name + " slider");
    row.slider->setRange(int(axis.min), int(axis.min + axis.extent - 1));
    row.slider->setPageStep(1);
    row.slider->setMinimumWidth(84);
    row.coordinate->setAccessibleName(name + " coordinate");
    row.coordinate->setRange(row.slider->minimum(), row.slider->maximum());
    row.coordinate->setFont(code_font());
    row.coordinate->setAlignment(Qt::AlignRight);
    row.coordinate->setKeyboardTracking(false);
    int column = 0;
    for (QWidget* widget : std::initializer_list<QWidget*>{label, row.part, row.slider, row.coordinate}) {
        QSizePolicy policy = widget->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        widget->setSizePolicy(policy);
        grid.addWidget(widget, dimension, column++);
    }
    connect(row.part, &QComboBox::activated, this,
            [this, dimension] { give_part(dimension, Part(rows_[dimension].part->currentData().toInt())); });
    connect(row.slider, &QSlider::valueChanged, this, [this, dimension](int to) { move_to(dimension, to); });
    connect(row.coordinate, &QSpinBox::valueChanged, this, [this, dimension](int to) { move_to(dimension, to); });
}

void SlicePopup::give_part(int dimension, Part part) {
    PictureAxes& axes = slice_.axes;
    if (part == Across || part == Down) {
        int& wanted = part == Across ? axes.across : axes.down;
        int& other = part == Across ? axes.down : axes.across;
        if (other == dimension) {
            other = wanted;
        }
        wanted = dimension;
    } else if (dimension == colour_dimension(slice_, shape_)) {
        axes.colour = part == Colour ? dimension : -1;
    }
    if (axes.colour != colour_dimension(slice_, shape_)) {
        axes.colour = -1;
    }
    show_slice();
    choose_(slice_);
}

void SlicePopup::move_to(int dimension, int coordinate) {
    slice_.position[dimension] = coordinate - shape_[dimension].min;
    give_part(dimension, Fixed);
}

void SlicePopup::show_slice() {
    for (int dimension = 0; dimension < std::ssize(shape_); ++dimension) {
        const Row& row = rows_[dimension];
        const PictureAxes& axes = slice_.axes;
        const bool is_axis = dimension == axes.across || dimension == axes.down;
        row.part->clear();
        // A picture needs both its axes, so one gives up its part only to another dimension.
        if (is_axis || axes.down >= 0) {
            row.part->addItem("Across", Across);
        }
        if (axes.down >= 0) {
            row.part->addItem("Down", Down);
        }
        if (dimension == colour_dimension(slice_, shape_)) {
            row.part->addItem("RGB", Colour);
        }
        if (!is_axis) {
            row.part->addItem("Slice", Fixed);
        }
        const Part part = dimension == axes.across   ? Across
                          : dimension == axes.down   ? Down
                          : dimension == axes.colour ? Colour
                                                     : Fixed;
        row.part->setCurrentIndex(row.part->findData(part));

        const QSignalBlocker quiet_slider(row.slider);
        const QSignalBlocker quiet_coordinate(row.coordinate);
        const auto coordinate = int(shape_[dimension].min + slice_.position[dimension]);
        row.slider->setValue(coordinate);
        row.slider->setVisible(!is_axis);
        row.coordinate->setValue(coordinate);
        row.coordinate->setVisible(part == Fixed);
        row.range->setVisible(is_axis);
    }
}

} // namespace lw::image
