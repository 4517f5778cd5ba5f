#include "app/window/side_by_side.h"

#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/common/panes/pane_tabs.h"

#include <QMenu>

namespace lw {
namespace {

using PaneGroup = PaneLayout::Group;

/// The pane in front stays in sight, with the next step towards the machine on its right.
std::pair<PaneKind, PaneKind> pair_to_show(const Workbench& bench) {
    using enum PaneKind;
    const auto in_front = [&](PaneKind kind) { return bench[PaneGroup::Code].current() == &bench.pane(kind); };
    if (in_front(Glsl) || in_front(Spirv)) {
        return {Glsl, Spirv};
    }
    if (in_front(Exported)) {
        return {Lowered, Exported};
    }
    if (in_front(Loops) || in_front(PlainLoops)) {
        return {in_front(Loops) ? Loops : PlainLoops, Lowered};
    }
    return in_front(Llvm) ? std::pair(Llvm, Assembly) : std::pair(Lowered, bench.is_excused(Glsl) ? Assembly : Glsl);
}

void toggle_side_by_side(Workbench& bench) {
    if (bench.beside()) {
        bench.set_beside(nullptr);
        return;
    }
    const auto [left, right] = pair_to_show(bench);
    bench.set_beside(&bench.pane(right));
    bench[PaneGroup::Code].bring_forward(&bench.pane(left));
}

void offer_to_move(Workbench& bench, QWidget* page, const QPoint& position) {
    QMenu menu(&bench);
    if (page == bench.beside()) {
        menu.addAction("Put It &Back", &bench, [&bench] { bench.set_beside(nullptr); });
    } else if (&bench.group_of(page) == &bench[PaneGroup::Code]) {
        menu.addAction("Show on the &Right", &bench, [&bench, page] { bench.set_beside(page); });
    }
    if (!menu.isEmpty()) {
        menu.exec(position);
    }
}

} // namespace

void add_side_by_side(Workbench& bench, QMenu& view_menu) {
    QAction* action = add_item(view_menu, "Code Si&de by Side", "Ctrl+\\", [&bench] { toggle_side_by_side(bench); });
    action->setCheckable(true);
    QObject::connect(&bench, &PaneLayout::sight_changed, action,
                     [&bench, action] { action->setChecked(bench.beside() != nullptr); });
    for (const PaneGroup group : {PaneGroup::Code, PaneGroup::Picture, PaneGroup::Figures}) {
        QObject::connect(&bench[group], &PaneTabs::menu_wanted, &bench,
                         [&bench](QWidget* page, const QPoint& position) { offer_to_move(bench, page, position); });
    }
}

} // namespace lw
