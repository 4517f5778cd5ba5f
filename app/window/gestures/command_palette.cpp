#include "app/window/gestures/command_palette.h"

#include "app/window/bars/top_bar.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/common/style/icons.h"
#include "views/loops/nest_subject.h"
#include "views/palette/menu_rows.h"
#include "views/palette/picker.h"

#include <QMenu>

#include <algorithm>

namespace lw {
namespace {

constexpr const char* palette_title = "Commands…";
constexpr int most_recent = 5;

/// By name, since ids may be another revision's by the time that one is picked.
void add_func_rows(MainWindow& window, std::vector<PickRow>& rows) {
    for (const Roster::Func& listed : window.selection().roster().funcs) {
        const auto select = [&window, name = listed.name] {
            window.workbench().focus(&window.workbench().pane(PaneKind::Loops));
            window.selection().select({.func = func_named(name, window.selection().roster())});
        };
        if (!listed.hosts.empty()) {
            rows.push_back({.group = "Func", .title = "Select " + QString::fromStdString(listed.name), .act = select});
        }
    }
}

/// Brings those that were used lately to the top, and has each row note its use.
void favour_recent(std::vector<PickRow>& rows, const std::shared_ptr<QStringList>& recent) {
    for (PickRow& row : rows) {
        if (row.act) {
            row.group = recent->contains(row.title) ? "Recent" : row.group;
            row.act = [recent, title = row.title, act = row.act] {
                recent->removeAll(title);
                recent->prepend(title);
                *recent = recent->mid(0, most_recent);
                act();
            };
        }
    }
    std::ranges::stable_sort(rows, {}, [&](const PickRow& row) {
        return row.group == "Recent" ? recent->indexOf(row.title) : qsizetype{most_recent};
    });
}

void open_palette(MainWindow& window, const std::shared_ptr<QStringList>& recent) {
    std::vector<PickRow> rows = rows_of_menus(window.top_bar().menus());
    std::erase_if(rows, [](const PickRow& row) { return row.title == palette_title; });
    add_func_rows(window, rows);
    favour_recent(rows, recent);
    auto* picker = new Picker(&window.workbench(), {.placeholder = "Type a command, or the name of a Func",
                                                    .group_width = 72,
                                                    .most_in_group = 3,
                                                    .open_groups = {"Recent"}});
    picker->set_rows(std::move(rows));
    picker->set_status("No command has these words", false);
    picker->open_at(window.mapToGlobal(QPoint((window.width() - picker->width()) / 2, window.top_bar().height() + 4)));
}

} // namespace

void add_command_palette(QMenu& menu, MainWindow& window) {
    QAction* action = add_item(menu, palette_title, "Ctrl+Shift+P",
                               [&window, recent = std::make_shared<QStringList>()] { open_palette(window, recent); });
    action->setIcon(icon("search"));
    window.top_bar().add_end_button(action);
}

} // namespace lw
