#include "views/flame/flame_layout.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double lowest_row = 18;
constexpr double tallest_row = 28;

bool holds(const Flame& flame, int outer, int inner) {
    while (inner > outer) {
        inner = flame.frames[inner].parent;
    }
    return inner == outer;
}

} // namespace

double flame_row_height(const Flame& flame, double room) {
    return std::clamp(std::floor(room / flame.rows), lowest_row, tallest_row);
}

std::vector<FlameBox> lay_out_flame(const Flame& flame, int focus, const QRectF& first_row) {
    const Flame::Frame& whole = flame.frames[focus];
    const double width_ms = focus == 0 ? flame.drawn_ms() : whole.ms;
    const auto x_of = [&](double ms) {
        return std::round(first_row.left() + first_row.width() * std::min((ms - whole.begin_ms) / width_ms, 1.0));
    };
    std::vector<FlameBox> boxes;
    for (int index = 0; index < std::ssize(flame.frames); index++) {
        const Flame::Frame& frame = flame.frames[index];
        QRectF box = first_row.translated(0, frame.depth * first_row.height());
        if (holds(flame, index, focus)) {
            boxes.push_back({index, box, index != focus});
        } else if (holds(flame, focus, index)) {
            box.setLeft(x_of(frame.begin_ms));
            box.setRight(x_of(frame.begin_ms + frame.ms));
            if (box.width() >= 1) {
                boxes.push_back({index, box});
            }
        }
    }
    return boxes;
}

int neighbour_in_flame(const Flame& flame, int from, Qt::Key arrow) {
    if (arrow == Qt::Key_Up) {
        return std::max(flame.frames[from].parent, 0);
    }
    int found = from;
    for (int index = 0; index < std::ssize(flame.frames); index++) {
        const Flame::Frame& frame = flame.frames[index];
        const bool is_beside = frame.depth == flame.frames[from].depth;
        const bool is_wider_child = frame.parent == from && (found == from || frame.ms > flame.frames[found].ms);
        if ((arrow == Qt::Key_Down && is_wider_child) || (arrow == Qt::Key_Left && is_beside && index < from) ||
            (arrow == Qt::Key_Right && is_beside && index > from && found == from)) {
            found = index;
        }
    }
    return found;
}

} // namespace lw
