#include "app/window/confirm/confirmation.h"

namespace lw {

void add_confirmation(MainWindow&) {}

} // namespace lw
