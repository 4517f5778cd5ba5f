#include "app/window/pictures/pictures.h"

#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/pictures/graph_feed.h"
#include "app/window/pictures/image_feed.h"
#include "app/window/pictures/time_feed.h"
#include "app/window/workbench.h"
#include "views/stages/stages_view.h"

#include <QAction>

namespace lw {

void add_pictures(QMenu& menu, MainWindow& window) {
    Workbench& bench = window.workbench();
    Selection& selection = window.selection();
    new TimeFeed(window.link(), bench);
    new GraphFeed(window.link(), bench);
    auto* images = new ImageFeed(window.link(), bench);
    QObject::connect(&bench.view<StagesView>(PaneKind::Stages), &StagesView::image_wanted, images, &ImageFeed::show);

    QAction* show = add_item(menu, "&Image of the Selected Stage", "Ctrl+I", [images, &selection] {
        images->show(selection.roster().funcs[selection.current().func].name);
    });
    show->setEnabled(false);
    QObject::connect(&selection, &Selection::changed, show,
                     [show, &selection] { show->setEnabled(static_cast<bool>(selection.current())); });
}

} // namespace lw
