#include "views/loops/nest_painter.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/clauses.h"
#include "views/common/text/format.h"
#include "views/loops/device_painter.h"
#include "views/loops/nest_marks.h"
#include "views/loops/nest_subject.h"
#include "views/loops/nest_words.h"
#include "views/loops/text_run.h"
#include "views/loops/turns_painter.h"
#include "views/verdict/verdict.h"

namespace lw {
namespace {

using Item = NestLayout::Item;

void add_stages_in(const Nest::Node& node, std::vector<const Nest::Node*>& stages) {
    if (node.as<Nest::Compute>()) {
        stages.push_back(&node);
    }
    for (const Nest::Node& child : node.children) {
        add_stages_in(child, stages);
    }
}

class NestPainter {
public:
    NestPainter(QPainter& painter, const NestScene& scene)
        : painter_(painter), layout_(scene.layout), times_(scene.times), selection_(scene.selection),
          scrubbable_(scene.scrubbable), hovered_(scene.hovered < 0 ? nullptr : &layout_.items[scene.hovered]),
          point_(scene.point), storing_(scene.storing < 0 ? nullptr : &layout_.items[scene.storing]) {
        for (const Item& item : layout_.items) {
            frame_is_selected_ |= item.kind == NestLayout::Kind::Frame && is_place_selected(item);
        }
    }

    void item(const Item& item) {
        switch (item.kind) {
        case NestLayout::Kind::Frame:
            return item.node->as<Nest::Branch>()   ? branch(item)
                   : item.node->as<Nest::Kernel>() ? kernel(item)
                                                   : frame(item);
        case NestLayout::Kind::Barrier:
            return paint_barrier(painter_, item, look_of(item, false));
        case NestLayout::Kind::Copy:
            return copy(item);
        case NestLayout::Kind::Mark:
            return mark_row(item);
        case NestLayout::Kind::Allocation:
            return allocation(item);
        case NestLayout::Kind::Card:
            return card(item);
        case NestLayout::Kind::Chip:
            return layout_.is_timed ? chip(item) : untimed_chip(item);
        case NestLayout::Kind::Tag:
            return tag(item);
        }
    }

    void rest() {
        QRect row = layout_.idle;
        if (times_.idle.ms > 0) {
            rest_row(row, "hourglass-split", "idle", "threads waiting for work", times_.idle, theme().warn);
            row = layout_.unattributed;
        }
        // A few stray samples are not worth a row here. The profile lists them.
        if (times_.unattributed.share >= 0.01) {
            const char* remark = times_.on_device ? "launches, waits and checks" : "checks, calls and set-up";
            rest_row(row, "three-dots", "other", remark, times_.unattributed, theme().edge);
        }
    }

private:
    bool is_place_selected(const Item& item) const {
        return item.node->place && selection_.current().place == item.node->place;
    }
    const RunPoint::Loop* turn_of(const Item& item) const {
        return point_ ? point_->loop_at(item.node->place) : nullptr;
    }
    QColor color_of(const Item& item) const { return selection_.roster().color(item.node->func); }

    void outline(const QRectF& box, const QPen& pen, double radius) {
        const double inset = pen.widthF() / 2;
        painter_.setPen(pen);
        painter_.setBrush(Qt::NoBrush);
        painter_.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius);
    }

    DeviceLook look_of(const Item& item, bool selected) const { return {color_of(item), selected, &item == hovered_}; }

    void kernel(const Item& item) {
        const bool selected = selection_.covers(item.node->stage) && !frame_is_selected_;
        paint_kernel(painter_, item, look_of(item, selected));
        time(item, selected);
    }

    void copy(const Item& item) {
        const bool selected = item.node->func && selection_.current().func == item.node->func && !frame_is_selected_;
        paint_copy(painter_, item, look_of(item, selected));
        time(item, false);
    }

    void frame(const Item& item) {
        const Nest::Loop& loop = *item.node->as<Nest::Loop>();
        const bool selected = is_place_selected(item);
        const bool parallel = loop.kind == LoopKind::Parallel;
        if (parallel) {
            paint_box(painter_, item.box.translated(6, 6), theme().pane, theme().tint(theme().edge, 0.55), 5);
            paint_box(painter_, item.box.translated(3, 3), theme().pane, theme().edge, 5);
        }
        const QColor edge = parallel ? theme().muted : theme().edge;
        paint_box(painter_, item.box, theme().tint(theme().raised, 0.45), edge, 5);
        if (is_gpu(loop.kind)) {
            outline(item.box.adjusted(2, 2, -2, -2), QPen(theme().tint(edge, 0.6)), 3);
        }
        if (selected || &item == hovered_) {
            paint_box(painter_, item.header.adjusted(1, 1, -1, item.folded ? -1 : -3),
                      selected ? theme().selection : theme().tint(theme().edge, 0.16), Qt::transparent, 4);
        }
        if (selected) {
            outline(item.box, QPen(theme().accent, 2), 5);
        }
        frame_header(item, loop);
        time(item, selected);
    }

    /// The branch that runs has the outline of a loop, and the others fade.
    void branch(const Item& item) {
        const Nest::Branch& branch = *item.node->as<Nest::Branch>();
        const bool selected = is_place_selected(item);
        const QColor fill = theme().tint(theme().raised, &item == hovered_ ? 1 : branch.taken ? 0.45 : 0);
        paint_box(painter_, item.box, fill, theme().tint(theme().edge, branch.taken ? 1 : 0.45), 5);
        if (selected) {
            outline(item.box, QPen(theme().accent, 2), 5);
        }
        const double middle = item.header.top() + 16;
        if (!item.node->children.empty()) {
            paint_chevron(painter_, {item.header.left() + 12.0, middle}, item.folded);
        }
        paint_icon(painter_, QRect(item.header.left() + 23, item.header.top() + 9, 14, 14),
                   branch.taken ? "signpost-split-fill" : "signpost-split",
                   branch.taken ? color_of(item) : theme().edge);
        TextRun run(painter_, item.header.left() + 43, item.header.right() - 9, middle);
        run.add_right(qt(std::string(branch_remark(branch))), ui_font(11), branch.taken ? theme().good : theme().faint,
                      4);
        run.add(qt(branch.keyword), code_font(13), theme().keyword, 7);
        run.add(qt(branch.condition), code_font(12, branch.taken ? QFont::Bold : QFont::Normal),
                branch.taken ? theme().text : theme().muted, 10);
        if (branch.failure) {
            run.add(qt("fails: " + *branch.failure), ui_font(11), theme().muted);
        } else {
            run.add_right(qt(item.node->name) + ",", ui_font(11), theme().faint);
        }
        time(item, selected);
    }

    void mark_row(const Item& item) {
        const Nest::Mark& mark = *item.node->as<Nest::Mark>();
        const bool selected = item.node->span && selection_.current().span == item.node->span;
        if (selected || &item == hovered_) {
            paint_box(painter_, item.box, selected ? theme().selection : theme().tint(color_of(item)),
                      selected ? theme().accent : Qt::transparent, 3);
        }
        const char* icon_name = mark.keyword == "async"     ? "shuffle"
                                : mark.keyword == "memoize" ? "archive"
                                                            : "fast-forward";
        paint_icon(painter_, QRect(item.box.left() + 9, item.box.top() + 3, 14, 14), icon_name, color_of(item));
        mark_words(mark, item.box.adjusted(31, 0, -4, 0));
    }

    void mark_words(const Nest::Mark& mark, const QRect& row) {
        TextRun run(painter_, row.left(), row.right(), QRectF(row).center().y());
        run.add(qt(mark.keyword), code_font(11), theme().keyword, 7);
        const bool is_code = mark.keyword == "where";
        run.add(qt(mark.text), is_code ? code_font(11) : ui_font(11), is_code ? theme().text : theme().muted);
    }

    void frame_header(const Item& item, const Nest::Loop& loop) {
        const double middle = item.header.top() + (item.folded ? 16 : 15.5);
        paint_chevron(painter_, {item.header.left() + 12.0, middle}, item.folded);
        paint_loop_icon(painter_, {item.header.left() + 30.0, middle}, loop);

        const LoopWords words = loop_words(*item.node, item.kind);
        const QFont trips_font = ui_font(12, QFont::DemiBold);
        const double pill = words.trips.isEmpty() ? 0 : std::ceil(TextRun::width_of(words.trips, trips_font)) + 12;
        TextRun title(painter_, item.header.left() + 43, item.header.right() - pill - 6, middle + 0.5);
        title.add(words.keyword, code_font(13), theme().keyword, 6);
        title.add(words.name, code_font(13, QFont::Bold), theme().text, 7);
        const QRectF trips(qRound(title.left()), qRound(middle - 9.5), pill, 19);
        paint_box(painter_, trips, theme().tint(theme().edge, 0.28), Qt::transparent, 3);
        TextRun(painter_, trips.left() + 6, trips.right(), middle).add(words.trips, trips_font, theme().text);
        mark_handle(item, trips.left() + 5, trips.right() - 4, trips.bottom() - 3);

        TextRun run(painter_, trips.right() + 9, item.header.right() - 9, middle);
        if (const RunPoint::Loop* turn = turn_of(item)) {
            paint_turns(painter_, {run.left(), middle - 9, run.room() + 3, 18}, loop, turn, color_of(item));
        } else if (item.folded) {
            folded_stages(item, run, middle);
        } else {
            if (loop.outermost && loop.kind != LoopKind::GpuBlock && run.fits(qt(item.node->name), code_font(11), 14)) {
                paint_swatch(painter_, {run.left() + 4.5, middle}, color_of(item));
                run.skip(14);
                run.add(qt(item.node->name), code_font(11), theme().muted, 10);
            }
            frame_remark(loop, run);
        }
    }

    void frame_remark(const Nest::Loop& loop, TextRun& run) {
        const QString remark = clauses_that_fit(qt(loop_remark(loop)), ui_font(11), run.room());
        if (loop.kind == LoopKind::Parallel && times_.threads > 0) {
            const QString threads = "on " + format_count(times_.threads, "thread");
            if (run.add_right(remark.isEmpty() ? threads : remark + ", " + threads, ui_font(11), theme().muted)) {
                return;
            }
        }
        run.add_right(remark.isEmpty() && !loop.guests.empty() ? "shared" : remark, ui_font(11), theme().muted);
    }

    /// What a folded loop hides: a swatch for each stage, then the name of the loop's own.
    void folded_stages(const Item& item, TextRun& run, double middle) {
        std::vector<const Nest::Node*> stages;
        add_stages_in(*item.node, stages);
        for (const Nest::Node* stage : stages) {
            if (run.room() >= 9) {
                paint_swatch(painter_, {run.left() + 4.5, middle}, selection_.roster().color(stage->func));
                run.skip(11);
            }
        }
        run.skip(3);
        run.add(qt(item.node->name), code_font(11), theme().muted, 6);
        const QString more = QString("and %1 more").arg(stages.size() - 1);
        if (stages.size() > 1 && run.fits(more, ui_font(11))) {
            run.add(more, ui_font(11), theme().faint);
        }
    }

    void allocation(const Item& item) {
        const Nest::Allocation& storage = *item.node->as<Nest::Allocation>();
        const bool selected = selection_.current().func == item.node->func && !frame_is_selected_;
        if (selected || &item == hovered_) {
            paint_box(painter_, item.box, selected ? theme().selection : theme().tint(color_of(item)), Qt::transparent,
                      3);
        }
        QPen pen(selected ? theme().accent : theme().tint(color_of(item), 0.75));
        if (!storage.callers) {
            pen.setDashPattern({3, 2});
            pen.setCapStyle(Qt::FlatCap);
        }
        outline(item.box, pen, 3);

        TextRun notes(painter_, item.box.left() + 31, item.box.right() - 7, item.header.bottom() + 6);
        notes.add(qt(list_text(storage.notes)), ui_font(11), theme().muted);

        const double middle = QRectF(item.header).center().y();
        paint_rows(painter_, {item.box.left() + 16.0, middle}, storage, color_of(item));
        TextRun run(painter_, item.box.left() + 31, item.box.right() - 7, middle - 0.5);
        run.add_right(storage.bytes ? format_bytes(*storage.bytes) : "size varies", ui_font(11, QFont::Medium),
                      theme().text);
        const bool roomy = item.box.width() >= 340;
        run.add(qt(item.node->name), code_font(12, selected ? QFont::Bold : QFont::Medium), theme().text, 9);
        run.skip_to(roomy ? item.box.left() + 106 : 0);
        // Where it lies says more than its shape.
        if (run.fits(shape_text(storage), code_font(11), TextRun::width_of(home_word(storage), ui_font(11)) + 8)) {
            run.add(shape_text(storage), code_font(11), theme().muted, 8);
        }
        run.skip_to(roomy ? item.box.left() + 186 : 0);
        if (storage.folded && run.room() >= 10) {
            paint_icon(painter_, QRect(qRound(run.left()), qRound(middle - 6), 12, 12), "arrow-clockwise",
                       theme().muted);
            run.skip(15);
        }
        const QString home = qt(home_remark(storage));
        const QString note = storage.folded ? fold_text(storage) : storage.callers ? "the caller's" : home;
        for (const QString& text : {note, storage.folded ? QString("folded") : home_word(storage)}) {
            if (run.fits(text, ui_font(11))) {
                run.add(text, ui_font(11), theme().muted);
                break;
            }
        }
    }

    void card(const Item& item) {
        const bool stacked = item.fit == NestLayout::Fit::Stacked;
        const bool selected = selection_.covers(item.node->stage) && !frame_is_selected_;
        const QColor color = color_of(item);
        const QColor fill = selected ? theme().selection : theme().tint(color, &item == hovered_ ? 0.17 : 0.1);
        paint_box(painter_, item.box, fill, theme().tint(color, 0.3), 4);
        if (selected || &item == storing_) {
            outline(item.box, QPen(selected ? theme().accent : theme().text, 2), 4);
        }
        painter_.save();
        painter_.setClipRect(QRect(item.box.topLeft(), QSize(metrics::stripe, item.box.height())), Qt::IntersectClip);
        paint_box(painter_, item.box, color, Qt::transparent, 3);
        painter_.restore();

        const auto* top = item.timed->as<Nest::Loop>();
        const Nest::Compute& compute = *item.node->as<Nest::Compute>();
        const std::string& work = top ? top->work : compute.work;
        const QString remark = qt(work.empty() ? compute.remark : work);
        const double middle = QRectF(item.header).center().y();
        const double offset = stacked || remark.isEmpty() ? 0 : 9;
        const double left = item.header.left() + 13;
        TextRun title(painter_, left, item.header.right() - 3, middle - offset + 0.5);
        title.add(qt(item.node->name), code_font(13, QFont::Bold), theme().text, 9);
        if (&item == storing_) {
            title.add_right("storing  ", ui_font(11, QFont::DemiBold), theme().text);
        }
        TextRun below(painter_, left, item.header.right() - 2, middle + offset);
        TextRun& run = stacked ? title : below;
        const QString clauses = clauses_that_fit(remark, ui_font(11), run.room());
        run.add(clauses.isEmpty() ? remark : clauses, ui_font(11), theme().muted);

        const std::vector<Nest::Mark>& marks = compute.marks;
        const int height = NestLayout::note_height;
        QRect row(item.box.left() + 13, item.box.bottom() - 2 - static_cast<int>(marks.size()) * height,
                  item.box.width() - 19, height);
        for (const Nest::Mark& mark : marks) {
            if (mark.keyword == "idle") {
                paint_idle_threads(painter_, row, qt(mark.text), compute.busy_share, color);
            } else {
                mark_words(mark, row);
            }
            row.translate(0, height);
        }
        time(item, selected);
    }

    void chip(const Item& item) {
        const bool stacked = item.fit == NestLayout::Fit::Stacked;
        const bool compact = item.fit == NestLayout::Fit::Compact;
        const Nest::Loop& loop = *item.node->as<Nest::Loop>();
        const bool vector = loop.kind == LoopKind::Vector;
        const QColor color = color_of(item);
        const QColor edge = vector ? theme().tint(color, 0.7) : theme().edge;
        paint_box(painter_, item.box, vector ? theme().tint(color, 0.12) : theme().pane,
                  &item == hovered_ ? theme().text : edge, vector ? 3 : 4);
        // One double outline is enough for a card.
        if (is_gpu(loop.kind) && layout_.items[item.parent].kind == NestLayout::Kind::Card) {
            outline(item.box.adjusted(2, 2, -2, -2), QPen(theme().tint(edge, 0.4)), 2);
        }
        if (is_place_selected(item)) {
            outline(item.box, QPen(theme().accent, 2), 4);
        }

        const bool serial = loop.kind == LoopKind::Serial;
        const double left = item.header.left() + (compact ? 7 : 8);
        const double middle = QRectF(item.header).center().y();
        const double first = middle - (!stacked ? (serial ? 8.5 : 6.5) : serial ? 0 : 5);
        TextRun run(painter_, left, item.header.right(), first);
        if (serial && !compact) {
            paint_icon(painter_, QRect(qRound(run.left()) - 1, qRound(first) - 6, 12, 12), "arrow-repeat",
                       theme().muted);
            run.skip(15);
        }
        const LoopWords words = loop_words(*item.node, item.kind);
        run.add(words.keyword, code_font(), theme().keyword, 5);
        run.add(words.name, code_font(12, QFont::Bold), theme().text, 5);
        const double trips_left = run.left();
        run.add(words.trips, code_font(12, QFont::Bold), theme().text, 8);
        mark_handle(item, trips_left, run.left() - 8, first + 6);

        const QRectF strip(left, qRound(middle + (stacked ? 5 : 4)), item.header.width() - (compact ? 14 : 16),
                           stacked ? 5 : 7);
        const int64_t trips = loop.trips.value_or(0);
        const QString points = loop.points ? format_count(*loop.points, "point") : "";
        if (vector) {
            paint_lanes(painter_, strip, trips, loop.points.value_or(trips), color);
        } else if (is_gpu(loop.kind)) {
            paint_threads(painter_, strip, loop.block_extent.value_or(trips), trips, color);
        } else if (!serial) {
            paint_ticks(painter_, strip, trips, color);
        } else if (stacked) {
            TextRun(painter_, run.left(), item.header.right() - 7, first).add_right(points, ui_font(11), theme().faint);
        } else {
            TextRun below(painter_, left, item.header.right() - 2, middle + 9);
            below.add(below.fits(points, ui_font(11)) ? points : "", ui_font(11), theme().muted);
        }
    }

    void untimed_chip(const Item& item) {
        const Nest::Loop& loop = *item.node->as<Nest::Loop>();
        paint_box(painter_, item.box, theme().pane, &item == hovered_ ? theme().text : theme().edge, 4);
        if (is_place_selected(item)) {
            outline(item.box, QPen(theme().accent, 2), 4);
        }
        const double middle = QRectF(item.box).center().y();
        TextRun run(painter_, item.box.left() + 8, item.box.right() - 3, middle);
        if (loop.kind == LoopKind::Serial) {
            paint_icon(painter_, QRect(item.box.left() + 7, qRound(middle) - 6, 12, 12), "arrow-repeat", theme().muted);
            run.skip(15);
        }
        const LoopWords words = loop_words(*item.node, item.kind);
        run.add(words.keyword, code_font(), theme().keyword, 5);
        run.add(words.name, code_font(12, QFont::Bold), theme().text, 5);
        const double trips_left = run.left();
        run.add(words.trips, code_font(12, QFont::Bold), theme().text, 10);
        mark_handle(item, trips_left, run.left() - 10, middle + 6);
        paint_turns(painter_, {run.left(), middle - 9, run.room(), 18}, loop, turn_of(item), color_of(item));
    }

    void mark_handle(const Item& item, double left, double right, double top) {
        for (int x = qRound(left); scrubbable_.contains(item.node->key) && x < right - 1; x += 3) {
            painter_.fillRect(x, qRound(top), 1, 1, theme().accent);
        }
    }

    void tag(const Item& item) {
        const Item& card = layout_.items[item.parent];
        if ((&item - 1)->kind != NestLayout::Kind::Tag) {
            // Where the first name is too long to stand beside the word, it has the next row.
            const bool is_beside = item.box.left() > card.box.left() + NestLayout::tag_indent;
            TextRun(painter_, card.box.left() + 13, card.box.right(), item.box.top() + (is_beside ? 9 : -12))
                .add("inlined", ui_font(11), theme().faint);
        }
        const bool selected =
            subject_of(item, selection_.roster()).func == selection_.current().func && selection_.current();
        const QColor edge = &item == hovered_ ? theme().text : theme().tint(theme().edge, 0.6);
        paint_box(painter_, item.box, selected ? theme().selection : theme().pane, selected ? theme().accent : edge, 9);
        TextRun(painter_, item.box.left() + 7, item.box.right() - 2, item.box.top() + 9)
            .add(qt(std::string(item.inlined)), code_font(11), selected ? theme().text : theme().muted);
    }

    void time(const Item& item, bool selected) {
        const NestTimes::Row* row = times_.find(*item.timed);
        if (!row) {
            return;
        }
        const QRect cell = layout_.time_cell(item);
        if (selected) {
            const bool is_card = item.kind == NestLayout::Kind::Card;
            const QRect plate = cell.adjusted(-7, is_card ? -5 : 0, 7, is_card ? 5 : 0);
            paint_box(painter_, plate, theme().selection, Qt::transparent, 4);
            painter_.fillRect(item.box.right(), cell.center().y(), plate.left() - item.box.right(), 1, theme().accent);
        }
        const bool strong = item.kind == NestLayout::Kind::Card || item.folded || item.node->as<Nest::Kernel>();
        const QRectF bar = figures(cell, *row, strong, times_.change_of(*item.node));
        for (const NestTimes::Segment& segment : row->segments) {
            const QColor color = times_.stale ? theme().edge : selection_.roster().color(segment.func);
            paint_box(painter_, span_of(bar, segment), theme().tint(color, strong && !times_.stale ? 1 : 0.68),
                      Qt::transparent, 1.5);
        }
    }

    /// Draws the time, the share or a clear change, and an empty bar, which it returns.
    QRectF figures(const QRect& cell, const NestTimes::Row& row, bool strong, const TimeChange* change = nullptr) {
        const QFont font = ui_font(12, strong ? QFont::DemiBold : QFont::Normal);
        const QColor color = times_.stale ? theme().edge : strong ? theme().text : theme().muted;
        TextRun run(painter_, cell.left(), cell.right() + 1, cell.top() + 9);
        if (row.apart) {
            TextRun line(painter_, cell.left(), cell.right() + 1, cell.top() + 13.5);
            line.add_right("apart", ui_font(11), times_.stale ? theme().edge : theme().faint, 0);
            line.add(format_time(row.ms), font, color);
            return {};
        }
        if (row.ms > 0) {
            if (change && change->verdict != TimeChange::Verdict::WithinNoise) {
                paint_change(painter_, {cell.left(), cell.top(), cell.width() + 1, 18}, *change, QFont::DemiBold);
            } else {
                run.add_right(format_share(row.share), font, color, 0);
            }
            run.add(format_time(row.ms), font, color);
        } else {
            run.add("no samples", ui_font(11), times_.stale ? theme().edge : theme().faint);
        }
        const QRectF bar(cell.left(), cell.top() + 19, cell.width(), 8);
        paint_box(painter_, bar, theme().tint(theme().line, 0.8), Qt::transparent, 2);
        return bar;
    }

    /// In whole pixels, with a gap before the next segment where it can spare one.
    static QRectF span_of(const QRectF& bar, const NestTimes::Segment& segment) {
        const double left = std::min(std::round(segment.begin * bar.width()), bar.width() - 1);
        const double width = std::round(segment.end * bar.width()) - left;
        return {bar.left() + left, bar.top(), width > 3 ? width - 1 : std::max(width, 1.0), bar.height()};
    }

    void rest_row(const QRect& row, const QString& icon_name, const QString& name, const QString& remark,
                  const NestTimes::Row& time, const QColor& color) {
        const double middle = row.top() + 16;
        paint_icon(painter_, QRect(row.left() + 7, row.top() + 9, 14, 14), icon_name, color);
        TextRun run(painter_, row.left() + 29, row.right(), middle);
        run.add(name, code_font(13, QFont::Bold), theme().text, 10);
        run.add(remark, ui_font(11), theme().muted);
        const QRectF bar = figures({layout_.times.left(), row.top(), layout_.times.width(), row.height()}, time, true);
        paint_hatched(painter_, span_of(bar, time.segments[0]), times_.stale ? theme().edge : color);
    }

    QPainter& painter_;
    const NestLayout& layout_;
    const NestTimes& times_;
    const Selection& selection_;
    const std::set<std::string>& scrubbable_;
    const Item* hovered_;
    const RunPoint* point_;
    const Item* storing_;
    /// Then the stage's card stays plain, so that it is clear which of the two was chosen.
    bool frame_is_selected_ = false;
};

} // namespace

void paint_nest(QPainter& painter, const NestScene& scene, const QRect& exposed) {
    painter.setRenderHint(QPainter::Antialiasing);
    NestPainter nest(painter, scene);
    for (const Item& item : scene.layout.items) {
        if (item.box.bottom() + metrics::gap >= exposed.top() && item.box.top() <= exposed.bottom()) {
            nest.item(item);
        }
    }
    nest.rest();
}

} // namespace lw
