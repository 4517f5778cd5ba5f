#pragma once

#include "views/image/controls/popup.h"
#include "views/image/data/plane.h"

#include <functional>

class QComboBox;
class QGridLayout;
class QLabel;
class QMenu;
class QSlider;
class QSpinBox;

namespace lw::image {

/// The quick way for a colour picture: RGB, or one of its channels.
void add_channel_actions(QMenu& menu, const Plane& plane, const std::function<void(const Slice&)>& choose);

/// Gives each dimension of a buffer its part: across, down, colour, or fixed at a coordinate.
class SlicePopup : public Popup {
public:
    SlicePopup(const Plane& plane, std::function<void(const Slice&)> choose, QWidget* parent);

private:
    enum Part : uint8_t { Across, Down, Colour, Fixed };
    struct Row {
        QComboBox* part;
        QSlider* slider;
        QSpinBox* coordinate;
        /// Stands in for the slider of an axis.
        QLabel* range;
    };

    void add_row(QGridLayout& grid, int dimension);
    void give_part(int dimension, Part part);
    void move_to(int dimension, int coordinate);
    void show_slice();

    std::function<void(const Slice&)> choose_;
    Shape shape_;
    Slice slice_;
    std::vector<Row> rows_;
};

} // namespace lw::image
