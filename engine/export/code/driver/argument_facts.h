#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// What a program needs beyond the metadata to bind and size its arguments as `run` does, as the C tables that
/// `resources/export/driver/facts.h` describes.
std::string argument_facts(const Subject& subject);

/// Its place among the parameters, or -1.
int argument_number(const Subject& subject, BufferId buffer);

} // namespace lw
