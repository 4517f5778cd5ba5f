#include "app/window/steps/steps.h"

namespace lw {

void add_steps(QMenu&, MainWindow&) {}

} // namespace lw
