#include "views/common/panes/actions.h"

#include <QAction>
#include <QWidget>

namespace lw {

QAction* add_view_action(QWidget& view, const QString& title, const QList<QKeySequence>& keys,
                         const std::function<void()>& run) {
    auto* action = new QAction(title, &view);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    action->setShortcutVisibleInContextMenu(true);
    action->setToolTip(QString("%1 (%2)").arg(action->iconText(), keys.front().toString()));
    QObject::connect(action, &QAction::triggered, &view, run);
    view.addAction(action);
    return action;
}

} // namespace lw
