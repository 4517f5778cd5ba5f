#include "app/window/export/export_action.h"

#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/export/report_exporter.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"

#include <QDesktopServices>
#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>

namespace lw {
namespace {

QString choose_report_file(MainWindow& window) {
    const Document& document = window.document();
    const QString folder = document.path().isEmpty() ? QString() : QFileInfo(document.path()).path();
    QFileDialog dialog(&window, "Export a Report", folder, "HTML (*.html)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("html");
    dialog.selectFile(QFileInfo(document.name()).completeBaseName() + ".html");
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst() : QString();
}

void offer_to_open(MainWindow& window, const QString& path) {
    QMessageBox box(QMessageBox::NoIcon, "Loopwright", "The report is written to\n" + QDir::toNativeSeparators(path),
                    QMessageBox::Close, &window);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* open = box.addButton("Open in the &Browser", QMessageBox::AcceptRole);
    box.exec();
    if (box.clickedButton() == open && !QDesktopServices::openUrl(QUrl::fromLocalFile(path))) {
        report_failure(&window, "No browser could be started", "Open " + path + " by hand.");
    }
}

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
    const QString path = choose_report_file(window);
    const std::optional<QString> fault = path.isEmpty() ? std::nullopt : write_report(window, exporter, path);
    if (fault && fault->isEmpty()) {
        offer_to_open(window, path);
    } else if (fault) {
        report_failure(&window, "No report was written", *fault);
    }
}

} // namespace

void add_export(QMenu& menu, MainWindow& window) {
    auto* exporter = new ReportExporter(window.link(), &window);
    add_item(menu, "Ex&port a Report…", {}, [&window, exporter] { export_report(window, *exporter); });
}

} // namespace lw
