#pragma once

// Which lines of a listing the selection stands for.

#include "views/listing/page.h"

namespace lw {

/// By line: those made from the selected line of lowered code; failing any, those of the selected place; failing any,
/// those made from the selected words.
std::vector<bool> linked_lines(const Listing& listing, const Selection& selection);

/// Whether a line is of the selected stage or Func, or of one into which that is inlined.
bool is_of_selected_stage(const Listing::Line& line, const Selection& selection);

/// The line that best shows the selection: the hottest that is linked, else the hottest or innermost of its stage.
/// -1 if none does.
int line_to_show(const ListingPage& page, const Selection& selection);

} // namespace lw
