#include "views/playback/picture/layout/board_layout.h"

#include "engine/live/playback/playback.h"
#include "views/playback/picture/layout/legend.h"

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

constexpr double margin = 12;
constexpr double best_pitch = 35;
constexpr double largest_pitch = 40;
constexpr double closest_pitch = 72;
constexpr double between_runners = 24;
constexpr double card_width = 262;
/// An arrow may run here.
constexpr double above_card = 22;

int side_of(const GridFacts& grid) {
    return std::max(grid.plane.columns(), grid.plane.rows());
}

/// The longer side of a grid of middling size.
int usual_side(std::span<const RunFacts> runs) {
    std::vector<int> sides{8};
    for (const RunFacts& run : runs) {
        for (const GridFacts& grid : run.grids) {
            if (side_of(grid) > 8) {
                sides.push_back(side_of(grid));
            }
        }
    }
    std::ranges::sort(sides);
    const bool has_small = std::ranges::any_of(
        runs.front().grids, [](const GridFacts& grid) { return side_of(grid) <= 8 && grid.plane.rows() > 3; });
    return sides[has_small ? (sides.size() - 1) / 2 : sides.size() / 2];
}

double whole_if_drawn(double pitch) {
    return pitch >= 3 ? std::floor(pitch) : pitch;
}

/// No grid is so large that it crowds the others out, nor so small that it is lost among them.
double pitch_for(const GridFacts& grid, double pitch, int usual) {
    const double as_large_as_usual = pitch * usual / side_of(grid);
    return std::clamp(pitch, std::min(0.3 * as_large_as_usual, std::max(pitch, 28.0)), 2.5 * as_large_as_usual);
}

double card_height(const RunFacts& run, int most_lines) {
    return card_heading + card_line * std::clamp(run.most_reads, 2, most_lines) + 8;
}

/// A run's panels in rows. A card that comes after the last is a panel with no grid.
class Flow {
public:
    Flow(const RunFacts& run, int usual, const Arrangement& how, double zoom) : run_(run), how_(how) {
        const Trace& trace = run.playback->replay->trace();
        const bool is_sliced =
            std::ranges::any_of(run.grids, [](const GridFacts& grid) { return !grid.plane.sliced().empty(); });
        panels_.reserve(run.grids.size() + 1);
        for (GridId id{0}; id.index < std::ssize(run.grids); ++id.index) {
            const double pitch = pitch_for(run[id], how.pitch, usual);
            panels_.push_back(make_panel(trace[id], run[id],
                                         {how.detail, whole_if_drawn(std::min(pitch * zoom, closest_pitch)),
                                          is_sliced || how.detail == Detail::Full, pitch >= least_drawn_pitch}));
            panels_.back().grid = id;
        }
        if (how.card == CardPlace::AfterLast) {
            panels_.push_back({.box = QRectF(0, 0, card_width, card_height(run, 3))});
        } else if (how.card == CardPlace::UnderLast && !panels_.empty()) {
            Panel& last = panels_.back();
            card_top_ = last.box.height() + above_card;
            last.box.setSize(
                {std::max(last.box.width(), last.cells.left() + card_width), card_top_ + card_height(run, 3)});
        }
    }

    void wrap(double width) {
        double x = 0;
        int row = 0;
        for (Panel& panel : panels_) {
            if (x > 0 && x + panel.box.width() > width) {
                x = 0;
                row++;
            }
            panel.row = row;
            x += panel.box.width() + least_gap();
        }
    }

    /// Into as few rows as `wrap` makes, but evenly.
    void wrap_evenly(QSizeF room) {
        wrap(room.width());
        const size_t count = rows().size();
        const double tallest = std::max(room.height(), size().height());
        double best = room.width();
        for (double width = best - 16; count > 1 && width > room.width() / 2; width -= 16) {
            wrap(width);
            best = rows().size() == count && size().height() <= tallest ? width : best;
        }
        wrap(best);
    }

    void wrap_like(const Flow& other) {
        for (size_t i = 0; i < panels_.size(); ++i) {
            panels_[i].row = other.panels_[i].row;
        }
    }

    QSizeF size(double gap = 0) const {
        QSizeF all(0, -row_gap());
        for (const RowOfPanels& row : rows()) {
            all = {std::max(all.width(), row.width + (row.count - 1) * std::max(gap, least_gap())),
                   all.height() + row.height + row_gap()};
        }
        return all;
    }

    /// The gap between neighbours that uses the width well.
    double gap_for(double width) const {
        double gap = 84;
        for (const RowOfPanels& row : rows()) {
            gap = row.count > 1 ? std::min(gap, (width - row.width) / (row.count - 1)) : gap;
        }
        return std::floor(std::max(gap, least_gap()));
    }

    void place(QPointF corner, double gap, RunnerLayout& layout) const {
        const std::vector<RowOfPanels> all_rows = rows();
        QPointF at = corner;
        int row = 0;
        for (Panel panel : panels_) {
            if (panel.row != row) {
                at = {corner.x(), at.y() + all_rows[row++].height + row_gap()};
            }
            panel.move_by(at);
            at.rx() += panel.box.width() + gap;
            const double bottom = at.y() + all_rows[row].height;
            if (!panel.grid) {
                const double height = std::min(card_height(run_, 9), all_rows[row].height);
                const double level = layout.panels.empty() ? at.y() : layout.panels.back().cells.top();
                layout.card = QRectF(panel.box.left(), std::clamp(level, at.y(), bottom - height), card_width, height);
                continue;
            }
            if (how_.card == CardPlace::UnderLast && panel.grid.index + 1 == std::ssize(panels_)) {
                const double top = at.y() + card_top_;
                layout.card = QRectF(panel.cells.left(), top, std::min(panel.box.right() - panel.cells.left(), 340.0),
                                     std::min(card_height(run_, 9), bottom - top));
                panel.box.setHeight(card_top_ - above_card);
            }
            layout.panels.push_back(panel);
        }
    }

private:
    struct RowOfPanels {
        int count = 0;
        double width = 0;
        double height = 0;
    };

    double least_gap() const { return how_.detail == Detail::Full ? 40 : how_.detail == Detail::Brief ? 18 : 14; }
    double row_gap() const { return how_.detail == Detail::Bare ? 10 : 18; }

    std::vector<RowOfPanels> rows() const {
        std::vector<RowOfPanels> all(panels_.empty() ? 0 : panels_.back().row + 1);
        for (const Panel& panel : panels_) {
            RowOfPanels& row = all[panel.row];
            row = {row.count + 1, row.width + panel.box.width(), std::max(row.height, panel.box.height())};
        }
        return all;
    }

    const RunFacts& run_;
    Arrangement how_;
    std::vector<Panel> panels_;
    double card_top_ = 0;
};

double legend_top(const Arrangement& how) {
    return how.size.height() - 6 - how.legend_lines * legend_line;
}

/// All of a runner's layout but its panels and card.
RunnerLayout frame_runner(std::span<const RunFacts> runs, int index, const Arrangement& how) {
    QRectF area(margin, 8, how.size.width() - 2 * margin, legend_top(how) - 12);
    const double count = double(runs.size());
    if (how.stacked) {
        area.setHeight(std::floor((area.height() - (count - 1) * margin) / count));
        area.translate(0, index * (area.height() + margin));
    } else {
        area.setWidth(std::floor((area.width() - (count - 1) * between_runners) / count));
        area.translate(index * (area.width() + between_runners), 0);
    }
    const auto take_line = [&](double height) {
        const QRectF line(area.topLeft(), QSizeF(area.width(), height));
        area.setTop(line.bottom());
        return line;
    };
    RunnerLayout layout;
    if (runs.size() > 1) {
        layout.title = take_line(24);
    }
    const bool is_scaled = std::ranges::any_of(runs, [](const RunFacts& run) { return !run.scaling.isEmpty(); });
    if (how.card == CardPlace::None) {
        layout.status = take_line(22);
    }
    if (is_scaled && layout.status.width() >= 820) {
        layout.scaling = layout.status.adjusted(layout.status.width() / 2, 0, 0, 0);
        layout.status.setRight(layout.scaling.left());
    } else if (is_scaled) {
        layout.scaling = take_line(22);
    }
    layout.field = area.adjusted(-margin + 1, 0, margin - 1, 4);
    return layout;
}

/// Rings and tags stand out a little from the panels.
QRectF room_in(const RunnerLayout& layout) {
    return layout.field.adjusted(margin - 1, 2, -margin - 3, -8);
}

bool fits(std::span<const RunFacts> runs, int usual, const Arrangement& how) {
    for (int i = 0; i < std::ssize(runs); ++i) {
        const QRectF room = room_in(frame_runner(runs, i, how));
        Flow flow(runs[i], usual, how, 1);
        flow.wrap(room.width());
        if (const QSizeF size = flow.size(); size.width() > room.width() || size.height() > room.height()) {
            return false;
        }
    }
    return true;
}

double next_smaller(double pitch) {
    return pitch > 3 ? pitch - 1 : pitch * 0.92;
}

/// The pitch is 0 if none fits.
Arrangement with_largest_pitch(std::span<const RunFacts> runs, int usual, Arrangement how, double least) {
    for (how.pitch = largest_pitch; how.pitch >= least; how.pitch = next_smaller(how.pitch)) {
        if (how.pitch * usual < 4 * how.size.width() && fits(runs, usual, how)) {
            return how;
        }
    }
    how.pitch = 0;
    return how;
}

Arrangement arrange_unmagnified(std::span<const RunFacts> runs, QSizeF size) {
    struct Choice {
        Detail detail;
        CardPlace card;
        double worth;
    };
    // A race is about how the grids fill, and a window is of little use without its words and its ring.
    const bool has_window =
        std::ranges::any_of(runs.front().grids, [](const GridFacts& grid) { return grid.window >= 0; });
    const bool is_race = runs.size() > 1;
    const Choice choices[] = {{Detail::Full, CardPlace::UnderLast, 1.0},
                              {Detail::Full, CardPlace::AfterLast, 1.0},
                              {Detail::Full, CardPlace::None, is_race ? 0.92 : 0.87},
                              {Detail::Brief, CardPlace::UnderLast, 0.86},
                              {Detail::Brief, CardPlace::AfterLast, 0.86},
                              {Detail::Brief, CardPlace::None, 0.79},
                              {Detail::Bare, CardPlace::AfterLast, is_race ? 0.6 : 0},
                              {Detail::Bare, CardPlace::None,
                               is_race                                       ? 0.58
                               : has_window && runs.front().grids.size() < 6 ? 0.36
                                                                             : 0.52}};
    // Cells that hold their values are worth much, and beyond that size they gain little.
    constexpr double legible = 22;
    constexpr double ample = 28;
    const int usual = usual_side(runs);
    const double least = 16.0 / usual;
    Arrangement best{.size = size, .detail = Detail::Bare, .pitch = least};
    best.legend_lines = legend_lines(runs, size.width() - 2 * margin);
    double best_score = 0;
    for (const Choice& choice : choices) {
        for (int stacked = 0; stacked < std::min<int>(2, int(runs.size())); ++stacked) {
            const Arrangement how = with_largest_pitch(
                runs, usual, {1, size, choice.detail, choice.card, 0, stacked == 1, best.legend_lines}, least);
            const double score = choice.worth * (std::min(how.pitch, ample) + 0.1 * how.pitch) *
                                 (how.pitch >= legible             ? 1.1
                                  : how.pitch >= least_drawn_pitch ? 1
                                                                   : 0.85);
            if (score > best_score) {
                best_score = score;
                best = how;
            }
        }
    }
    return best;
}

} // namespace

Arrangement arrange(std::span<const RunFacts> runs, QSizeF size) {
    const Arrangement plain = arrange_unmagnified(runs, size);
    for (const double magnification : {3.0, 2.5, 2.0, 1.75, 1.5, 1.25}) {
        const QSizeF smaller(std::floor(size.width() / magnification), std::floor(size.height() / magnification));
        if (plain.pitch < best_pitch || smaller.width() < 760 || smaller.height() < 440) {
            continue;
        }
        Arrangement how = arrange_unmagnified(runs, smaller);
        if (how.pitch >= 29 && how.detail == plain.detail && (how.card != CardPlace::None || plain.card == how.card)) {
            how.magnification = magnification;
            return how;
        }
    }
    return plain;
}

BoardLayout lay_out_board(std::span<const RunFacts> runs, const Arrangement& arrangement, Camera camera) {
    const int usual = usual_side(runs);
    double finest = arrangement.pitch;
    for (const RunFacts& run : runs) {
        for (const GridFacts& grid : run.grids) {
            finest = std::min(finest, pitch_for(grid, arrangement.pitch, usual));
        }
    }
    camera.zoom = std::clamp(camera.zoom, 1.0, closest_pitch / finest);
    BoardLayout board{.arrangement = arrangement};
    board.legend = QRectF(margin, legend_top(arrangement), arrangement.size.width() - 2 * margin,
                          arrangement.legend_lines * legend_line);

    std::vector<Flow> flows;
    flows.reserve(runs.size());
    QSizeF hidden(0, 0);
    for (int i = 0; i < std::ssize(runs); ++i) {
        const QRectF room = room_in(board.runners.emplace_back(frame_runner(runs, i, arrangement)));
        Flow fitted(runs[i], usual, arrangement, 1);
        fitted.wrap_evenly(room.size());
        flows.emplace_back(runs[i], usual, arrangement, camera.zoom).wrap_like(fitted);
        hidden = hidden.expandedTo(flows.back().size() - room.size());
    }
    const QSizeF slack = camera.zoom > 1 ? arrangement.size / 3 : QSizeF(0, 0);
    camera.pan = {std::clamp(camera.pan.x(), -hidden.width() - slack.width(), slack.width()),
                  std::clamp(camera.pan.y(), -hidden.height() - slack.height(), slack.height())};
    board.camera = camera;

    for (size_t i = 0; i < flows.size(); ++i) {
        const QRectF room = room_in(board.runners[i]);
        const double gap = flows[i].gap_for(room.width());
        const QSizeF spare = (room.size() - flows[i].size(gap)).expandedTo({0, 0});
        // In a race the grids stay close to their titles.
        const QPointF inset(spare.width() / 2,
                            runs.size() > 1 ? std::min(spare.height() / 2, 12.0) : spare.height() * 0.4);
        flows[i].place((room.topLeft() + inset + camera.pan).toPoint(), gap, board.runners[i]);
    }
    return board;
}

QSize natural_board_size(std::span<const RunFacts> runs) {
    constexpr QSizeF largest(1400, 900);
    constexpr double step = 20;
    Arrangement wanted = arrange_unmagnified(runs, largest);
    wanted.pitch = std::min(wanted.pitch, best_pitch);
    const int usual = usual_side(runs);
    QSizeF best = largest;
    for (double width = 560; width <= largest.width(); width += step) {
        Arrangement how = wanted;
        how.legend_lines = legend_lines(runs, width - 2 * margin);
        for (how.size = {width, 200}; how.size.height() <= best.height(); how.size.rheight() += step) {
            if (fits(runs, usual, how)) {
                // Slides are wide, so height costs more than width does.
                const auto cost = [](QSizeF size) { return size.width() + 3 * size.height(); };
                best = cost(how.size) < cost(best) ? how.size : best;
                break;
            }
        }
    }
    return best.toSize();
}

} // namespace lw::board
