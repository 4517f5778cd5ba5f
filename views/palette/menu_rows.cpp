#include "views/palette/menu_rows.h"

#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>

namespace lw {
namespace {

/// Without its mnemonic, and the keys that it may name after a tab.
QString plain_title(const QAction& action) {
    static const QRegularExpression mnemonic("&(.)");
    return action.text().section('\t', 0, 0).replace(mnemonic, "\\1");
}

void add_rows_of(QMenu& menu, const QString& group, const QString& path, std::vector<PickRow>& rows) {
    // Some menus are filled only now.
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible()) {
            continue;
        }
        if (QMenu* inner = action->menu()) {
            add_rows_of(*inner, group, path + plain_title(*action) + " › ", rows);
        } else {
            rows.push_back(row_of_action(*action, group));
            rows.back().title.prepend(path);
        }
    }
}

} // namespace

PickRow row_of_action(QAction& action, const QString& group) {
    const QString named_keys = action.text().section('\t', 1);
    PickRow row{.group = group,
                .title = plain_title(action) + (action.isChecked() ? "  ✓" : ""),
                .keys = named_keys.isEmpty() ? action.shortcut().toString() : named_keys};
    if (action.isEnabled()) {
        row.act = [alive = QPointer<QAction>(&action)] {
            if (alive) {
                alive->trigger();
            }
        };
    }
    return row;
}

std::vector<PickRow> rows_of_menus(const QMenuBar& menus) {
    std::vector<PickRow> rows;
    for (const QAction* title : menus.actions()) {
        add_rows_of(*title->menu(), plain_title(*title), {}, rows);
    }
    return rows;
}

} // namespace lw
