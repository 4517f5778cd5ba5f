#include "app/window/gestures/gestures.h"

#include "app/window/gestures/factor_scrubs.h"
#include "app/window/gestures/moves_menu.h"
#include "app/window/gestures/nest_drags.h"
#include "app/window/gestures/source_moves.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/sources/source_tabs.h"
#include "views/loops/loops_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace lw {
namespace {

using About = KeyMoves::About;

void add_move_items(QMenu& menu, Mover& mover, KeyMoves& keys) {
    // These keys mean other things elsewhere. The menu only names them: as shortcuts they would take the letters that
    // choose from any open menu.
    const auto in_nest = [&](const QString& text, const QString& key, const std::function<void()>& act) {
        add_item(menu, text + '\t' + key, {}, act);
        for (LoopsView* nest : mover.nests()) {
            nest->bind_key(QKeySequence(key)[0], act);
        }
    };
    in_nest("All &Moves…", "M", [&keys] { keys.list(About::Selection, {}); });
    menu.addSeparator();
    in_nest("&Split…", "S", [&keys] { keys.list(About::Loop, "split by "); });
    in_nest("&Tile…", "T", [&keys] { keys.list(About::Loop, "tile by "); });
    in_nest("&Fuse…", "F", [&keys] { keys.list(About::Loop, "fuse and "); });
    in_nest("Tai&l Strategy…", "L", [&keys] { keys.list(About::Loop, "tail "); });
    in_nest("&Vectorize", "V", [&keys] { keys.toggle_kind(LoopKind::Vector); });
    in_nest("&Unroll", "U", [&keys] { keys.toggle_kind(LoopKind::Unrolled); });
    in_nest("&Parallelize", "P", [&keys] { keys.toggle_kind(LoopKind::Parallel); });
    in_nest("Map to the &GPU…", "G", [&keys] { keys.list(About::Loop, "map "); });
    in_nest("F&actor the Reduction…", "A", [&keys] { keys.list(About::Loop, "rfactor "); });
    menu.addSeparator();
    in_nest("Compute at the &Root", "R", [&keys] { keys.compute(LoopLevel::Kind::Root); });
    in_nest("&Inline", "I", [&keys] { keys.compute(LoopLevel::Kind::Inline); });
    in_nest("&Wrap with in()…", "W", [&keys] { keys.list(About::Selection, "wrap "); });
    in_nest("&Copy Schedule", "Ctrl+C", [&keys] { keys.copy_schedule(); });
    in_nest("Past&e Schedule", "Ctrl+V", [&keys] { keys.paste_schedule(); });
}

void add_step_items(QMenu& menu, Mover& mover, KeyMoves& keys) {
    add_item(menu, "Move &Outward", "Alt+Up", [&keys] { keys.shift(true); });
    add_item(menu, "Move I&nward", "Alt+Down", [&keys] { keys.shift(false); });
    add_item(menu, "Larger Factor", "Alt+Right", [&keys] { keys.step_factor({.rungs = 1}); });
    add_item(menu, "Smaller Factor", "Alt+Left", [&keys] { keys.step_factor({.rungs = -1}); });
    add_item(menu, "Switch &Directive Off or On", "Ctrl+K", [&mover, &keys] {
        mover.code().hasFocus() ? switch_directive_at_cursor(mover) : keys.list(About::Selection, "switch ");
    });
}

void add_nest_items(QMenu& menu, Mover& mover) {
    add_item(menu, "Fold All Loops", {}, [&mover] { mover.loops().fold_all(true); });
    add_item(menu, "Unfold All Loops", {}, [&mover] { mover.loops().fold_all(false); });
    QAction* copy = add_item(menu, "Copy as Text", {}, [&mover] {
        QGuiApplication::clipboard()->setText(QString::fromStdString(to_text(*mover.loops().nest())));
    });
    QObject::connect(&menu, &QMenu::aboutToShow, copy,
                     [copy, &mover] { copy->setEnabled(mover.loops().nest() != nullptr); });
}

/// Where there is nothing to move, it is the menu of the nest as a whole.
void open_nest_menu(Mover& mover, QMenu& nest_menu, QPoint on_screen) {
    if (const NestSubject subject = mover.loops().subject(); !subject || !subject.func) {
        nest_menu.popup(on_screen);
        return;
    }
    mover.when_current([&mover, on_screen](const Mover::Version& from) {
        if (const NestSubject shown = mover.loops().subject()) {
            const NestSubject subject = mover.own_subject(from, shown);
            subject ? open_moves_menu(mover, from, subject, on_screen, {}) : mover.tell(mover.why_not_own());
        }
    });
}

} // namespace

void add_gestures(QMenu& menu, MainWindow& window) {
    auto* mover = new Mover(window);
    auto* keys = new KeyMoves(*mover);
    new NestDrags(*mover);
    new FactorScrubs(*mover);
    add_source_menu(*mover, *keys);

    add_move_items(menu, *mover, *keys);
    menu.addSeparator();
    add_step_items(menu, *mover, *keys);
    menu.addSeparator();
    QMenu* nest_menu = menu.addMenu("Nest");
    add_nest_items(*nest_menu, *mover);

    for (const LoopsView* nest : mover->nests()) {
        QObject::connect(nest, &LoopsView::menu_asked, mover,
                         [mover, nest_menu](QPoint on_screen) { open_nest_menu(*mover, *nest_menu, on_screen); });
    }
    QObject::connect(&mover->sources(), &SourceTabs::rewritten, mover, [&window] { window.submit(); });
}

} // namespace lw
