#pragma once

// What an error says about a setting that is missing.

#include "app/window/project/project_form.h"
#include "engine/base/diagnostics.h"

namespace lw {

/// The setting that most likely mends it, if any does.
std::optional<ProjectForm::Field> field_to_mend(const Diagnostic& problem);

/// For an include that was not found: the nearest folder round the document's that has the file. Else it is empty.
QString folder_to_mend(const Diagnostic& problem, const QString& document);

} // namespace lw
