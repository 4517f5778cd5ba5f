#include "app/window/sources/file_switching.h"

#include "app/window/bars/top_bar.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/palette/picker.h"

#include <QAction>

namespace lw {
namespace {

void open_file_picker(MainWindow& window) {
    Workbench& bench = window.workbench();
    std::vector<PickRow> rows;
    for (const SourceTabs::Tab& tab : bench.sources().tabs()) {
        rows.push_back({.title = window.document().way_to(tab.path),
                        .keys = tab.code().document()->isModified() ? "not saved" : "",
                        .act = [&bench, path = tab.path] {
                            if (const CodeEdit* code = bench.sources().code_of(path)) {
                                bench.sources().bring_forward(*code);
                                bench.focus_source();
                            }
                        }});
    }
    auto* picker = new Picker(&bench, {.placeholder = "Type the name of one of the pipeline's files"});
    picker->set_rows(std::move(rows));
    picker->set_status("The pipeline reads no such file", false);
    picker->open_at(window.mapToGlobal(QPoint((window.width() - picker->width()) / 2, window.top_bar().height() + 4)));
}

} // namespace

void add_file_switching(QMenu& menu, MainWindow& window) {
    Workbench& bench = window.workbench();
    const auto step = [&bench](bool forward) {
        return [&bench, forward] {
            bench.sources().step(forward);
            bench.focus_source();
        };
    };
    for (QAction* action : {add_item(menu, "&Go to File…", "Ctrl+P", [&window] { open_file_picker(window); }),
                            add_item(menu, "Nex&t File", "Ctrl+Tab", step(true)),
                            add_item(menu, "Pre&vious File", "Ctrl+Shift+Tab", step(false))}) {
        action->setEnabled(false);
        QObject::connect(&window.document(), &Document::status_changed, action,
                         [action, &bench] { action->setEnabled(bench.sources().tabs().size() > 1); });
    }
}

} // namespace lw
