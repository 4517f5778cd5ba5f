#pragma once

class QMenu;

namespace lw {

class MainWindow;

/// The GIF, whose action is named "export_gif", and the SVG drawings, "export_svg".
void add_slide_exports(QMenu& menu, MainWindow& window);

} // namespace lw
