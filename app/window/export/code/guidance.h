#pragma once

// What the dialog tells of formats, forms and what to do with an export.

#include "engine/export/code/code_export.h"

#include <QStringList>

namespace lw {

/// What it is, and what it takes to build.
QString about(CodeFormat format);
QString about(CodeForm form);

/// Lines for a shell. `name` is the export's. None if there is nothing to build.
QStringList build_commands(const CodeRequest& request, const QString& name, const QString& folder);

/// With `~` for the home folder.
QString shortened_path(const QString& path);

} // namespace lw
