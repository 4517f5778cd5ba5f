#include "views/threads/threads_drawing.h"

#include "views/canvas/drawing.h"
#include "views/common/selection/kept_selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QFontMetricsF>

#include <algorithm>
#include <array>
#include <set>

namespace lw {
namespace {

using Block = ThreadsLayout::Block;

constexpr double summary_middle = 16;
constexpr double label_height = 16;
constexpr double hatch_pitch = 6;
constexpr Qt::Alignment from_left = Qt::AlignLeft | Qt::AlignVCenter;
constexpr Qt::Alignment from_right = Qt::AlignRight | Qt::AlignVCenter;

double advance_of(const QString& text, const QFont& font) {
    return QFontMetricsF(font).horizontalAdvance(text);
}

void draw_hatching(Drawing& drawing, const QRectF& box, const QColor& colour, double pitch) {
    drawing.push_clip(box);
    const int strokes = static_cast<int>((box.width() + box.height()) / pitch) + 1;
    for (int stroke = 0; stroke < strokes; stroke++) {
        const QPointF top(box.left() + pitch * stroke, box.top());
        drawing.line(std::array{top, top + QPointF(-box.height(), box.height())}, colour);
    }
    drawing.pop_clip();
}

class ThreadsDrawer {
public:
    ThreadsDrawer(Drawing& drawing, const ThreadsScene& scene)
        : drawing_(drawing), scene_(scene), timeline_(scene.timeline), layout_(scene.layout) {}

    void draw() {
        draw_summary();
        draw_lanes();
        for (const Block& block : layout_.blocks) {
            draw_block(block);
        }
        if (scene_.pointed) {
            drawing_.outline(scene_.pointed->box.adjusted(-1, -1, 1, 1), theme().text, 2);
        }
        draw_axis();
        draw_legend();
    }

private:
    void draw_summary() {
        const QString time = format_time(scene_.pointed ? duration_ms(timeline_, *scene_.pointed) : timeline_.total_ms);
        const QFont strong = ui_font(12, QFont::DemiBold);
        drawing_.text({metrics::padding, summary_middle}, from_left, time, strong, theme().text);
        const double left = metrics::padding + advance_of(time, strong) + metrics::gap;
        const double right = scene_.pointed ? layout_.plot.right() : draw_idle_share() - metrics::gap;
        const QString words = scene_.pointed ? describe_block(timeline_, *scene_.pointed) : summary();
        drawing_.text({left, summary_middle}, from_left,
                      QFontMetricsF(ui_font()).elidedText(words, Qt::ElideRight, right - left), ui_font(),
                      theme().muted);
    }

    QString summary() const {
        if (timeline_.recorded_ms < timeline_.total_ms) {
            return QString("only the first %1 fit").arg(format_time(timeline_.recorded_ms));
        }
        return QString::fromStdString(summary_of(timeline_));
    }

    /// Gives its left end.
    double draw_idle_share() {
        const QString words = format_share(timeline_.idle_share) + " idle";
        drawing_.text({layout_.plot.right(), summary_middle}, from_right, words, ui_font(), theme().text);
        const QRectF swatch(layout_.plot.right() - advance_of(words, ui_font()) - 16, summary_middle - 5, 10, 10);
        draw_hatching(drawing_, swatch, theme().warn, 4);
        drawing_.outline(swatch, theme().warn, 2);
        return swatch.left();
    }

    /// Each lane is idle wherever no block covers it.
    void draw_lanes() {
        const double pitch = layout_.plot.height() / static_cast<double>(layout_.lanes.size());
        double named_until = -1;
        for (size_t lane = 0; lane < layout_.lanes.size(); lane++) {
            const QRectF& row = layout_.lanes[lane];
            drawing_.fill(row, theme().tint(theme().warn, 0.05));
            draw_hatching(drawing_, row, theme().tint(theme().warn, 0.3), hatch_pitch);
            if (pitch >= 11 || row.center().y() >= named_until) {
                const bool is_pointed = scene_.pointed && scene_.pointed->lane == static_cast<int>(lane);
                drawing_.text({row.left() - metrics::gap, row.center().y()}, from_right,
                              QString::fromStdString(timeline_.lanes[lane].name), ui_font(10),
                              is_pointed ? theme().text : theme().faint);
                named_until = row.center().y() + 14;
            }
        }
    }

    void draw_block(const Block& block) {
        const Timeline::Work& work = timeline_.works[block.work];
        QRectF box = block.box;
        if (work.is_wait()) {
            if (box.width() >= 2) {
                drawing_.fill({box.left(), box.center().y() - 1, box.width(), 2}, theme().warn);
            }
            return;
        }
        if (block.bars > 1) {
            box.setTop(box.bottom() - std::max(box.height() * block.busy, 1.0));
        } else if (box.width() >= 3) {
            // A hairline tells it from the next.
            drawing_.fill(box, theme().pane);
            box.setRight(box.right() - 1);
        }
        if (block.bars == 1 && box.height() >= 2 * label_height && box.width() >= 9) {
            draw_label(block, {box.topLeft(), QSizeF(box.width(), label_height)});
            box.setTop(box.top() + label_height);
        }
        draw_bands(work, scene_.shares[block.work], box);
    }

    bool is_selected(const Timeline::Work& work) const {
        return work.place && work.place == scene_.selection.current().place;
    }

    void draw_label(const Block& block, const QRectF& box) {
        const Timeline::Work& work = timeline_.works[block.work];
        const Timeline::Bar& bar = timeline_.lanes[block.lane].bars[block.first_bar];
        drawing_.fill(
            box, theme().tint(is_selected(work) ? theme().accent : scene_.selection.roster().color(work.func), 0.25));
        const QString name = QString::fromStdString(work.label);
        const QString turn = bar.turns > 0 ? QString::number(bar.first_turn) : QString();
        const QString stage = work.stage && bar.turns > 0
                                  ? QString::fromStdString(scene_.selection.roster().stages[work.stage].name)
                                  : QString();
        const QFont font = code_font(10);
        for (const QString& words :
             {(stage + ' ' + name + ' ' + turn).trimmed(), (name + ' ' + turn).trimmed(), turn}) {
            if (!words.isEmpty() && advance_of(words, font) + 4 <= box.width()) {
                const double inset = std::min(4.0, (box.width() - advance_of(words, font)) / 2);
                drawing_.text({box.left() + inset, box.center().y()}, from_left, words, font, theme().text);
                return;
            }
        }
    }

    /// One above the other, since the stages of a task take turns many times and have no place in time.
    void draw_bands(const Timeline::Work& work, const std::vector<StageShare>& shares, const QRectF& box) {
        const KeptSelection& selection = scene_.selection;
        double done = 0;
        for (const StageShare& part : shares) {
            const bool stands_back = selection.current() && !is_selected(work) && !selection.involves(part.func);
            const QRectF band(box.left(), box.top() + done * box.height(), box.width(), part.share * box.height());
            drawing_.fill(band, theme().tint(selection.roster().color(part.func), stands_back ? 0.4 : 0.9));
            done += part.share;
        }
    }

    void draw_axis() {
        const double top = layout_.plot.bottom() + 2;
        const QFont font = ui_font(10);
        for (const ThreadsLayout::Mark& mark : layout_.marks) {
            drawing_.fill({mark.x, top, 1, 3}, theme().edge);
            const double half = advance_of(mark.text, font) / 2;
            drawing_.text({std::min(mark.x, scene_.size.width() - half - 4), top + 4}, Qt::AlignHCenter | Qt::AlignTop,
                          mark.text, font, theme().faint);
        }
    }

    std::vector<FuncId> funcs_in_sight() const {
        std::set<std::pair<int, FuncId>> found;
        for (const Block& block : scene_.pointed ? std::span(&*scene_.pointed, 1) : std::span(layout_.blocks)) {
            for (const StageShare& part : scene_.shares[block.work]) {
                if (part.func && !timeline_.works[block.work].is_wait()) {
                    found.emplace(scene_.selection.roster().funcs[part.func].slot, part.func);
                }
            }
        }
        std::vector<FuncId> funcs;
        funcs.reserve(found.size());
        for (const auto& [slot, func] : found) {
            funcs.push_back(func);
        }
        return funcs;
    }

    /// In as many lines as there is room for.
    void draw_legend() {
        constexpr double line_height = 18;
        constexpr double room_for_rest = 28;
        const QFont font = code_font(11);
        const std::vector<FuncId> funcs = funcs_in_sight();
        QPointF at(metrics::padding, layout_.plot.bottom() + 32);
        for (size_t index = 0; index < funcs.size(); index++) {
            const QString name = QString::fromStdString(scene_.selection.roster().funcs[funcs[index]].name);
            const double width = 13 + advance_of(name, font);
            const bool is_last_line = at.y() + 1.5 * line_height > scene_.size.height();
            if (at.x() + width + (is_last_line && index + 1 < funcs.size() ? room_for_rest : 0) >
                layout_.plot.right()) {
                if (is_last_line) {
                    drawing_.text(at, from_left, QString("+%1").arg(funcs.size() - index), ui_font(11), theme().faint);
                    return;
                }
                at = {metrics::padding, at.y() + line_height};
            }
            drawing_.fill({at.x(), at.y() - 4.5, 9, 9}, scene_.selection.roster().color(funcs[index]), 2);
            drawing_.text(at + QPointF(13, 0), from_left, name, font,
                          scene_.selection.involves(funcs[index]) ? theme().text : theme().muted);
            at.rx() += width + metrics::padding;
        }
    }

    Drawing& drawing_;
    const ThreadsScene& scene_;
    const Timeline& timeline_;
    const ThreadsLayout& layout_;
};

} // namespace

void draw_threads(Drawing& drawing, const ThreadsScene& scene) {
    ThreadsDrawer(drawing, scene).draw();
}

double duration_ms(const Timeline& timeline, const ThreadsLayout::Block& block) {
    const std::vector<Timeline::Bar>& bars = timeline.lanes[block.lane].bars;
    return bars[block.first_bar + block.bars - 1].end_ms - bars[block.first_bar].begin_ms;
}

QString describe_block(const Timeline& timeline, const ThreadsLayout::Block& block) {
    if (block.bars == 1) {
        return QString::fromStdString(title_of(timeline, timeline.lanes[block.lane].bars[block.first_bar]));
    }
    return QString("%1, %2 busy: %3")
        .arg(format_count(block.bars, "piece"), format_heat(block.busy),
             QString::fromStdString(timeline.works[block.work].title));
}

} // namespace lw
