#include "views/playback/bar/overlay_bar.h"

#include "views/common/style/theme.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>
#include <QToolButton>

namespace lw {

std::span<const OverlayName> overlay_names() {
    static constexpr OverlayName names[] = {
        {Overlay::State, "State", "What is allocated, computed, still needed and freed"},
        {Overlay::Order, "Order", "The order in which the points are computed"},
        {Overlay::Recomputation, "Recomputation", "How often each point is computed"},
        {Overlay::Thread, "Thread", "Which thread computes each point"},
        {Overlay::Reuse, "Reuse",
         "How much else is touched between two uses of a point, and what a small cache misses"},
    };
    return names;
}

OverlayBar::OverlayBar(Playhead& playhead, QWidget* parent) : QWidget(parent) {
    auto* caption = new QLabel("Overlay");
    caption->setProperty("role", "faint");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 4, 0);
    row->setSpacing(0);
    row->addWidget(caption);
    row->addSpacing(metrics::gap);
    auto* group = new QButtonGroup(this);
    for (const OverlayName& name : overlay_names()) {
        auto* button = new QToolButton;
        button->setText(name.title);
        button->setToolTip(QString(name.meaning) + " (O goes to the next)");
        button->setProperty("role", "segment");
        button->setCheckable(true);
        button->setFocusPolicy(Qt::TabFocus);
        button->setFixedHeight(22);
        group->addButton(button, static_cast<int>(name.overlay));
        row->addWidget(button);
    }
    const auto follow = [group, &playhead] {
        group->button(static_cast<int>(playhead.state().overlay))->setChecked(true);
    };
    follow();
    connect(&playhead, &Playhead::changed, this, follow);
    connect(group, &QButtonGroup::idClicked, this,
            [&playhead](int id) { playhead.set_overlay(static_cast<Overlay>(id)); });
}

} // namespace lw
