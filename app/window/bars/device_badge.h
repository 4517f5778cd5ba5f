#pragma once

#include "app/window/live_link.h"

#include <QWidget>

namespace lw {

/// Beside the total, says what its reader must know: that Vulkan stood in for another API, and that the device is a
/// software one. It is hidden if neither holds.
class DeviceBadge : public QWidget {
public:
    explicit DeviceBadge(LiveLink& link);

    void forget();
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void describe(const Profile& profile, const TargetFacts& target);

    QString text_;
};

} // namespace lw
