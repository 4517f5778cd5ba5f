#include "app/window/menus.h"

#include "app/window/arranging.h"
#include "app/window/bars/top_bar.h"
#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/export/export_action.h"
#include "app/window/export/pane/exported_feed.h"
#include "app/window/gestures/command_palette.h"
#include "app/window/gestures/gestures.h"
#include "app/window/history/history_feature.h"
#include "app/window/lessons/lessons.h"
#include "app/window/lowered/lowered_menu.h"
#include "app/window/main_window.h"
#include "app/window/pictures/pictures.h"
#include "app/window/playback/playback_menu.h"
#include "app/window/presentation/presentation.h"
#include "app/window/project/project_items.h"
#include "app/window/side_by_side.h"
#include "app/window/sources/file_switching.h"
#include "app/window/sources/undo_order.h"
#include "app/window/steps/steps.h"
#include "app/window/target/target_offer.h"
#include "app/window/workbench.h"
#include "views/common/panes/pane.h"
#include "views/common/style/icons.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/editor.h"
#include "views/editor/fix_hint.h"

#include <QFileInfo>
#include <QMenuBar>

#include <algorithm>

namespace lw {
namespace {

QAction* with_icon(QAction* action, const QString& icon_name) {
    action->setIcon(icon(icon_name));
    return action;
}

void change_settings(MainWindow& window, const std::function<void(Settings&)>& change) {
    Settings settings = window.settings();
    change(settings);
    window.set_settings(settings);
}

void fill_recent_menu(QMenu& menu, MainWindow& window) {
    menu.clear();
    for (const QString& path : window.settings().recent_files) {
        add_item(menu, QString(path).replace('&', "&&"), {}, [&window, path] { window.document().open(path); });
    }
    if (menu.isEmpty()) {
        menu.addAction("No Files Yet")->setEnabled(false);
        return;
    }
    menu.addSeparator();
    add_item(menu, "&Clear the List", {},
             [&window] { change_settings(window, [](Settings& settings) { settings.recent_files.clear(); }); });
}

void add_file_menu(QMenu& menu, MainWindow& window) {
    Document& document = window.document();
    add_item(menu, "&New", "Ctrl+N", [&] { document.start_from("untitled.cpp", example_text(starter_example)); });
    QAction* open = add_item(menu, "&Open…", "Ctrl+O", [&] { document.choose_and_open(); });
    QMenu* recent = menu.addMenu("Open &Recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &window] { fill_recent_menu(*recent, window); });
    QMenu* examples = menu.addMenu("&Examples");
    for (const QString& name : example_names()) {
        add_item(*examples, name, {}, [&document, name] { document.start_from(name, example_text(name)); });
    }
    menu.addSeparator();
    QAction* save = add_item(menu, "&Save", "Ctrl+S", [&] { document.save(); });
    QAction* save_all = add_item(menu, "Save A&ll", "Ctrl+Alt+S", [&] { document.save_all(); });
    QObject::connect(&document, &Document::status_changed, save_all,
                     [save_all, &document] { save_all->setEnabled(document.is_modified()); });
    add_item(menu, "Save &As…", "Ctrl+Shift+S", [&] { document.save_as(); });
    add_export(menu, window);
    menu.addSeparator();
    add_project_items(menu, window);
    add_file_switching(menu, window);
    menu.addSeparator();
    add_item(menu, "&Quit", "Ctrl+Q", [&] { window.close(); });
    window.top_bar().add_button(with_icon(open, "folder2-open"));
    window.top_bar().add_button(with_icon(save, "save"));
}

void ask_for_line(Workbench& bench) {
    CodeEdit& code = bench.sources().front().code();
    const QString hint = QString("A line from 1 to %1.").arg(code.blockCount());
    const auto fault_of = [&](const QString& text) {
        return text.toInt() >= 1 && text.toInt() <= code.blockCount() ? QString() : hint;
    };
    const QString current = QString::number(code.textCursor().blockNumber() + 1);
    if (const std::optional<QString> answer = ask(bench.window(), {"Go to Line", hint, current, fault_of})) {
        const int position = code.document()->findBlockByNumber(answer->toInt() - 1).position();
        bench.sources().bring_forward(code);
        bench.focus_source();
        code.go_to({position, position});
    }
}

/// Keeps an action enabled while something holds for the editors.
QAction* while_in_source(QAction* action, SourceTabs& sources, const std::function<bool()>& holds) {
    const auto enable = [action, holds] { action->setEnabled(holds()); };
    sources.for_all(action, [action, enable](CodeEdit& code) {
        for (const auto signal : {&CodeEdit::undoAvailable, &CodeEdit::redoAvailable, &CodeEdit::copyAvailable}) {
            QObject::connect(&code, signal, action, enable);
        }
        for (const auto signal : {&CodeEdit::problems_changed, &CodeEdit::edited}) {
            QObject::connect(&code, signal, action, enable);
        }
    });
    QObject::connect(&sources, &SourceTabs::front_changed, action, enable);
    enable();
    return action;
}

void add_text_items(QMenu& menu, MainWindow& window) {
    SourceTabs& sources = window.workbench().sources();
    const auto code = [&sources]() -> CodeEdit& { return sources.front().code(); };
    auto* order = new UndoOrder(sources);
    QAction* undo = while_in_source(add_item(menu, "&Undo", "Ctrl+Z", [order] { order->undo(); }), sources,
                                    [order] { return order->can_undo(); });
    QAction* redo = while_in_source(add_item(menu, "&Redo", "Ctrl+Shift+Z; Ctrl+Y", [order] { order->redo(); }),
                                    sources, [order] { return order->can_redo(); });
    window.top_bar().add_button(with_icon(undo, "arrow-counterclockwise"));
    window.top_bar().add_button(with_icon(redo, "arrow-clockwise"));
    menu.addSeparator();
    // Each view has these keys for itself, so the menu only names them.
    const auto has_selection = [code] { return code().textCursor().hasSelection(); };
    while_in_source(add_item(menu, "Cu&t\tCtrl+X", {}, [code] { code().cut(); }), sources, has_selection);
    while_in_source(add_item(menu, "&Copy\tCtrl+C", {}, [code] { code().copy(); }), sources, has_selection);
    add_item(menu, "&Paste\tCtrl+V", {}, [code] { code().paste(); });
    add_item(menu, "Select &All\tCtrl+A", {}, [code] { code().selectAll(); });
    add_item(menu, "Toggle Co&mment", "Ctrl+/", [code] { code().toggle_comment(); });
}

void add_assisting_items(QMenu& menu, Workbench& bench) {
    const auto in_source = [&bench](void (Assistant::*act)()) {
        return [&bench, act] {
            bench.focus_source();
            (bench.sources().front().code().assistant().*act)();
        };
    };
    add_item(menu, "Complete the &Word", "Ctrl+Space", in_source(&Assistant::complete));
    add_item(menu, "&Show Parameters", "Ctrl+Shift+Space", in_source(&Assistant::show_parameters));
    add_item(menu, "Show &Help for the Name", "F1", in_source(&Assistant::show_help));
    QAction* fix = add_item(menu, "Apply Fi&x", QString(fix_keys) + "; Alt+Return", [&] { bench.apply_current_fix(); });
    while_in_source(fix, bench.sources(), [&bench] { return bench.sources().problem_to_fix() != nullptr; });
}

void add_edit_menu(QMenu& menu, MainWindow& window) {
    Workbench& bench = window.workbench();
    add_text_items(menu, window);
    menu.addSeparator();
    add_assisting_items(menu, bench);
    menu.addSeparator();
    add_item(menu, "&Find…", "Ctrl+F", [&] { bench.show_find(); });
    add_item(menu, "Find &Next", "F3", [&] { bench.find_next(true); });
    add_item(menu, "Find Pre&vious", "Shift+F3", [&] { bench.find_next(false); });
    add_item(menu, "R&eplace…", "Ctrl+H", [&] {
        bench.focus_source();
        bench.sources().front().editor->show_replace();
    });
    menu.addSeparator();
    add_item(menu, "Go to &Line…", "Ctrl+G", [&] { ask_for_line(bench); });
    add_item(menu, "Go to Matching &Bracket", "Ctrl+]",
             [&] { bench.sources().front().code().go_to_matching_bracket(); });
    add_item(menu, "Go to Next Pr&oblem", "F8", [&] { bench.go_to_next_problem(); });
}

void add_pipeline_menu(QMenu& menu, MainWindow& window) {
    TopBar& bar = window.top_bar();
    add_item(menu, "&Target…", "Ctrl+T", [&] { bar.target_box().showMenu(); });
    add_item(menu, "&Edit the Target…", "Ctrl+Shift+E", [&] { bar.target_box().open_editor(); });
    window.offer().setShortcut(QKeySequence("Ctrl+R"));
    menu.addAction(&window.offer());
    add_item(menu, "&Size…", "Ctrl+E", [&] { open_size_box(window); });
    menu.addSeparator();
    add_item(menu, "&Measure Again", "F5", [&] { window.submit(); });
}

void add_look_items(QMenu& menu, MainWindow& window) {
    const auto set_font_size = [&window](int size) {
        change_settings(window, [size](Settings& settings) {
            settings.font_size = std::clamp(size, Settings::least_font_size, Settings::greatest_font_size);
        });
    };
    add_item(menu, "Lar&ger Source Text",
             "Ctrl++; Ctrl+=", [=, &window] { set_font_size(window.settings().font_size + 1); });
    add_item(menu, "S&maller Source Text", "Ctrl+-", [=, &window] { set_font_size(window.settings().font_size - 1); });
    add_item(menu, "&Usual Source Text", "Ctrl+0", [=] { set_font_size(Settings::default_font_size); });
    QAction* wrap = add_item(menu, "&Wrap Source Lines", "Alt+Z", [&window] {
        change_settings(window, [](Settings& settings) { settings.wrap_lines = !settings.wrap_lines; });
    });
    wrap->setCheckable(true);
    wrap->setChecked(window.settings().wrap_lines);
    menu.addSeparator();
    QAction* switch_theme = add_item(menu, "Switch &Theme", "Ctrl+Shift+T", [&window] {
        change_settings(window, [](Settings& settings) {
            settings.theme = settings.theme == ThemeKind::Dark ? ThemeKind::Light : ThemeKind::Dark;
        });
    });
    window.top_bar().add_end_button(with_icon(switch_theme, "circle-half"));
}

/// Those that are under Learn, and not under View.
constexpr PaneKind learning_panes[] = {PaneKind::Lesson, PaneKind::Playback, PaneKind::Steps, PaneKind::Counts,
                                       PaneKind::Cell};

QAction* add_pane_item(QMenu& menu, Workbench& bench, const PaneInfo& info) {
    return add_item(menu, info.title, info.keys, [&bench, kind = info.kind] {
        kind == PaneKind::Source ? bench.focus_source() : bench.focus(&bench.pane(kind));
    });
}

void add_learn_menu(QMenu& menu, MainWindow& window) {
    Workbench& bench = window.workbench();
    add_lessons(menu, window);
    menu.addSeparator();
    for (const PaneKind kind : learning_panes) {
        QAction* action = add_pane_item(menu, bench, pane_infos()[static_cast<size_t>(kind)]);
        if (kind == PaneKind::Lesson) {
            action->setEnabled(false);
            QObject::connect(&bench, &PaneLayout::lesson_toggled, action, &QAction::setEnabled);
        }
    }
    add_arranging(menu, bench);
    menu.addSeparator();
    add_playback(menu, window);
    add_steps(menu, window);
    menu.addSeparator();
    add_presentation(menu, window);
    add_slide_buttons(window);
}

void add_view_menu(QMenu& menu, MainWindow& window) {
    Workbench& bench = window.workbench();
    add_command_palette(menu, window);
    menu.addSeparator();
    for (const PaneInfo& info : pane_infos()) {
        if (std::ranges::count(learning_panes, info.kind) == 0) {
            add_pane_item(menu, bench, info);
        }
    }
    menu.addSeparator();
    feed_exported(window, menu);
    add_lowered(window, menu);
    add_pictures(menu, window);
    menu.addSeparator();
    add_item(menu, "&Next Pane", "F6", [&] { bench.focus_next_group(true); });
    add_item(menu, "&Previous Pane", "Shift+F6", [&] { bench.focus_next_group(false); });
    add_item(menu, "Ma&ximise or Restore Pane", "Ctrl+M", [&] { bench.toggle_maximised(); });
    add_side_by_side(bench, menu);
    add_item(menu, "&Reset Layout", {}, [&] { bench.reset(); });
    menu.addSeparator();
    add_look_items(menu, window);
}

} // namespace

QAction* add_item(QMenu& menu, const QString& text, const QString& keys, const std::function<void()>& act) {
    QAction* action = menu.addAction(text, &menu, act);
    action->setShortcuts(keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys));
    action->setIconVisibleInMenu(false);
    return action;
}

void add_menus(MainWindow& window) {
    QMenuBar& bar = window.top_bar().menus();
    add_file_menu(*bar.addMenu("&File"), window);
    add_edit_menu(*bar.addMenu("&Edit"), window);
    add_gestures(*bar.addMenu("&Schedule"), window);
    add_pipeline_menu(*bar.addMenu("&Pipeline"), window);
    add_history(window, *bar.addMenu("Hist&ory"));
    add_view_menu(*bar.addMenu("&View"), window);
    add_learn_menu(*bar.addMenu("&Learn"), window);
    add_item(*bar.addMenu("&Help"), "&About Loopwright", {}, [&] { show_about(&window); });
}

} // namespace lw
