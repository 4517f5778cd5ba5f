#include "app/window/presentation/presentation.h"

namespace lw {

void add_presentation(QMenu&, MainWindow&) {}

} // namespace lw
