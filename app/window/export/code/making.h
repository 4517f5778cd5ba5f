#pragma once

#include "engine/export/code/code_export.h"

#include <QString>

namespace lw {

struct SessionOptions;

/// An export, or why there is none.
struct MadeCode {
    /// It has no program if the document could not be read to its end.
    ExportedCode code;
    /// A sentence with the first error and its place. Empty if there are files.
    QString fault;
};

/// `export_code` within the window's time limit, with the user's faults as words. Throws Cancelled.
MadeCode make_code(CodeRequest request, const SessionOptions& options, const std::stop_token& stop);

} // namespace lw
