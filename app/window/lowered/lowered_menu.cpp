#include "app/window/lowered/lowered_menu.h"

#include "app/window/lowered/lowered_code.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/common/style/icons.h"
#include "views/listing/lowered/lowered_view.h"
#include "views/listing/lowered/pass_strip.h"

#include <QMenu>
#include <QToolButton>

namespace lw {
namespace {

void add_heat_items(QMenu& menu, MainWindow& window, LoweredCode* code) {
    QAction* hottest = add_item(menu, "Go to &Hottest Loop", "F4", [code] { code->go_to_hottest_loop(false); });
    QAction* next = add_item(menu, "Go to Next Hottest Loop", "Shift+F4", [code] { code->go_to_hottest_loop(true); });
    hottest->setIcon(icon("fire"));
    hottest->setToolTip("Go to hottest loop (F4); Shift+F4 for the next");
    for (const PaneKind kind : {PaneKind::Lowered, PaneKind::Llvm, PaneKind::Assembly}) {
        window.workbench().view<ListingView>(kind).add_button(hottest);
    }
    const auto enable = [hottest, next](bool is_timed) {
        hottest->setEnabled(is_timed);
        next->setEnabled(is_timed);
    };
    enable(false);
    QObject::connect(&window.link(), &LiveLink::measured, code, [enable] { enable(true); });
    QObject::connect(&window.link(), &LiveLink::not_run, code, [enable] { enable(false); });
    QObject::connect(&window.workbench(), &Workbench::results_forgotten, code, [enable] { enable(false); });
}

void add_pass_items(QMenu& menu, LoweredView& view, LoweredCode* code) {
    add_item(menu, "&Earlier Pass", "Alt+[", [code] { code->step_pass(false); });
    add_item(menu, "&Later Pass", "Alt+]", [code] { code->step_pass(true); });
    add_item(menu, "La&st Pass", "Alt+End", [code, &view] {
        code->bring_forward();
        view.passes().triggerAction(QAbstractSlider::SliderToMaximum);
    });
    QAction* diff = add_item(menu, "Show the Pass's &Diff", "Alt+=", [code] { code->bring_forward(); });
    diff->setCheckable(true);
    diff->setIconText("Diff");
    diff->setToolTip("Show what this pass removed too, and fold what it left alone (Alt+=)");
    QObject::connect(diff, &QAction::toggled, code, &LoweredCode::set_diff);
    view.passes().button().setDefaultAction(diff);
}

void add_detail_items(QMenu& menu, LoweredView& view, LoweredCode* code) {
    const auto show = [&view, code](Outline::Detail detail) {
        return [&view, code, detail] {
            code->bring_forward();
            view.set_detail(detail);
        };
    };
    add_item(menu, "&Fold Checks and Bounds", {}, show(Outline::Detail::Folded));
    add_item(menu, "Show &Bounds", {}, show(Outline::Detail::Bounds));
    add_item(menu, "Show &All Lines", {}, show(Outline::Detail::Everything));
    // The listing has this key for itself, so the menu only names it.
    add_item(menu, "E&xplain a Symbol\tF1", {}, [code] { code->explain_next_symbol(); });
}

} // namespace

void add_lowered(MainWindow& window, QMenu& menu) {
    auto* code = new LoweredCode(window);
    auto& view = window.workbench().view<LoweredView>(PaneKind::Lowered);
    QMenu& own = *menu.addMenu("Lowered &Code");
    add_heat_items(own, window, code);
    own.addSeparator();
    add_pass_items(own, view, code);
    own.addSeparator();
    add_detail_items(own, view, code);
}

} // namespace lw
