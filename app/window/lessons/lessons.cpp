#include "app/window/lessons/lessons.h"

namespace lw {

void add_lessons(QMenu&, MainWindow&) {}

} // namespace lw
