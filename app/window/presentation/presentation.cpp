#include "app/window/presentation/presentation.h"

#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/presentation/presenter.h"
#include "app/window/workbench.h"
#include "views/common/style/icons.h"

#include <QAction>
#include <QTimer>

namespace lw {

void add_presentation(QMenu& menu, MainWindow& window) {
    auto* presenter = new Presenter(window, window.workbench());
    // Later, since a change takes away the native windows, and one of them is delivering the key or the click.
    const auto add = [&](const QString& text, const QString& keys, const std::function<void()>& act) {
        return add_item(menu, text, keys, [presenter, act] { QTimer::singleShot(0, presenter, act); });
    };
    QAction* present =
        add("Pre&sent", "F11", [presenter] { presenter->is_presenting() ? presenter->leave() : presenter->enter(); });
    present->setObjectName("present");
    present->setIcon(icon("easel"));
    present->setCheckable(true);
    present->setAutoRepeat(false);
    QAction* larger = add("Present Larger", "Ctrl+Alt+=; Ctrl+Alt++", [presenter] { presenter->adjust(1); });
    QAction* smaller = add("Present Smaller", "Ctrl+Alt+-", [presenter] { presenter->adjust(-1); });
    const auto show_state = [=] {
        present->setChecked(presenter->is_presenting());
        present->setToolTip(presenter->is_presenting()
                                ? "Stop presenting (Esc or F11). Ctrl+Alt+= and Ctrl+Alt+- change the size"
                                : "Fill the screen and enlarge everything (F11)");
        larger->setEnabled(presenter->can_adjust(1));
        smaller->setEnabled(presenter->can_adjust(-1));
    };
    QObject::connect(presenter, &Presenter::changed, present, show_state);
    show_state();
}

} // namespace lw
