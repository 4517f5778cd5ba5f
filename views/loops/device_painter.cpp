#include "views/loops/device_painter.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/loops/nest_marks.h"
#include "views/loops/nest_words.h"
#include "views/loops/text_run.h"

namespace lw {
namespace {

/// Figures stand out from their nouns: "32 × 8" and "threads".
void write_launch(TextRun& run, const Nest::Kernel& kernel) {
    const std::vector<std::string> clauses = launch_clauses(kernel);
    const bool roomy = run.fits(qt(list_text(clauses)), ui_font(11, QFont::DemiBold), 12);
    for (const std::string& clause : clauses) {
        const QString text = roomy ? qt(clause) : qt(clause).replace(" × ", "×");
        if (run.fits(text, ui_font(11, QFont::Medium))) {
            run.add(text.section(' ', 0, -2), ui_font(11, QFont::DemiBold), theme().text, 3);
            run.add(text.section(' ', -1), ui_font(11), theme().muted, roomy ? 13 : 7);
        }
    }
}

} // namespace

void paint_kernel(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look) {
    const Nest::Kernel& kernel = *item.node->as<Nest::Kernel>();
    const QColor edge = look.selected ? theme().accent : theme().muted;
    paint_box(painter, item.box, theme().tint(theme().edge, look.hovered ? 0.24 : 0.16), edge, 6);

    const double middle = item.header.top() + 16;
    paint_chevron(painter, {item.header.left() + 12.0, middle}, item.folded);
    paint_icon(painter, QRect(item.header.left() + 22, item.header.top() + 8, 16, 16), "gpu-card", theme().text);
    TextRun title(painter, item.header.left() + 43, item.header.right() - 9, middle);
    title.add("kernel", code_font(13), theme().keyword, 8);
    paint_swatch(painter, {title.left() + 4.5, middle}, look.color);
    title.skip(14);
    title.add(qt(item.node->name), code_font(13, QFont::Bold), theme().text, 10);
    if (const Nest::Count threads = kernel.threads_per_block(); threads && kernel.threads.size() > 1) {
        title.add_right(format_count(*threads, "thread") + " a block", ui_font(11), theme().muted);
    }

    const bool roomy = item.header.width() >= 380;
    TextRun sizes(painter, item.header.left() + (roomy ? 43 : 9), item.header.right() - 3, middle + 20);
    write_launch(sizes, kernel);
}

void paint_barrier(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look) {
    const QRect& box = item.box;
    const int middle = box.top() + box.height() / 2;
    const QColor ink = look.hovered ? theme().text : theme().muted;
    const QString remark = qt(std::string(barrier_remark(*item.node->as<Nest::Barrier>())));
    TextRun run(painter, box.left() + 22, box.right() - 20, middle);
    run.add("barrier", code_font(11, QFont::Medium), theme().keyword, 7);
    if (run.fits(remark, ui_font(11))) {
        run.add(remark, ui_font(11), theme().muted, 7);
    }
    const int resumes = qRound(run.left());
    painter.fillRect(box.left(), middle - 1, 15, 2, ink);
    painter.fillRect(resumes, middle - 1, box.right() - resumes, 2, ink);
    for (const int end : {box.left(), box.right() - 1}) {
        painter.fillRect(end, middle - 5, 2, 10, ink);
    }
}

void paint_copy(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look) {
    constexpr double tip = 9;
    const Nest::Copy& copy = *item.node->as<Nest::Copy>();
    const bool to_device = copy.to == MemorySide::Device;
    const QRectF box = QRectF(item.box).adjusted(0.5, 0.5, -0.5, -0.5);
    const double tail = to_device ? box.left() : box.right();
    const double head = to_device ? box.right() : box.left();
    const double neck = head + (to_device ? -tip : tip);
    const double middle = box.center().y();
    const QPointF corners[] = {
        {tail, box.top()}, {neck, box.top()}, {head, middle}, {neck, box.bottom()}, {tail, box.bottom()}};
    painter.setPen(look.selected ? theme().accent : look.hovered ? theme().text : theme().edge);
    painter.setBrush(look.selected ? theme().selection : theme().raised);
    painter.drawPolygon(corners, 5);

    paint_icon(painter, QRect(item.box.left() + 10, qRound(middle) - 7, 14, 14),
               to_device ? "box-arrow-in-right" : "box-arrow-left", item.node->func ? look.color : theme().muted);
    TextRun run(painter, box.left() + 31, box.right() - (to_device ? 14 : 7), middle);
    run.add_right(copy.bytes ? format_bytes(*copy.bytes) : "size varies", ui_font(11, QFont::Medium), theme().text);
    run.add("copy", code_font(), theme().keyword, 7);
    run.add(qt(item.node->name), code_font(12, QFont::Bold), theme().text, 8);
    run.add(qt(std::string(copy_direction(copy))), ui_font(11), theme().muted);
}

void paint_idle_threads(QPainter& painter, const QRect& row, const QString& count, double busy_share,
                        const QColor& color) {
    const double middle = QRectF(row).center().y();
    const QRectF meter(row.left(), qRound(middle - 4), 56, 8);
    const double busy = std::clamp(std::round(busy_share * meter.width()), 2.0, meter.width() - 5);
    paint_box(painter, QRectF(meter.left(), meter.top(), busy - 1, meter.height()), color, Qt::transparent, 1.5);
    paint_hatched(painter, meter.adjusted(busy, 0, 0, 0), theme().warn);
    TextRun(painter, meter.right() + 8, row.right(), middle).add(count + " idle", ui_font(11), theme().muted);
}

} // namespace lw
