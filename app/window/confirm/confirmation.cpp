#include "app/window/confirm/confirmation.h"

#include "app/window/bars/top_bar.h"
#include "app/window/confirm/confirm_dialog.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"

#include <QMenu>

namespace lw {

void add_confirmation(MainWindow& window) {
    auto* dialog = new ConfirmDialog(window);
    QMenu& menu = window.top_bar().menu("&Pipeline");
    menu.addSeparator();
    add_item(menu, "Confirm with &Halide…", "Ctrl+Shift+H", [dialog] { dialog->offer(); })->setObjectName("confirm");
}

} // namespace lw
