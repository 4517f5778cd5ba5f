#include "engine/analysis/nest_text.h"
#include "engine/export/report/markup.h"
#include "engine/export/slides/drawings.h"

#include <algorithm>

namespace lw::svg {
namespace {

constexpr double nest_row = 34;
constexpr double nest_indent = 16;
constexpr double nest_gap = 7;
constexpr double nest_padding = 12;
constexpr double symbol_room = 26;
/// What the outlines behind a parallel loop take, at the right and below.
constexpr double stack_room = 8;
constexpr double lane_step = 11;
constexpr int64_t most_lanes_drawn = 16;

/// `for x ×8` is a keyword, a name and the rest.
struct NodeWords {
    std::string keyword;
    std::string name;
    std::string rest;
    std::string remark;
};

NodeWords words_of(const Nest::Node& node) {
    const NestLine line = nest_line(node);
    const size_t space = std::min(line.text.find(' '), line.text.size());
    NodeWords words{line.text.substr(0, space), "", line.text.substr(std::min(space + 1, line.text.size())),
                    line.remark};
    const std::string& name = node.as<Nest::Loop>() ? node.as<Nest::Loop>()->name : node.name;
    if (!node.as<Nest::Branch>() && words.rest.starts_with(name)) {
        words.name = name;
        words.rest.erase(0, words.rest.find_first_not_of(": ", name.size()));
    }
    return words;
}

bool is_loop_of(const Nest::Node& node, LoopKind kind) {
    return node.as<Nest::Loop>() && node.as<Nest::Loop>()->kind == kind;
}

/// One mark for each lane of a vector, and for each copy of an unrolled loop.
int64_t marks_of(const Nest::Node& node) {
    const bool has_marks = is_loop_of(node, LoopKind::Vector) || is_loop_of(node, LoopKind::Unrolled);
    const int64_t trips = has_marks ? node.as<Nest::Loop>()->trips.value_or(0) : 0;
    return trips <= most_lanes_drawn ? trips : 0;
}

double room_behind(const Nest::Node& node) {
    return is_loop_of(node, LoopKind::Parallel) ? stack_room : 0;
}

class NestDrawing {
public:
    NestDrawing(const LoweredResult& version, const Palette& palette)
        : page_(version), palette_(palette), sheet_(palette) {}

    Sheet draw(const Nest& nest) {
        draw_all(nest.roots, {0, 0}, std::max(420.0, width_of(nest.roots)));
        return sheet_;
    }

private:
    Lettering code(Colour colour, bool is_bold = false) const {
        return {.colour = colour, .size = 15, .is_code = true, .is_bold = is_bold};
    }
    Lettering remark() const { return {.colour = palette_.faint, .anchor = Lettering::Anchor::End}; }

    double width_of(const std::vector<Nest::Node>& nodes) const {
        double widest = 0;
        for (const Nest::Node& node : nodes) {
            const NodeWords words = words_of(node);
            const double head = 2 * nest_padding + symbol_room + lane_step * static_cast<double>(marks_of(node)) +
                                code(0).width_of(fmt::format("{} {} {}   ", words.keyword, words.name, words.rest)) +
                                remark().width_of(words.remark);
            widest =
                std::max(widest, std::max(head, nest_indent + width_of(node.children) + nest_gap) + room_behind(node));
        }
        return widest;
    }

    static double height_of(const Nest::Node& node) {
        double height = nest_row;
        for (const Nest::Node& child : node.children) {
            height += height_of(child) + room_behind(child) + nest_gap;
        }
        return height;
    }

    void draw_all(const std::vector<Nest::Node>& nodes, Point corner, double width) {
        for (const Nest::Node& node : nodes) {
            const Box box{corner.x, corner.y, width - room_behind(node), height_of(node)};
            draw_outline(node, box);
            draw_head(node, box);
            draw_all(node.children, {box.left + nest_indent, box.top + nest_row}, box.width - nest_indent - nest_gap);
            corner.y += box.height + room_behind(node) + nest_gap;
        }
    }

    Colour colour_of(const Nest::Node& node) const {
        return node.skipped ? palette_.edge : palette_.stage(page_.colour_number(node.func));
    }

    void draw_outline(const Nest::Node& node, const Box& box) {
        const Colour colour = colour_of(node);
        const Pen plain{.fill = palette_.pane, .stroke = node.skipped ? palette_.line : palette_.edge};
        if (const auto* loop = node.as<Nest::Loop>()) {
            for (double shift = room_behind(node); shift >= 0; shift -= stack_room / 2) {
                sheet_.box({box.left + shift, box.top + shift, box.width, box.height}, plain, 6);
            }
            if (is_gpu(loop->kind)) {
                sheet_.box({box.left + 3, box.top + 3, box.width - 6, box.height - 6}, {.stroke = plain.stroke}, 3.5);
            }
        } else if (const auto* storage = node.as<Nest::Allocation>()) {
            sheet_.box(box, {.stroke = colour, .width = 1.25, .is_dashed = !storage->callers}, 4);
        } else if (node.as<Nest::Compute>()) {
            sheet_.box(box, {.fill = palette_.tint(colour, 0.16)}, 4);
            sheet_.box({box.left, box.top, 5, box.height}, {.fill = colour}, 2);
        } else {
            sheet_.box(box, {.fill = palette_.raised, .stroke = palette_.line}, 6);
        }
    }

    void draw_head(const Nest::Node& node, const Box& box) {
        const NodeWords words = words_of(node);
        Point at{box.left + nest_padding, box.top + nest_row / 2};
        if (const auto* loop = node.as<Nest::Loop>()) {
            draw_loop_symbol(loop->kind, {at.x + 8, at.y});
            at.x += symbol_room;
        } else if (node.as<Nest::Allocation>()) {
            for (const double row : {-6.0, -1.5, 3.0}) {
                sheet_.box({at.x, at.y + row, 16, 3}, {.fill = colour_of(node)}, 1);
            }
            at.x += symbol_room;
        } else {
            at.x += 4;
        }
        const auto add_word = [&](const std::string& word, Colour colour, bool is_bold) {
            const double width = sheet_.text(at, word, code(node.skipped ? palette_.faint : colour, is_bold));
            at.x += word.empty() ? 0 : width + code(0).width_of(" ");
        };
        add_word(words.keyword, palette_.keyword, false);
        add_word(words.name, palette_.text, true);
        add_word(words.rest, palette_.muted, false);
        const double mark_width = is_loop_of(node, LoopKind::Vector) ? lane_step - 2 : 3;
        for (int64_t mark = 0; mark < marks_of(node); mark++) {
            sheet_.box({at.x + lane_step * static_cast<double>(mark), at.y - 6, mark_width, 12},
                       {.fill = colour_of(node)}, 1.5);
        }
        sheet_.text({box.left + box.width - nest_padding, at.y}, words.remark, remark());
    }

    void draw_loop_symbol(LoopKind kind, Point centre) {
        const Colour colour = palette_.muted;
        const Pen pen{.stroke = colour, .width = 1.4};
        const auto at = [&](double x, double y) { return Point{centre.x + x, centre.y + y}; };
        if (kind == LoopKind::Serial) {
            sheet_.path(fmt::format("M{:.1f},{:.1f}a6,6 0 1 1 -3,-5.2", centre.x + 6, centre.y), pen);
            sheet_.arrowhead(at(1, -7), at(7.5, -2.5), 6, colour);
        } else if (kind == LoopKind::GpuBlock) {
            for (const Point corner : {at(-7, -7), at(1, -7), at(-7, 1), at(1, 1)}) {
                sheet_.box({corner.x, corner.y, 6, 6}, pen, 1);
            }
        }
        for (const double step : {-5.5, 0.0, 5.5}) {
            if (kind == LoopKind::Parallel) {
                sheet_.line(at(step, -7), at(step, 4), pen);
                sheet_.arrowhead(at(step, 0), at(step, 8), 5, colour);
            } else if (kind == LoopKind::Vector) {
                sheet_.box({centre.x + step - 2.75, centre.y - 4, 5.5, 8}, {.stroke = colour, .width = 1.2});
            } else if (kind == LoopKind::Unrolled) {
                sheet_.line(at(-7, step), at(7, step), pen);
            } else if (kind >= LoopKind::GpuThread) {
                std::ranges::for_each(std::array{-5.5, 0.0, 5.5},
                                      [&](double y) { sheet_.circle(at(step, y), 1.5, {.fill = colour}); });
            }
        }
    }

    report::Page page_;
    const Palette& palette_;
    Sheet sheet_;
};

} // namespace

Sheet draw_nest(const LoweredResult& version, const Palette& palette) {
    return NestDrawing(version, palette).draw(version.nest);
}

} // namespace lw::svg
