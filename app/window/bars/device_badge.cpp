#include "app/window/bars/device_badge.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"

#include <QPainter>

namespace lw {
namespace {

constexpr int badge_text_left = 27;

} // namespace

DeviceBadge::DeviceBadge(LiveLink& link) {
    setAccessibleName("Device");
    setObjectName("Device");
    hide();
    connect(&link, &LiveLink::measured, this,
            [this, &link](const auto& result) { describe(result->profile, link.target()); });
}

void DeviceBadge::forget() {
    hide();
}

void DeviceBadge::describe(const Profile& profile, const TargetFacts& target) {
    QStringList words;
    QStringList sentences;
    if (target.has_stand_in()) {
        words << target.api + " schedule on Vulkan";
        sentences << QString("Every figure was measured on Vulkan. Under %1 it will be another.").arg(target.api);
    }
    if (profile.device_is_software) {
        words << "software device";
        sentences << format_device(profile.device) + " runs kernels on the CPU, so its times say little about a GPU's.";
    }
    text_ = words.join(" · ");
    setAccessibleDescription(text_);
    setToolTip(plain_tooltip(sentences.join('\n')));
    setVisible(!text_.isEmpty());
    updateGeometry();
    update();
}

QSize DeviceBadge::sizeHint() const {
    return {badge_text_left + QFontMetrics(ui_font(12, QFont::Medium)).horizontalAdvance(text_) + 10, metrics::control};
}

void DeviceBadge::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect box(0, (height() - metrics::control) / 2, sizeHint().width(), metrics::control);
    paint_box(painter, box, theme().tint(theme().warn, 0.13), theme().tint(theme().warn, 0.35));
    paint_icon(painter, QRect(9, box.top() + 7, 12, 12), "info-circle", theme().warn);
    painter.setFont(ui_font(12, QFont::Medium));
    painter.setPen(theme().warn);
    painter.drawText(box.adjusted(badge_text_left, 0, 0, 0), Qt::AlignVCenter, text_);
}

} // namespace lw
