#include "app/window/confirm/confirmation.h"

#include "app/window/bars/top_bar.h"
#include "app/window/confirm/confirm_dialog.h"
#include "app/window/inputs/asking.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"

#include <QMenuBar>

namespace lw {

void add_confirmation(MainWindow& window) {
    auto* dialog = new ConfirmDialog(window);
    for (const QAction* entry : window.top_bar().menus().actions()) {
        if (entry->text().remove('&') == "Pipeline") {
            entry->menu()->addSeparator();
            add_item(*entry->menu(), "Confirm with &Halide…", "Ctrl+Shift+H", [dialog] {
                dialog->offer();
            })->setObjectName("confirm");
        }
    }
    add_asking(window);
}

} // namespace lw
