#include "views/loops/nest_layout.h"

#include "views/common/style/theme.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

using Kind = NestLayout::Kind;
using Fit = NestLayout::Fit;

constexpr int frame_header = 32;
/// A kernel has its sizes on a second line.
constexpr int kernel_header = 52;
constexpr int copy_height = 28;
constexpr int allocation_height = 23;
constexpr int roomy_card = 56;
constexpr int compact_card = 50;
constexpr int card_title = 27;
constexpr int stacked_chip = 36;
constexpr int rest_row = 34;
/// The two further outlines of a parallel loop stand out by this much.
constexpr int stack_depth = 6;
constexpr int narrowest_card = 170;
constexpr int untimed_chip = 26;
constexpr int tag_height = 18;

/// JetBrains Mono is 0.6 em wide, so the layout needs no font.
int code_width(qsizetype characters, int pixels) {
    return static_cast<int>(std::ceil(0.6 * pixels * static_cast<double>(characters)));
}

/// Of a Chip's own words, with their margins.
int chip_header_width(const Nest::Node& node, Fit fit) {
    const LoopWords words = loop_words(node, Kind::Chip);
    const int text =
        code_width(words.keyword.size() + words.name.size() + words.trips.size(), 12) + (words.name.isEmpty() ? 5 : 10);
    if (fit == Fit::Compact) {
        return std::max(text + 14, 76);
    }
    return std::max(text + 18 + (node.as<Nest::Loop>()->kind == LoopKind::Serial ? 16 : 0), 84);
}

/// A stage and the loops round it that can be drawn inside its card.
struct CardPlan {
    const Nest::Node* top = nullptr;
    const Nest::Node* compute = nullptr;
    std::vector<const Nest::Node*> loops;

    explicit operator bool() const { return compute != nullptr; }

    int chips_width(Fit fit) const {
        int width = loops.size() > 1 ? 4 : 0;
        for (const Nest::Node* loop : loops) {
            width += chip_header_width(*loop, fit);
        }
        return width;
    }
    /// Enough for the name, and for a remark such as "slides 1 row, keeps 3" or at least its first clause.
    int title_width(Fit fit) const {
        return 18 + std::max(code_width(std::ssize(compute->name), 13), fit == Fit::Roomy ? 114 : 90);
    }
};

/// Cards in one list look alike, so that the eye can run down their loops.
struct CardStyle {
    Fit fit = Fit::Stacked;
    int chips_width = 0;
};

CardPlan plan_card(const Nest::Node& top, int width, bool is_timed = true) {
    const size_t most_chips = is_timed ? 2 : 1;
    CardPlan plan{&top};
    const Nest::Node* node = &top;
    for (; const auto* loop = node->as<Nest::Loop>(); node = node->children.data()) {
        const bool is_frame = loop->kind == LoopKind::Parallel || loop->kind == LoopKind::GpuBlock;
        if (is_frame || node->children.size() != 1 || plan.loops.size() == most_chips) {
            return {};
        }
        plan.loops.push_back(node);
    }
    if (node->as<Nest::Compute>() && plan.chips_width(Fit::Stacked) + 16 <= width) {
        plan.compute = node;
    }
    return plan;
}

CardStyle style_for_cards(const std::vector<Nest::Node>& nodes, int width) {
    for (const Fit fit : {Fit::Roomy, Fit::Compact}) {
        int chips = 0;
        int title = 0;
        for (const Nest::Node& node : nodes) {
            if (const CardPlan plan = plan_card(node, width)) {
                chips = std::max(chips, plan.chips_width(fit));
                title = std::max(title, plan.title_width(fit));
            }
        }
        if (title + chips + 6 <= width) {
            return {fit, chips};
        }
    }
    return {};
}

/// How many frames stand round the innermost card, at most.
int frame_depth(const std::vector<Nest::Node>& nodes, const FoldedLoops& folded, bool is_timed) {
    int depth = 0;
    for (const Nest::Node& node : nodes) {
        if (!node.children.empty() && !is_folded(folded, node) && !plan_card(node, narrowest_card, is_timed)) {
            depth = std::max(depth, 1 + frame_depth(node.children, folded, is_timed));
        }
    }
    return depth;
}

class NestArranger {
public:
    struct Indent {
        int left = 0;
        int right = 0;

        int both() const { return left + right; }
    };

    NestArranger(NestLayout& layout, const FoldedLoops& folded, Indent indent)
        : items_(layout.items), folded_(folded), indent_(indent), is_timed_(layout.is_timed) {}

    /// Stacks the nodes from the top of `area` down, and gives the y at which they end.
    int add_list(const std::vector<Nest::Node>& nodes, int parent, QRect area) {
        const CardStyle style = is_timed_ ? style_for_cards(nodes, area.width()) : CardStyle();
        int bottom = area.top();
        for (const Nest::Node& node : nodes) {
            const bool is_row = node.as<Nest::Allocation>() || node.as<Nest::Mark>() || node.as<Nest::Copy>() ||
                                node.as<Nest::Barrier>();
            if (is_row) {
                bottom = add_row(node, parent, area);
            } else if (const CardPlan plan = plan_card(node, area.width(), is_timed_)) {
                bottom = add_card(plan, parent, area, style);
            } else {
                bottom = add_frame(node, parent, area);
            }
            area.moveTop(bottom + (is_row || node.as<Nest::Branch>() ? 4 : parent < 0 ? 10 : 7));
        }
        return bottom;
    }

private:
    int add_row(const Nest::Node& node, int parent, QRect header) {
        if (const bool is_copy = node.as<Nest::Copy>(); is_copy || node.as<Nest::Barrier>()) {
            header.setHeight(is_copy ? copy_height : NestLayout::note_height);
            items_.push_back(
                {is_copy ? Kind::Copy : Kind::Barrier, &node, is_copy ? &node : nullptr, parent, header, header});
            return header.top() + header.height() + 3;
        }
        const auto* storage = node.as<Nest::Allocation>();
        header.setHeight(storage ? allocation_height : NestLayout::note_height + 2);
        const QRect box =
            header.adjusted(0, 0, 0, storage && !storage->notes.empty() ? NestLayout::note_height - 2 : 0);
        items_.push_back({storage ? Kind::Allocation : Kind::Mark, &node, nullptr, parent, box, header});
        return box.top() + box.height();
    }

    int add_frame(const Nest::Node& node, int parent, QRect box) {
        const auto* loop = node.as<Nest::Loop>();
        const int stack = loop && loop->kind == LoopKind::Parallel ? stack_depth : 0;
        // At the root the further outlines stand in the margin.
        box.setWidth(box.width() - (parent < 0 ? 0 : stack));
        box.setHeight(node.as<Nest::Kernel>() ? kernel_header : frame_header);
        const int index = static_cast<int>(items_.size());
        const bool folded = is_folded(folded_, node);
        items_.push_back({Kind::Frame, &node, &node, parent, box, box, folded});
        if (!folded && !node.children.empty()) {
            const int second_outline = loop && is_gpu(loop->kind) ? 2 : 0;
            const int right = indent_.right + second_outline;
            const int left = std::max(node.as<Nest::Kernel>() ? right : indent_.left, right);
            const int end = add_list(node.children, index, box.adjusted(left, box.height(), -right, 0));
            items_[index].box.setHeight(end + right - box.top());
        }
        return box.top() + items_[index].box.height() + stack;
    }

    int add_card(const CardPlan& plan, int parent, QRect box, CardStyle style) {
        const Fit fit = plan.loops.empty() ? Fit::Compact : style.fit;
        const bool stacked = fit == Fit::Stacked;
        const int inset = fit == Fit::Roomy ? 6 : 4;
        box.setHeight(stacked             ? card_title + (is_timed_ ? stacked_chip : untimed_chip) + 5
                      : fit == Fit::Roomy ? roomy_card
                                          : compact_card);
        QRect title = box;
        QRect chip = box.adjusted(box.width() - style.chips_width - inset, inset, -inset, -inset);
        if (stacked) {
            title.setHeight(card_title);
            chip = box.adjusted(10, card_title, -5, -5);
        } else if (!plan.loops.empty()) {
            title.setRight(chip.left() - 1);
        }
        const int marks = static_cast<int>(plan.compute->as<Nest::Compute>()->marks.size());
        const int card = static_cast<int>(items_.size());
        items_.push_back({Kind::Card, plan.compute, plan.top, parent, box, title, false, fit});

        for (const Nest::Node* loop : plan.loops) {
            QRect header = chip;
            QRect inner;
            if (loop != plan.loops.back()) {
                const int width = chip_header_width(*plan.loops.back(), fit);
                const int margin = fit == Fit::Roomy ? 4 : 3;
                inner = chip.adjusted(chip.width() - width - margin, margin, -margin, -margin);
                header.setRight(inner.left() - 1);
            }
            const int outer = static_cast<int>(items_.size()) - 1;
            items_.push_back({Kind::Chip, loop, nullptr, outer, chip, header, false, fit});
            chip = inner;
        }
        box.setHeight(add_tags(card) - box.top() + marks * NestLayout::note_height);
        items_[card].box = box;
        return box.top() + box.height();
    }

    /// Sets them in rows under what the card has so far, and gives the y at which they end.
    int add_tags(int card) {
        const Nest::Node* node = items_[card].node;
        const QRect area = items_[card].box.adjusted(13, 0, -5, 0);
        const std::vector<std::string>& names = node->as<Nest::Compute>()->inlined;
        QPoint next(area.left() + NestLayout::tag_indent, area.bottom() + 1);
        for (const std::string& name : names) {
            const int width = std::clamp(code_width(QString::fromStdString(name).size(), 11) + 14, 42, area.width());
            if (next.x() + width > area.right() + 1) {
                next = {area.left(), next.y() + tag_height + 3};
            }
            const QRect box(next, QSize(width, tag_height));
            items_.push_back(
                {.kind = Kind::Tag, .node = node, .parent = card, .box = box, .header = box, .inlined = name});
            next.rx() += width + 4;
        }
        return next.y() + (names.empty() ? 0 : tag_height + 6);
    }

    std::vector<NestLayout::Item>& items_;
    const FoldedLoops& folded_;
    Indent indent_;
    bool is_timed_;
};

} // namespace

bool is_folded(const FoldedLoops& folded, const Nest::Node& node) {
    const bool starts_folded = node.as<Nest::Branch>() && node.skipped;
    return !node.children.empty() && folded.contains(node.key) != starts_folded;
}

void set_folded(FoldedLoops& folded, const Nest::Node& node, bool fold) {
    if (!node.children.empty() && is_folded(folded, node) != fold && folded.erase(node.key) == 0) {
        folded.insert(node.key);
    }
}

LoopWords loop_words(const Nest::Node& node, NestLayout::Kind kind) {
    const Nest::Loop& loop = *node.as<Nest::Loop>();
    const bool nameless = kind == Kind::Chip && loop.kind == LoopKind::Vector;
    return {QString::fromStdString(std::string(loop_word(loop.kind))),
            nameless ? QString() : QString::fromStdString(loop.name),
            node.skipped && !loop.trips ? QString() : QString::fromStdString("×" + extents_text({loop.trips}))};
}

QRect NestLayout::Item::trips() const {
    const LoopWords words = loop_words(*node, kind);
    const qsizetype before = words.keyword.size() + words.name.size();
    if (kind == Kind::Frame) {
        return {header.left() + 56 + code_width(before, 13), header.top() + 4, code_width(words.trips.size(), 13) + 12,
                24};
    }
    const bool has_icon = fit != Fit::Compact && node->as<Nest::Loop>()->kind == LoopKind::Serial;
    const int left = (has_icon ? 20 : 5) + code_width(before, 12) + (words.name.isEmpty() ? 5 : 10);
    const int height = fit == Fit::Stacked ? header.height() : header.height() / 2 + 2;
    return {header.left() + left, header.top(), code_width(words.trips.size(), 12) + 8, height};
}

QRect NestLayout::time_cell(const Item& item) const {
    const int top = item.kind == Kind::Card ? item.box.center().y() - frame_header / 2 + 1 : item.box.top();
    return {times.left(), top, times.width(), frame_header};
}

int NestLayout::item_at(QPoint point) const {
    for (int index = static_cast<int>(items.size()) - 1; index >= 0; index--) {
        const Item& item = items[index];
        if (item.box.contains(point) || (item.timed && time_cell(item).contains(point))) {
            return index;
        }
    }
    return -1;
}

NestLayout lay_out(const Nest& nest, const FoldedLoops& folded, int width, bool is_timed) {
    const bool roomy = width >= 560;
    const int times_width = !is_timed ? 0 : roomy ? 112 : 98;
    const int margins = 2 * metrics::padding + (!is_timed ? 0 : roomy ? 20 : 16) + times_width;
    const int depth = frame_depth(nest.roots, folded, is_timed);

    NestArranger::Indent indent = roomy ? NestArranger::Indent{12, 6} : NestArranger::Indent{7, 4};
    if (width - margins < depth * indent.both() + narrowest_card + 40) {
        indent = {5, 3};
    }
    width = std::max(width, margins + depth * indent.both() + narrowest_card);

    NestLayout layout;
    layout.is_timed = is_timed;
    const QRect area(metrics::padding, 10, width - margins, 0);
    const int bottom = NestArranger(layout, folded, indent).add_list(nest.roots, -1, area);
    layout.idle = QRect(area.left(), bottom + 4, area.width(), rest_row);
    layout.unattributed = layout.idle.translated(0, rest_row);
    layout.size = QSize(width, is_timed ? layout.unattributed.bottom() + 1 : bottom + 10);
    layout.times = QRect(width - metrics::padding - times_width, 0, times_width, layout.size.height());
    return layout;
}

} // namespace lw
