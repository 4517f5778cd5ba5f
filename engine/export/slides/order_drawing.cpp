#include "engine/analysis/figures.h"
#include "engine/analysis/order/visiting_order.h"
#include "engine/export/report/markup.h"
#include "engine/export/slides/drawings.h"
#include "engine/lower/lower.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lw::svg {
namespace {

constexpr double largest_cell = 42;
constexpr double least_numbered_cell = 24;
constexpr double longest_grid_side = 720;
/// A larger grid is drawn from its corner up to here.
constexpr int32_t most_cells_along = 128;
/// Grids stand side by side at least up to this width.
constexpr double usual_row_of_grids = 1300;
constexpr double grid_gap = 44;
constexpr Point grid_corner{26, 62};
/// Of the stages' colours, as playback gives them to threads.
constexpr std::array<size_t, 7> thread_colours{6, 3, 5, 4, 1, 2, 0};

enum class Sign : uint8_t { Number, Tile, Vector, Repeat, Guarded, Shifted, RoundedUp };

constexpr std::array<std::string_view, 7> sign_words{
    "place in the order", "a tile", "a vector", "computed again", "guarded out", "shifted back", "rounded up"};

/// Draws it on a cell, or for a tile or a vector round some cells.
void draw_sign(Sheet& sheet, Sign sign, const Box& box, const Palette& palette) {
    const double right = box.left + box.width;
    const double bottom = box.top + box.height;
    const double unit = std::min(box.height / 4, 8.0);
    const Pen pen{.stroke = palette.text, .width = std::min(1.2, unit / 3)};
    const Point mark{box.left + 0.9 * unit, bottom - 0.8 * unit};
    switch (sign) {
    case Sign::Number:
        sheet.text(box.centre(), "1",
                   {.colour = palette.text, .size = 11, .is_code = true, .anchor = Lettering::Anchor::Middle});
        break;
    case Sign::Tile:
        sheet.box(box, {.stroke = palette.text, .width = 1.6}, 4);
        break;
    case Sign::Vector:
        sheet.box({box.left + unit / 2, box.top + unit / 2, box.width - unit, box.height - unit},
                  {.stroke = palette.muted, .width = pen.width}, unit);
        break;
    case Sign::Repeat:
        sheet.path(
            fmt::format("M{:.1f},{:.1f}h{:.1f}v{:.1f}Z", right - 1.3 * unit - 1, box.top + 1, 1.3 * unit, 1.3 * unit),
            {.fill = palette.text});
        break;
    case Sign::Guarded:
        sheet.line({box.left + unit, box.top + unit}, {right - unit, bottom - unit}, {.stroke = palette.edge});
        sheet.line({right - unit, box.top + unit}, {box.left + unit, bottom - unit}, {.stroke = palette.edge});
        break;
    case Sign::Shifted:
        sheet.line(mark, {mark.x + unit, mark.y}, pen);
        sheet.arrowhead(mark, {mark.x - unit / 2, mark.y}, 0.8 * unit, palette.text);
        break;
    case Sign::RoundedUp:
        sheet.line({mark.x - unit / 2, mark.y}, {mark.x + unit / 2, mark.y}, pen);
        sheet.line({mark.x, mark.y - unit / 2}, {mark.x, mark.y + unit / 2}, pen);
        break;
    }
}

/// What the grids have used, and so needs explaining.
struct OrderKey {
    std::set<Sign> signs;
    std::map<std::string, Colour> threads;
};

class OrderDrawing {
public:
    OrderDrawing(const VisitingOrder& order, Colour colour, double cell, const Palette& palette, OrderKey& key)
        : order_(order), colour_(colour), cell_(cell), palette_(palette), key_(key), sheet_(palette),
          columns_(std::min(order.across.extent, most_cells_along)),
          rows_(std::min(order.down.extent, most_cells_along)) {}

    Sheet draw(std::string_view title, const std::string& remark) {
        sheet_.box({grid_corner.x, 3, 11, 11}, {.fill = colour_}, 2);
        sheet_.text({grid_corner.x + 19, 8}, title,
                    {.colour = palette_.text, .size = 15, .is_code = true, .is_bold = true});
        const bool is_cut = columns_ < order_.across.extent || rows_ < order_.down.extent;
        sheet_.text({grid_corner.x, 30},
                    list_text({remark, order_.slice, is_cut ? fmt::format("the first {} × {}", columns_, rows_) : ""}),
                    {.colour = palette_.faint, .size = 12});
        draw_axes();
        for_each_point([&](const VisitingOrder::Point& point, const Box& box) { draw_cell(point, box); });
        for (const VisitingOrder::Box& vector : order_.vectors) {
            add_sign(Sign::Vector, vector);
        }
        if (const VisitingOrder::Level* tiles = order_.tiles()) {
            std::ranges::for_each(tiles->boxes, [&](const VisitingOrder::Box& tile) { add_sign(Sign::Tile, tile); });
        }
        std::ranges::for_each(order_.paths, [&](const VisitingOrder::Path& path) { draw_path(path); });
        if (cell_ >= least_numbered_cell) {
            for_each_point([&](const VisitingOrder::Point& point, const Box& box) { draw_number(point, box); });
            draw_thread_tags();
        }
        return sheet_;
    }

private:
    Box box_of(const VisitingOrder::Box& cells) const {
        return {grid_corner.x + cell_ * cells.column, grid_corner.y + cell_ * cells.row,
                cell_ * std::min(cells.columns, columns_ - cells.column),
                cell_ * std::min(cells.rows, rows_ - cells.row)};
    }

    bool is_drawn(const VisitingOrder::Box& cells) const { return cells.column < columns_ && cells.row < rows_; }

    void for_each_point(const std::function<void(const VisitingOrder::Point&, const Box&)>& visit) const {
        for (int32_t row = 0; row < rows_; row++) {
            for (int32_t column = 0; column < columns_; column++) {
                visit(order_.at(column, row), box_of({column, row}));
            }
        }
    }

    void add_sign(Sign sign, const Box& box) {
        draw_sign(sheet_, sign, box, palette_);
        key_.signs.insert(sign);
    }

    void add_sign(Sign sign, const VisitingOrder::Box& cells) {
        if (is_drawn(cells)) {
            add_sign(sign, box_of(cells));
        }
    }

    void draw_axes() {
        const Lettering figure{
            .colour = palette_.faint, .size = 10, .is_code = true, .anchor = Lettering::Anchor::Middle};
        const auto step = static_cast<int32_t>(std::ceil(least_numbered_cell / cell_));
        for (int32_t column = 0; column < columns_ && !order_.across.name.empty(); column += step) {
            sheet_.text({box_of({column, 0}).centre().x, grid_corner.y - 10},
                        std::to_string(order_.across.min + column), figure);
        }
        for (int32_t row = 0; row < rows_ && !order_.down.name.empty(); row += step) {
            sheet_.text({grid_corner.x - 13, box_of({0, row}).centre().y}, std::to_string(order_.down.min + row),
                        figure);
        }
    }

    static int32_t number_of(const VisitingOrder::Path& path) {
        return path.who.kind == Trace::Thread::Kind::Gpu ? path.who.block : path.who.number;
    }

    static std::string tag_of(const VisitingOrder::Path& path) {
        return fmt::format("{}{}", path.who.kind == Trace::Thread::Kind::Gpu ? 'B' : 'T', number_of(path));
    }

    /// Where each thread or block first has a point to itself, so that colour is not all that tells them apart.
    void draw_thread_tags() {
        std::set<std::string> tagged;
        for_each_point([&](const VisitingOrder::Point& point, const Box& box) {
            if (order_.paths.size() > 1 && point.path >= 0 && tagged.insert(tag_of(order_.paths[point.path])).second) {
                sheet_.text({box.left + 0.12 * cell_, box.top + 0.22 * cell_}, tag_of(order_.paths[point.path]),
                            {.colour = palette_.text, .size = 0.21 * cell_, .is_bold = true});
            }
        });
    }

    /// A block's threads share a colour, as there are too many to tell apart.
    Colour colour_of(const VisitingOrder::Path& path) {
        if (order_.paths.size() == 1) {
            return colour_;
        }
        const bool is_block = path.who.kind == Trace::Thread::Kind::Gpu;
        const auto number = static_cast<size_t>(number_of(path));
        const Colour colour = palette_.stages.at(thread_colours.at(number % thread_colours.size()));
        if (number < palette_.stages.size()) {
            key_.threads[fmt::format("{}: {} {}", tag_of(path), is_block ? "block" : "thread", number)] = colour;
        }
        return colour;
    }

    /// Later is darker.
    Colour fill_of(const VisitingOrder::Point& point) {
        const double lateness = (point.ordinal + 0.5) / order_.ordinals;
        return palette_.tint(colour_of(order_.paths[point.path]), 0.12 + 0.3 * lateness);
    }

    void draw_cell(const VisitingOrder::Point& point, const Box& box) {
        const double inset = std::min(1.0, cell_ / 16);
        sheet_.box({box.left + inset, box.top + inset, box.width - 2 * inset, box.height - 2 * inset},
                   point.ordinal < 0 ? Pen{.stroke = palette_.line} : Pen{.fill = fill_of(point)}, 3 * inset);
        if (point.repeats > 0) {
            add_sign(Sign::Repeat, box);
        }
        if (point.tail != Trace::Tail::None) {
            add_sign(point.tail == Trace::Tail::Guarded   ? Sign::Guarded
                     : point.tail == Trace::Tail::Shifted ? Sign::Shifted
                                                          : Sign::RoundedUp,
                     box);
        }
    }

    void draw_number(const VisitingOrder::Point& point, const Box& box) {
        if (point.ordinal >= 0) {
            const std::string number = std::to_string(point.ordinal + 1);
            const Lettering lettering{.colour = palette_.text,
                                      .size = std::min(0.31 * cell_, 1.2 * cell_ / static_cast<double>(number.size())),
                                      .is_code = true,
                                      .anchor = Lettering::Anchor::Middle};
            // It hides the lines that pass behind.
            const double width = lettering.width_of(number) + 2;
            sheet_.box(
                {box.centre().x - width / 2, box.centre().y - 0.55 * lettering.size, width, 1.1 * lettering.size},
                {.fill = fill_of(point)}, 3);
            sheet_.text(box.centre(), number, lettering);
            key_.signs.insert(Sign::Number);
        }
    }

    /// A step that is made again, as in each turn of a reduction, is drawn once.
    void draw_path(const VisitingOrder::Path& path) {
        const Colour colour = colour_of(path);
        for (size_t i = 1; i < path.visits.size(); i++) {
            const VisitingOrder::Box& from = path.visits[i - 1].box;
            const VisitingOrder::Box& to = path.visits[i].box;
            if (from != to && is_drawn(from) && is_drawn(to) && steps_.emplace(from, to).second) {
                draw_step(box_of({from.column + from.columns - 1, from.row + from.rows - 1}).centre(),
                          box_of({to.column, to.row}).centre(), colour);
            }
        }
    }

    void draw_step(Point from, Point to, Colour colour) {
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        const double clearance = cell_ >= least_numbered_cell ? 0.3 * cell_ : 0;
        if (length <= 2 * clearance) {
            return;
        }
        const auto along = [&](double distance) {
            return Point{std::lerp(from.x, to.x, distance / length), std::lerp(from.y, to.y, distance / length)};
        };
        const bool jumps = length > 1.2 * cell_;
        const Colour ink = jumps ? palette_.tint(colour, 0.62) : colour;
        sheet_.line(along(clearance), along(length - clearance - (clearance > 0 ? 3 : 0)),
                    {.stroke = ink, .width = jumps ? 0.8 : 1.4});
        if (clearance > 0) {
            sheet_.arrowhead(from, along(length - clearance), 5.5, ink);
        }
    }

    const VisitingOrder& order_;
    Colour colour_;
    double cell_;
    const Palette& palette_;
    OrderKey& key_;
    Sheet sheet_;
    int32_t columns_;
    int32_t rows_;
    std::set<std::pair<VisitingOrder::Box, VisitingOrder::Box>> steps_;
};

struct StageOrder {
    VisitingOrder order;
    StageId stage;
    std::string remark;
};

/// An update that goes through fewer dimensions than it reads shows its order on what it reads.
StageOrder order_of(const Trace& trace, GridId grid, StageId stage, bool is_reduction) {
    const auto axes = [](const VisitingOrder& order) {
        return list_text({order.across.name.empty() ? "" : order.across.name + " across",
                          order.down.name.empty() ? "" : order.down.name + " down"});
    };
    VisitingOrder order = visiting_order(trace, {.grid = grid, .stage = stage});
    for (const GridId read : trace[grid].producers) {
        if (is_reduction && trace[grid].dimensions.size() < std::min<size_t>(2, trace[read].dimensions.size())) {
            if (VisitingOrder reads = visiting_order(trace, {.grid = read, .stage = stage, .follows_reads = true});
                !reads.paths.empty()) {
                std::string remark = list_text({"what it reads of " + trace[read].name, axes(reads)});
                return {std::move(reads), stage, std::move(remark)};
            }
        }
    }
    std::string remark = axes(order);
    return {std::move(order), stage, std::move(remark)};
}

std::vector<StageOrder> orders_of(const Playback& playback) {
    const Trace& trace = playback.replay->trace();
    const Pipeline& pipeline = *playback.lowered->pipeline;
    std::vector<StageOrder> orders;
    for (const FuncId func : playback.lowered->lowered->order) {
        const GridId grid = grid_of_func(trace, func);
        for (const StageId stage : grid ? pipeline.funcs[func].stages : std::vector<StageId>()) {
            orders.push_back(order_of(trace, grid, stage, !pipeline.stages[stage].domain.empty()));
        }
    }
    std::erase_if(orders, [](const StageOrder& each) { return each.order.paths.empty(); });
    return orders;
}

Sheet draw_key(const OrderKey& key, double width, const Palette& palette) {
    constexpr double side = 22;
    Sheet sheet(palette);
    const Lettering words{.colour = palette.muted, .size = 12};
    Point at;
    const auto add = [&](std::string_view text, Colour fill) {
        const double room = side + 26 + words.width_of(text);
        at = at.x > 0 && at.x + room > width ? Point{0, at.y + side + 8} : at;
        const Box box{at.x, at.y, side, side};
        sheet.box(box, {.fill = fill}, 3);
        sheet.text({at.x + side + 8, box.centre().y}, text, words);
        at.x += room;
        return box;
    };
    for (const Sign sign : key.signs) {
        draw_sign(sheet, sign, add(sign_words.at(static_cast<size_t>(sign)), palette.tint(palette.edge, 0.2)), palette);
    }
    for (const auto& [name, colour] : key.threads) {
        add(name, palette.tint(colour, 0.42));
    }
    return sheet;
}

} // namespace

Sheet draw_orders(const Playback& playback, const Palette& palette) {
    const report::Page page(*playback.lowered);
    const Pipeline& pipeline = *playback.lowered->pipeline;
    Sheet sheet(palette);
    OrderKey key;
    std::vector<Sheet> grids;
    double area = 0;
    for (const auto& [order, stage, remark] : orders_of(playback)) {
        const int32_t side = std::min(std::max(order.across.extent, order.down.extent), most_cells_along);
        const Colour colour = palette.stage(page.colour_number(pipeline.stages[stage].func));
        const double cell = std::min(largest_cell, longest_grid_side / side);
        grids.push_back(OrderDrawing(order, colour, cell, palette, key).draw(pipeline.name_of(stage), remark));
        area += (grids.back().width() + grid_gap) * (grids.back().height() + grid_gap);
    }
    // A slide is wider than it is high.
    const double widest = std::max(usual_row_of_grids, std::sqrt(2.2 * area));
    Point at;
    for (const Sheet& grid : grids) {
        at = at.x > 0 && at.x + grid.width() > widest ? Point{0, sheet.height() + grid_gap} : at;
        sheet.place(grid, at);
        at.x += grid.width() + grid_gap;
    }
    if (sheet.height() == 0) {
        sheet.text({0, 8}, "Nothing is stored at this size.", {.colour = palette.muted});
    }
    sheet.place(draw_key(key, std::max(sheet.width(), 360.0) - grid_corner.x, palette),
                {grid_corner.x, sheet.height() + 24});
    return sheet;
}

} // namespace lw::svg
