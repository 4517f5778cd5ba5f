#pragma once

// A document's project, bindings and choice of pipeline, kept from one opening in the window to the next. They are
// passed as a Request, whose other fields count for nothing here.

#include "engine/live/request.h"

namespace lw {

bool has_same_choices(const Request& a, const Request& b);

/// Those of the document at `path`. None if its file is missing, damaged or of a later format.
Request recall_choices(const std::string& path);
/// For the document at `request.path`. A file of a later format is left as it is. Throws DataError.
void remember_choices(const Request& request);

/// What a command line gave, with the gaps filled from what is remembered. The project's paths come out absolute.
Request with_remembered(Request given, const Request& remembered);

/// A macro takes the place of one with its name.
void set_define(Project& project, const std::string& definition);

} // namespace lw
