#pragma once

// Which lines of a listing a run is at.

#include "views/common/selection/run_point.h"
#include "views/listing/outline.h"

#include <map>

namespace lw {

/// That of the statement. In a listing of an earlier form, that of its place. -1 if there is none.
int line_of_store(const Outline& outline, const RunPoint& point);

/// By line, the labels of the loops whose heads are round `line`.
std::map<int, QString> loop_values_round(const Outline& outline, int line, const RunPoint& point);

} // namespace lw
