#include "app/window/export/export_dialogs.h"

#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace lw {

QString choose_export_file(MainWindow& window, const QString& title, const QString& suffix, bool confirms_replacing) {
    const Document& document = window.document();
    const QString folder = document.path().isEmpty() ? QString() : QFileInfo(document.path()).path();
    QFileDialog dialog(&window, title, folder, QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite, !confirms_replacing);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(QFileInfo(document.name()).completeBaseName() + '.' + suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst() : QString();
}

void offer_to_open(MainWindow& window, const QString& news, const QString& button, const QString& path) {
    QMessageBox box(QMessageBox::NoIcon, "Loopwright", news, QMessageBox::Close, &window);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* open = box.addButton(button, QMessageBox::AcceptRole);
    box.exec();
    if (box.clickedButton() == open && !QDesktopServices::openUrl(QUrl::fromLocalFile(path))) {
        report_failure(&window, "No program could be started to show it", "Open " + path + " by hand.");
    }
}

} // namespace lw
