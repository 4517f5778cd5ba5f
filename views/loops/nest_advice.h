#pragma once

#include "views/loops/nest_layout.h"

class QPainter;

namespace lw {

/// Advice, as far as the nest shows it: a bulb at its place, else at its stage.
struct NestAdvice {
    PlaceId place;
    StageId stage;
    QString title;
    QString message;
};

struct NestBulb {
    QRect box;
    /// Indices of the advice that it stands for.
    std::vector<int> advice;
};

/// At most one for each item. Advice inside a folded loop has none.
std::vector<NestBulb> place_bulbs(const NestLayout& layout, const std::vector<NestAdvice>& advice);
/// That of the bulb at a point of the layout, if one is there.
std::vector<int> advice_at(const std::vector<NestBulb>& bulbs, QPoint point);
void paint_bulbs(QPainter& painter, const std::vector<NestBulb>& bulbs);

} // namespace lw
