#pragma once

// What the parts of an export share.

#include "engine/export/code/code_export.h"
#include "engine/live/program.h"
#include "engine/lower/standalone/bounds_query.h"

namespace lw {

/// The pipeline that is exported.
struct Subject {
    /// It is lowered, and the export's own, so its Ir may grow and its diagnostics take warnings and errors.
    Program& program;
    CodeFormat format = CodeFormat::C;
    CodeForm form = CodeForm::Library;
    /// A harmless identifier: that of the function, and the beginning of the files' names.
    std::string name;
    /// Outermost first.
    std::vector<std::string> namespaces;
    std::vector<Parameter> parameters;
    BoundsQuery query;
    /// With the target in full.
    Request document;
};

/// The export so far.
struct Package {
    std::vector<ExportedFile> files;
    /// Lines for `CMakeLists.txt`, after those that make the library target, which has the Subject's name.
    std::vector<std::string> cmake;
};

/// The first line of each text that is exported has these words, and each other file has them somewhere.
constexpr std::string_view export_mark = "Exported by Loopwright";

} // namespace lw
