#pragma once

#include <QString>

namespace lw {

class MainWindow;

/// Asks where to save, starting with the document's folder and name. Empty if the user cancels.
QString choose_export_file(MainWindow& window, const QString& title, const QString& suffix,
                           bool confirms_replacing = true);
/// Says what is written, and offers to open `path` with the desktop's program for it.
void offer_to_open(MainWindow& window, const QString& news, const QString& button, const QString& path);

} // namespace lw
