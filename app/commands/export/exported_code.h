#pragma once

#include "app/commands/commands.h"
#include "engine/export/code/code_export.h"

namespace lw {

/// The files of a code export, for `export` to write and `show` to print. It prints the messages, and throws as a
/// command does.
ExportedCode exported_code(const Invocation& invocation, CodeFormat format);

} // namespace lw
