#pragma once

// A request as the texts of several files.

#include "engine/base/diff.h"
#include "engine/base/source.h"
#include "engine/live/request.h"

#include <functional>
#include <stop_token>

namespace lw {

/// Whether its name is that of a C++ source, as against a header or data.
bool is_source_file(const std::string& path);

/// Of the document's own file, or of another.
void set_text(Request& request, const std::string& path, std::string text);
/// Whether both have the same texts and project, and so the same code under the same bindings.
bool has_same_source(const Request& a, const Request& b);

/// As it is named from the document's folder, unless that is a long way round.
std::string path_from_document(const std::string& path, const std::string& document);

/// Files are paired by their paths from each document's folder, so the two may be copies of a project. If only the
/// document's own text differs, this is its diff. Otherwise each file that differs has a Heading, as has the project.
Diff diff_sources(const Request& before, const Request& after);

/// Reads a document again that has failed, and names each path at which a file is sought, just before it is. Gives
/// whether it now reads any text that `known` lacks. It gives up on slow host code, and when it is stopped.
bool retrace_reading(const Request& request, const Sources& known,
                     const std::function<void(const std::string& path)>& on_seeking, const std::stop_token& stop = {});

/// The project for `document`, given one that may name files of its `sibling`, a version in another folder. Each of
/// those gives way to its counterpart, if there is one.
Project project_beside(const Project& project, const std::string& document, const std::string& sibling);

} // namespace lw
