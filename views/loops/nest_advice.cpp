#include "views/loops/nest_advice.h"

#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

constexpr int bulb_diameter = 18;

const NestLayout::Item* item_advised(const NestLayout& layout, const NestAdvice& advice) {
    auto found = std::ranges::find_if(
        layout.items, [&](const NestLayout::Item& item) { return advice.place && item.node->place == advice.place; });
    if (found == layout.items.end()) {
        found = std::ranges::find_if(layout.items, [&](const NestLayout::Item& item) {
            return (item.kind == NestLayout::Kind::Card || item.folded) && item.node->stage == advice.stage;
        });
    }
    return found == layout.items.end() ? nullptr : &*found;
}

} // namespace

std::vector<NestBulb> place_bulbs(const NestLayout& layout, const std::vector<NestAdvice>& advice) {
    std::map<const NestLayout::Item*, std::vector<int>> by_item;
    for (int index = 0; index < std::ssize(advice); index++) {
        if (const NestLayout::Item* item = item_advised(layout, advice[index])) {
            by_item[item].push_back(index);
        }
    }
    std::vector<NestBulb> bulbs;
    bulbs.reserve(by_item.size());
    for (const auto& [item, indices] : by_item) {
        // On the upper edge, where no words are.
        const int right = item->kind == NestLayout::Kind::Frame ? item->header.left() + 12 : item->header.right() - 2;
        bulbs.push_back({QRect(right - bulb_diameter, item->box.top() - 8, bulb_diameter, bulb_diameter), indices});
    }
    return bulbs;
}

std::vector<int> advice_at(const std::vector<NestBulb>& bulbs, QPoint point) {
    const auto found = std::ranges::find_if(bulbs, [&](const NestBulb& bulb) { return bulb.box.contains(point); });
    return found == bulbs.end() ? std::vector<int>() : found->advice;
}

void paint_bulbs(QPainter& painter, const std::vector<NestBulb>& bulbs) {
    for (const NestBulb& bulb : bulbs) {
        paint_box(painter, bulb.box, theme().tint(theme().warn, 0.16), theme().tint(theme().warn, 0.7), 9);
        paint_icon(painter, bulb.box.adjusted(4, 4, -4, -4), "lightbulb-fill", theme().warn);
    }
}

} // namespace lw
