#pragma once

#include "views/image/controls/popup.h"
#include "views/image/data/picture.h"

#include <functional>

class QButtonGroup;
class QCheckBox;
class QLabel;
class QLineEdit;

namespace lw::image {

class Histogram;

/// Sets a picture's black and white points: by a rule, by dragging them on its histogram, or by typing them.
class LevelsPopup : public Popup {
public:
    LevelsPopup(const Picture& picture, std::function<void(const LevelChoice&)> choose, QWidget* parent);

    /// Call as each choice takes effect.
    void show_levels_of(const Picture& picture);

private:
    QLayout* make_rules();
    QLayout* make_fields();
    void take_typed(QLineEdit* field);
    void choose_points(double low, double high);

    std::function<void(const LevelChoice&)> choose_;
    LevelChoice choice_;
    Levels levels_;
    QLabel* range_;
    Histogram* histogram_;
    QButtonGroup* rules_;
    QLineEdit* low_;
    QLineEdit* high_;
    QCheckBox* diverging_;
};

} // namespace lw::image
