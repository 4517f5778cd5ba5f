#pragma once

// What the parts of an export share. `add_library` in code_export.cpp has a case for each format, which adds its files,
// first the one to read, and the lines of CMake that make the library. Then come the public header, whatever the form
// adds, and `CMakeLists.txt`. A part that cannot go on adds an error to the program's diagnostics.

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
    /// A harmless identifier: that of the function with C linkage, and the beginning of the files' names. For `a::b::f`
    /// it is `a_b_f`, and the header has inline functions in the namespaces.
    std::string name;
    /// Outermost first, and the function's name in them.
    std::vector<std::string> namespaces;
    std::string inner_name;
    /// The names of CMake's targets. The program's is empty for a library, and else mostly the function's.
    std::string library_target;
    std::string program_target;
    std::vector<Parameter> parameters;
    BoundsQuery query;
    /// With the target in full.
    Request document;
};

/// The export so far.
struct Package {
    std::vector<ExportedFile> files;
    /// Lines for `CMakeLists.txt`, where C is enabled. Those that make the Subject's library target come first.
    std::vector<std::string> cmake;
};

/// The first line of each text that is exported has these words, and each other file has them somewhere.
constexpr std::string_view export_mark = "Exported by Loopwright";

} // namespace lw
