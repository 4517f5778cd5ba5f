#include "app/window/programs/programs.h"

namespace lw {

void add_program_support(MainWindow&) {}

} // namespace lw
