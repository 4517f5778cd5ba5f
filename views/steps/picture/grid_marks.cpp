// A point keeps its identity through a change. Its number, its colour and the link to the next store move from what
// they were to what they become.

#include "views/common/style/order_colours.h"
#include "views/common/style/theme.h"
#include "views/steps/picture/placing.h"

#include <QLineF>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lw::placing {
namespace {

using OrderBox = VisitingOrder::Box;
using OutlineKind = StepMarks::Outline::Kind;

/// More points than this are drawn in blocks of several, being too small to be told apart.
constexpr double most_cells = 12'000;
constexpr double least_linked_pitch = 9;
constexpr double least_labelled_pitch = 30;

QColor blended(QColor from, QColor to, double progress) {
    from = from.alpha() == 0 ? QColor(to.red(), to.green(), to.blue(), 0) : from;
    to = to.alpha() == 0 ? QColor(from.red(), from.green(), from.blue(), 0) : to;
    const auto channel = [&](int (QColor::*of)() const) { return qRound(mixed((from.*of)(), (to.*of)(), progress)); };
    return {channel(&QColor::red), channel(&QColor::green), channel(&QColor::blue), channel(&QColor::alpha)};
}

/// The store that first visits a point, and the next of its thread that is a first visit too.
struct Passage {
    const OrderBox* own = nullptr;
    const OrderBox* next = nullptr;
    /// The point is the first of its store, or of its thread.
    bool leads = false;
    bool begins = false;
};

/// One end of a change, asked by the points' coordinates.
class GridSide {
public:
    GridSide(const PlacedPanel& placed, bool is_quiet)
        : order(placed.panel->order), place(placed.place), is_quiet_(is_quiet), passages_(order.points.size()) {
        if (place.pitch >= least_linked_pitch) {
            std::ranges::for_each(order.paths, [&](const VisitingOrder::Path& path) { follow(path); });
        }
    }

    const VisitingOrder& order;
    const GridPlace& place;

    /// Null if it is not in the grid.
    const VisitingOrder::Point* point(QPoint at) const {
        const QPoint spot = at - corner();
        return QRect(0, 0, order.across.extent, order.down.extent).contains(spot) ? &order.at(spot.x(), spot.y())
                                                                                  : nullptr;
    }
    QPoint corner() const { return {order.across.min, order.down.min}; }
    QRectF box(QPoint at, int side) const {
        return place.box_of({at.x() - corner().x(), at.y() - corner().y(), side, side});
    }
    const Passage& passage(const VisitingOrder::Point& point) const { return passages_[&point - order.points.data()]; }

    QColor fill(const VisitingOrder::Point& point) const {
        if (point.ordinal < 0) {
            return Qt::transparent;
        }
        const double share = point.ordinal / std::max(order.ordinals - 1.0, 1.0);
        if (is_quiet_) {
            return theme().tint(theme().edge, 0.1 + 0.25 * share);
        }
        if (order.paths.size() < 2) {
            return order_colour(share);
        }
        const Trace::Thread& who = order.paths[point.path].who;
        return theme().tint(worker_colour(who.kind == Trace::Thread::Kind::Gpu ? who.block : who.number),
                            0.25 + 0.4 * share);
    }

    QString worker(const VisitingOrder::Point& point) const {
        if (is_quiet_ || order.paths.size() < 2 || !passage(point).begins || place.pitch < least_labelled_pitch) {
            return {};
        }
        const Trace::Thread& who = order.paths[point.path].who;
        return QString(who.kind == Trace::Thread::Kind::Gpu ? "t%1" : "T%1").arg(who.number);
    }

private:
    void follow(const VisitingOrder::Path& path) {
        std::vector<Passage*> latest;
        for (const VisitingOrder::Visit& visit : path.visits) {
            std::vector<Passage*> fresh;
            for (int32_t i = 0; i < visit.box.columns * visit.box.rows; i++) {
                const auto& point =
                    order.at(visit.box.column + i % visit.box.columns, visit.box.row + i / visit.box.columns);
                Passage& passage = passages_[&point - order.points.data()];
                if (point.ordinal == visit.ordinal && &order.paths[point.path] == &path) {
                    passage = {&visit.box, nullptr, fresh.empty(), fresh.empty() && latest.empty()};
                    fresh.push_back(&passage);
                }
            }
            if (!fresh.empty()) {
                std::ranges::for_each(latest, [&](Passage* passage) { passage->next = &visit.box; });
                latest = std::move(fresh);
            }
        }
    }

    bool is_quiet_;
    std::vector<Passage> passages_;
};

/// Where the line from the middle of a box to a point leaves it, less an inset.
QPointF exit_towards(const QRectF& box, double inset, QPointF target) {
    const QPointF way = target - box.center();
    const double across = (box.width() / 2 - inset) / std::max(std::abs(way.x()), 1e-6);
    const double down = (box.height() / 2 - inset) / std::max(std::abs(way.y()), 1e-6);
    return box.center() + way * std::min({across, down, 0.5});
}

int figure_pixels(double pitch, int32_t most) {
    constexpr int least = 9;
    const auto digits = double(QString::number(most).size());
    const auto pixels = int(std::min({pitch * 0.32 + 1, (pitch - 5) / (digits * code_advance), 16.0}));
    return pixels >= least ? pixels : pitch - 3 >= least * digits * code_advance && pitch >= 14 ? least : 0;
}

class GridMorph {
public:
    GridMorph(const GridSide& was, const GridSide& is, double progress, double opacity, StepMarks& marks)
        : was_(was), is_(is), progress_(progress), opacity_(opacity), marks_(marks),
          pitch_(mixed(was.place.pitch, is.place.pitch, progress)),
          pixels_(figure_pixels(pitch_, std::max(progress < 1 ? was.order.ordinals : 0, is.order.ordinals))) {}

    void add_points(bool with_links) {
        const auto region = [](const GridSide& side) {
            return QRect(side.corner(), QSize(side.order.across.extent, side.order.down.extent));
        };
        const QRect all = progress_ < 1 ? region(was_).united(region(is_)) : region(is_);
        const auto side = int(std::ceil(std::sqrt(all.width() * double(all.height()) / most_cells)));
        for (int y = all.top(); y <= all.bottom(); y += side) {
            for (int x = all.left(); x <= all.right(); x += side) {
                add_point({x, y}, side, with_links);
            }
        }
    }

private:
    void add_point(QPoint at, int side, bool with_links) {
        const VisitingOrder::Point* old = was_.point(at);
        const VisitingOrder::Point* now = is_.point(at);
        if (!old && !now) {
            return;
        }
        const double gap = pitch_ >= 24 ? 2 : pitch_ >= 6 ? 0.5 : 0;
        const bool is_new = now && (progress_ >= 0.5 || !old);
        const VisitingOrder::Point& shown = is_new || !old ? *now : *old;
        StepMarks::Cell cell{
            .box = mixed(was_.box(at, side), is_.box(at, side), progress_).adjusted(gap, gap, -gap, -gap),
            .fill = blended(old ? was_.fill(*old) : is_.fill(*now), now ? is_.fill(*now) : was_.fill(*old), progress_),
            .number = shown.ordinal + 1,
            .pixels = pixels_,
            .worker = (is_new ? is_ : was_).worker(shown),
            .repeats = shown.repeats,
            .tail = shown.tail,
            .opacity = opacity_ * mixed(old ? 1 : 0, now ? 1 : 0, progress_)};
        if (old && now && old->ordinal >= 0 && now->ordinal >= 0) {
            cell.number = qRound(mixed(old->ordinal, now->ordinal, progress_)) + 1;
        }
        if (with_links) {
            add_link(old ? was_.passage(*old) : Passage(), now ? is_.passage(*now) : Passage(), cell);
        }
        marks_.cells.push_back(std::move(cell));
    }

    /// A link that one side lacks grows out of its store, or shrinks into it.
    void add_link(const Passage& old, const Passage& now, const StepMarks::Cell& cell) {
        const bool was_there = old.next && old.leads && progress_ < 1;
        const bool is_there = now.next && now.leads && progress_ > 0;
        if (!was_there && !is_there) {
            return;
        }
        const auto box_of = [&](const GridSide& side, const OrderBox* box, const OrderBox* otherwise) {
            return box || otherwise ? side.place.box_of(box ? *box : *otherwise) : cell.box;
        };
        const QRectF own = mixed(box_of(was_, old.own, nullptr), box_of(is_, now.own, nullptr), progress_);
        const QRectF next = mixed(box_of(was_, old.next, old.own), box_of(is_, now.next, now.own), progress_);
        const double inset = pitch_ * (pixels_ == 0 ? 0.4 : pitch_ < least_labelled_pitch ? 0.1 : 0.17);
        StepMarks::Link link{exit_towards(own, inset, next.center()), exit_towards(next, inset, own.center()),
                             ink_on(cell.fill)};
        link.is_jump = QLineF(link.from, link.to).length() > pitch_ * 0.9;
        link.colour.setAlphaF(float(cell.opacity * mixed(was_there ? 1 : 0, is_there ? 1 : 0, progress_)));
        marks_.links.push_back(link);
    }

    const GridSide& was_;
    const GridSide& is_;
    double progress_;
    double opacity_;
    StepMarks& marks_;
    double pitch_;
    int pixels_;
};

/// The place of one side's grid at a moment, so that what lies on it moves with its points.
GridPlace moving_place(const GridSide& own, const GridSide& was, const GridSide& is, double progress) {
    const QRectF first = mixed(was.box(own.corner(), 1), is.box(own.corner(), 1), progress);
    return {mixed(was.place.heading, is.place.heading, progress), first.topLeft(), first.width()};
}

void add_outlines(const OrderPanel& panel, const GridPlace& place, double opacity, StepMarks& marks) {
    constexpr double least_outlined_pitch = 4;
    if (opacity <= 0 || place.pitch < least_outlined_pitch) {
        return;
    }
    for (const OrderBox& box : panel.order.vectors) {
        marks.outlines.push_back({OutlineKind::Vector, place.box_of(box), opacity});
    }
    for (const OrderBox& box : panel.boxes) {
        marks.outlines.push_back({OutlineKind::Turn, place.box_of(box), opacity});
    }
    if (panel.typical) {
        marks.outlines.push_back({OutlineKind::Typical, place.box_of(*panel.typical), opacity});
    }
}

void add_words(const OrderPanel& panel, const GridPlace& place, double opacity, StepMarks& marks) {
    const VisitingOrder& order = panel.order;
    const std::string caption =
        panel.caption + (panel.caption.empty() || order.slice.empty() ? "" : ", ") + order.slice;
    marks.headings.push_back(
        {place.heading, QString::fromStdString(panel.name), QString::fromStdString(caption), panel.func, opacity});
    const auto add_axis = [&](const Trace::Dimension& axis, QPointF way, QPointF offset, double room) {
        if (axis.name.empty()) {
            return;
        }
        int every = 1;
        while (every * place.pitch < room) {
            every *= 2;
        }
        for (int32_t i = 0; i < axis.extent; i++) {
            if ((axis.min + i) % every == 0) {
                marks.labels.push_back({place.corner + offset + way * place.pitch * (i + 0.5),
                                        QString::number(axis.min + i).replace('-', u'−'), false, opacity});
            }
        }
    };
    add_axis(order.across, {1, 0}, {0, -10}, order.across.extent > 100 ? 26 : 18);
    add_axis(order.down, {0, 1}, {-11, 0}, 13);
    const auto add_name = [&](const Trace::Dimension& axis, QPointF offset) {
        marks.labels.push_back({place.corner + offset, QString::fromStdString(axis.name).left(3), true, opacity});
    };
    add_name(order.across, {-10, -11});
    add_name(order.down, {-27, std::max(place.pitch / 2, 6.0)});
}

/// From the edge of one cell to that of the other, bowed so that a chain of them stays clear of the figures.
std::vector<QPointF> arc_between(const QRectF& from, const QRectF& to) {
    constexpr int pieces = 16;
    const QLineF chord(from.center(), to.center());
    const QPointF side(chord.dy() / chord.length(), -chord.dx() / chord.length());
    const QPointF bend = chord.center() + side * std::min(from.width() * 0.55 + chord.length() * 0.1, 60.0);
    const QPointF start = exit_towards(from, from.width() * 0.22, bend);
    const QPointF end = exit_towards(to, to.width() * 0.22, bend);
    std::vector<QPointF> points;
    points.reserve(pieces + 1);
    for (int i = 0; i <= pieces; i++) {
        const double t = double(i) / pieces;
        points.push_back(start * (1 - t) * (1 - t) + bend * 2 * t * (1 - t) + end * t * t);
    }
    return points;
}

/// Most of a circle round a cell's figure.
std::vector<QPointF> ring_in(const QRectF& cell) {
    constexpr int pieces = 20;
    std::vector<QPointF> points;
    points.reserve(pieces + 1);
    for (int i = 0; i <= pieces; i++) {
        const double angle = (-0.35 + 1.75 * i / pieces) * std::numbers::pi;
        points.push_back(cell.center() + QPointF(std::cos(angle), std::sin(angle)) * cell.width() * 0.34);
    }
    return points;
}

} // namespace

void add_grid(const PlacedPanel& from, const PlacedPanel& to, double progress, bool is_quiet, StepMarks& marks) {
    const GridSide was(from.panel ? from : to, is_quiet);
    const GridSide is(to.panel ? to : from, is_quiet);
    // One that goes has left before one that comes is seen.
    const double opacity = std::clamp(!to.panel ? 1 - 2 * progress : !from.panel ? 2 * progress - 1 : 1, 0.0, 1.0);
    if (opacity <= 0) {
        return;
    }
    GridMorph(was, is, progress, opacity, marks).add_points(!is_quiet);
    const GridPlace place = moving_place(is, was, is, progress);
    add_words(*(to.panel ? to : from).panel, place, opacity, marks);
    if (from.panel && !is_quiet) {
        add_outlines(*from.panel, moving_place(was, was, is, progress), opacity * (1 - progress), marks);
    }
    if (to.panel && !is_quiet) {
        add_outlines(*to.panel, place, opacity * progress, marks);
    }
}

void add_arrows(const std::vector<BrokenArrow>& arrows, const std::vector<GridPlace>& places, double progress,
                StepMarks& marks) {
    // More than a few from one grid to another would hide both.
    constexpr int most_crossing = 12;
    int crossing = 0;
    for (const BrokenArrow& arrow : arrows) {
        if (arrow.from.panel != arrow.to.panel && ++crossing > most_crossing) {
            continue;
        }
        const QRectF from = places[arrow.from.panel].box_of({arrow.from.column, arrow.from.row});
        const QRectF to = places[arrow.to.panel].box_of({arrow.to.column, arrow.to.row});
        std::vector<QPointF> points = arrow.from == arrow.to ? ring_in(from) : arc_between(from, to);
        points.resize(std::max<size_t>(2, qRound(double(points.size()) * progress)));
        marks.arrows.push_back({std::move(points), arrow.is_told});
        if (arrow.is_told) {
            marks.outlines.push_back({OutlineKind::Told, from, progress});
            marks.outlines.push_back({OutlineKind::Told, to, progress});
        }
    }
    std::ranges::stable_sort(marks.arrows, {}, &StepMarks::Arrow::is_told);
}

} // namespace lw::placing
