#include "app/window/playback/playback_menu.h"

#include "app/window/bars/top_bar.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/playback/following.h"
#include "app/window/playback/plain_loops_feed.h"
#include "app/window/playback/playback_boxes.h"
#include "app/window/playback/playback_keys.h"
#include "app/window/playback/playback_panes.h"
#include "app/window/playback/player.h"
#include "app/window/playback/timing.h"
#include "app/window/workbench.h"
#include "views/common/style/icons.h"
#include "views/playback/bar/overlay_bar.h"

#include <QLayout>

namespace lw {
namespace {

constexpr const char* played_size_name = "played_size";

/// Leaves the keyboard where it is, unless another pane is maximised.
void bring_playback_into_sight(Workbench& bench) {
    bench.bring_forward(PaneKind::Playback);
    if (!bench.is_in_sight(PaneKind::Playback)) {
        bench.focus(&bench.pane(PaneKind::Playback));
    }
}

void open_playback_box(MainWindow& window, QToolButton& box) {
    bring_playback_into_sight(window.workbench());
    // Later, when the toolbar has given the box its place.
    QTimer::singleShot(0, &box, &QToolButton::showMenu);
}

void add_transport_items(QMenu& menu, MainWindow& window) {
    Player& player = window.player();
    Playhead& playhead = player.playhead();
    const auto add = [&](QMenu& to, const QString& text, const QString& keys, const std::function<void()>& act) {
        add_item(to, text, keys, [&window, act] {
            bring_playback_into_sight(window.workbench());
            act();
        });
    };
    add(menu, "&Play or Pause", "F9",
        [&] { player.is_current() || playhead.is_playing() ? playhead.play_or_pause() : player.play_when_ready(); });
    QMenu& moves = *menu.addMenu("&Move in the Playback");
    add(moves, "Play from the &Start", "Shift+F9", [&] { player.play_when_ready(); });
    add(moves, "Step &Forward", "Alt+.", [&] { playhead.step(1); });
    add(moves, "Step &Back", "Alt+,", [&] { playhead.step(-1); });
    add(moves, "Step Forward by &Loop", "Ctrl+Alt+.", [&] { playhead.step_loop(1); });
    add(moves, "Step Back by L&oop", "Ctrl+Alt+,", [&] { playhead.step_loop(-1); });
    // These keys mean other things in the source, so the menu only names them.
    add(moves, "Go to the F&irst Store\tHome", {}, [&] { playhead.to_start(); });
    add(moves, "Go to the &End of the Run\tEnd", {}, [&] { playhead.to_end(); });
    add(moves, "Play F&aster\t+", {}, [&] { playhead.faster(); });
    add(moves, "Play Slo&wer\t-", {}, [&] { playhead.slower(); });
    QMenu& overlays = *menu.addMenu("&Overlay");
    for (const OverlayName& name : overlay_names()) {
        add(overlays, QString("%1 Overlay").arg(name.title), {},
            [&playhead, name] { playhead.set_overlay(name.overlay); });
    }
}

QToolButton* labelled_button(QAction* action, const QString& label, const QString& icon_name) {
    auto* button = new QToolButton;
    button->setProperty("role", "plain box");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIcon(icon(icon_name));
    button->setIconSize({metrics::icon, metrics::icon});
    button->setText(' ' + label);
    button->setToolTip(action->shortcut().isEmpty() ? label : label + " (" + action->shortcut().toString() + ')');
    button->setFocusPolicy(Qt::NoFocus);
    QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    button->setEnabled(action->isEnabled());
    return button;
}

} // namespace

void add_playback(QMenu& menu, MainWindow& window) {
    Player& player = window.player();
    TopBar& bar = window.top_bar();
    auto* size = new PlayedSizeBox(player);
    auto* threads = new PlayedThreadsBox(player);
    auto* race = new RaceBox(window);
    size->setObjectName(played_size_name);
    bar.add_playback_control(size);
    bar.add_playback_control(threads);
    bar.add_playback_end_widget(race);

    add_transport_items(menu, window);
    add_item(menu, "&Race Two Schedules…", "Ctrl+Shift+R", [&window, race] { open_playback_box(window, *race); });
    add_item(menu, "Si&ze of the Playback…", {}, [&window, size] { open_playback_box(window, *size); });
    QAction* choose_threads =
        add_item(menu, "&Threads of the Playback…", {}, [&window, threads] { open_playback_box(window, *threads); });
    choose_threads->setEnabled(false);
    QObject::connect(&player, &Player::arrived, choose_threads,
                     [choose_threads, threads] { choose_threads->setEnabled(!threads->isHidden()); });
    QAction* scaling = add_item(menu, "Scale the &Factors Down", "Ctrl+Shift+F",
                                [&player] { player.choose_scaling(!player.options().scales_factors); });
    scaling->setCheckable(true);

    feed_playback_panes(window, scaling);
    feed_plain_loops(window.link(), window.workbench());
    follow_playback(window);
    add_playback_keys(window);
    keep_timing_apart(window);
}

void add_slide_buttons(MainWindow& window) {
    if (auto* action = window.findChild<QAction*>("export_gif")) {
        window.top_bar().add_playback_end_widget(labelled_button(action, "Export GIF", "download"));
    }
    if (auto* action = window.findChild<QAction*>("present")) {
        window.top_bar().add_learning_end_widget(labelled_button(action, "Present", "easel"));
    }
}

void open_size_box(MainWindow& window) {
    Workbench& bench = window.workbench();
    const bool is_small = bench.is_in_front(PaneKind::Playback) || bench.is_in_front(PaneKind::Steps);
    (is_small ? window.findChild<QToolButton*>(played_size_name) : &window.top_bar().size_box())->showMenu();
}

} // namespace lw
