#include "views/loops/drop_painter.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/loops/nest_words.h"
#include "views/loops/text_run.h"

#include <QPainter>

namespace lw {
namespace {

constexpr int figures_row = 16;

QColor translucent(QColor color, float opacity) {
    color.setAlphaF(opacity);
    return color;
}

bool is_legal_place(const NestLayout::Item& item, const DropScene& scene) {
    return item.kind != NestLayout::Kind::Tag && scene.places.contains(item.node->key);
}

void light_place(QPainter& painter, const QRect& box, const QRect& header, bool is_aimed_at) {
    paint_box(painter, header, translucent(theme().accent, is_aimed_at ? 0.26F : 0.1F), Qt::transparent, 4);
    QPen pen(theme().accent, is_aimed_at ? 2 : 1);
    if (!is_aimed_at) {
        pen.setDashPattern({4, 3});
    }
    const double inset = pen.widthF() / 2;
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(QRectF(box).adjusted(inset, inset, -inset, -inset), 4, 4);
}

void write_figures(QPainter& painter, const QRect& row, const QString& name, const DropFigures& figures, bool strong) {
    const QFont font = ui_font(11, strong ? QFont::DemiBold : QFont::Normal);
    const QColor color = strong ? theme().accent : theme().text;
    const double middle = QRectF(row).center().y();
    TextRun run(painter, row.left(), row.right() + 1, middle);
    run.add_right(figures.memory, font, color, 4);
    run.add(figures.work, font, color);
    TextRun(painter, row.left() - 19, row.left() - 3, middle).add_right(name, code_font(10), theme().faint);
}

/// A card can hold three places, whose figures then stand one above the other.
void paint_figures(QPainter& painter, const DropScene& scene) {
    const std::vector<NestLayout::Item>& items = scene.layout.items;
    for (size_t index = 0; index < items.size(); index++) {
        const NestLayout::Item& item = items[index];
        if (!is_legal_place(item, scene)) {
            continue;
        }
        size_t card = index;
        while (items[card].kind == NestLayout::Kind::Chip) {
            card--;
        }
        const bool is_chip = card != index;
        const int in_card = is_chip ? static_cast<int>(index - card) - 1 : 2;
        const int offset = item.kind == NestLayout::Kind::Frame ? 8 : 3 + in_card * figures_row;
        const QRect row(scene.layout.times.left(), items[card].box.top() + offset, scene.layout.times.width(),
                        figures_row);
        const QString name = is_chip ? qt(item.node->as<Nest::Loop>()->name) : "";
        write_figures(painter, row, name, scene.places.at(item.node->key), scene.aimed_at == item.node->key);
    }
}

} // namespace

void paint_drop_places(QPainter& painter, const DropScene& scene, const QRect& area) {
    QRegion dimmed(area);
    for (const NestLayout::Item& item : scene.layout.items) {
        if (&item - scene.layout.items.data() == scene.dragged) {
            dimmed -= item.kind == NestLayout::Kind::Frame ? item.header : item.box;
        } else if (is_legal_place(item, scene)) {
            dimmed -= item.header;
        }
    }
    for (const QRect& part : dimmed) {
        painter.fillRect(part, translucent(theme().pane, 0.55F));
    }
    painter.fillRect(scene.layout.times.left() - 8, area.top(), area.width(), area.height(), theme().pane);
    for (const NestLayout::Item& item : scene.layout.items) {
        if (is_legal_place(item, scene)) {
            const bool is_card = item.kind == NestLayout::Kind::Card;
            light_place(painter, is_card ? item.header.adjusted(0, 0, -3, 0) : item.box,
                        item.header.adjusted(0, 0, is_card ? -3 : 0, 0), scene.aimed_at == item.node->key);
        }
    }
    // Without the column, the note at the pointer still gives those of the place that is aimed at.
    if (scene.layout.is_timed) {
        paint_figures(painter, scene);
    }
}

void paint_drop_headings(QPainter& painter, const DropScene& scene, const QRect& headings, const QRect& times) {
    painter.fillRect(headings.adjusted(0, 0, 0, -1), theme().pane);
    const auto root = scene.places.find("");
    TextRun columns(painter, times.left(), times.right() + 1, root == scene.places.end() ? times.center().y() : 7);
    columns.add_right("Memory", ui_font(10), theme().faint);
    columns.add("Work", ui_font(10), theme().faint);

    const QRect band(metrics::padding, 3, times.left() - 2 * metrics::padding - 6, headings.height() - 7);
    TextRun words(painter, band.left(), band.right() - 4, QRectF(band).center().y());
    if (root == scene.places.end()) {
        words.add("Let go on a lit place. Esc cancels", ui_font(11), theme().faint);
        return;
    }
    light_place(painter, band, band, scene.aimed_at == "");
    words.skip(10);
    words.add("root", code_font(13, QFont::Bold), theme().text, 10);
    words.add("once, outside all loops", ui_font(11), theme().muted);
    write_figures(painter, {times.left(), 13, times.width(), figures_row}, {}, root->second, scene.aimed_at == "");
}

} // namespace lw
