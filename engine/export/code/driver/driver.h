#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// Adds `NAME_main.c`, or `.cpp`, and the lines that make the program, unless the form is a library.
void add_driver(const Subject& subject, Package& package);

} // namespace lw
