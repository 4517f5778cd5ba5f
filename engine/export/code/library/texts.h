#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// The first line of an exported file of C, as a comment: the mark, the document, and `what` the file is.
std::string opening_comment(const Subject& subject, std::string_view what);

/// A file under `resources/export`, with each `#include "x.h"` of another there replaced by that one's text, or by
/// nothing if it is among `left_out`.
std::string joined_asset(const std::string& path, const std::vector<std::string>& left_out = {});

/// Adds C that has no links, with the depth of each line taken from its indentation of two spaces a level.
void add_c_text(Listing& listing, std::string_view text);

} // namespace lw
