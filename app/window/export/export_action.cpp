#include "app/window/export/export_action.h"

#include "app/window/dialogs.h"
#include "app/window/export/code/code_dialog.h"
#include "app/window/export/export_dialogs.h"
#include "app/window/export/report_exporter.h"
#include "app/window/export/slide_actions.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/listing/exported/exported_view.h"

#include <QMenu>
#include <QProgressDialog>

namespace lw {
namespace {

/// Gives what went wrong, or an empty string. Nothing if the user cancels.
std::optional<QString> write_report(MainWindow& window, ReportExporter& exporter, const QString& path) {
    std::optional<QString> outcome;
    QProgressDialog progress("Gathering the listings and the figures…", "Cancel", 0, 0, &window);
    progress.setWindowTitle("Export a Report");
    exporter.start(path, [&](const QString& fault) {
        outcome = fault;
        progress.accept();
    });
    if (!outcome) {
        progress.exec();
    }
    exporter.cancel();
    return outcome;
}

void export_report(MainWindow& window, ReportExporter& exporter) {
    if (!exporter.obstacle().isEmpty()) {
        report_failure(&window, "There is nothing to report", exporter.obstacle());
        return;
    }
    const QString path = choose_export_file(window, "Export a Report", "html");
    const std::optional<QString> fault = path.isEmpty() ? std::nullopt : write_report(window, exporter, path);
    if (fault && fault->isEmpty()) {
        offer_to_open(window, "The report is written to\n" + path, "Open in the &Browser", path);
    } else if (fault) {
        report_failure(&window, "No report was written", *fault);
    }
}

void add_code_export(QMenu& menu, MainWindow& window) {
    // It is made when first wanted, so that it costs the start nothing.
    const auto offer = [&window] {
        auto* dialog = window.findChild<CodeDialog*>();
        const Workbench& bench = window.workbench();
        const CodeFormat shown = bench.view<ExportedView>(PaneKind::Exported).format();
        (dialog ? dialog : new CodeDialog(window))
            ->offer(bench.is_in_sight(PaneKind::Exported) ? std::optional(shown) : std::nullopt);
    };
    add_item(menu, "Export &Code…", "Ctrl+Shift+X", offer);
    QObject::connect(&window.workbench().view<ExportedView>(PaneKind::Exported), &ExportedView::export_wanted, offer);
}

} // namespace

void add_export(QMenu& menu, MainWindow& window) {
    auto* exporter = new ReportExporter(window.link(), &window);
    QMenu& exports = *menu.addMenu("Ex&port");
    add_code_export(exports, window);
    add_item(exports, "Export a &Report…", {}, [&window, exporter] { export_report(window, *exporter); });
    add_slide_exports(exports, window);
}

} // namespace lw
