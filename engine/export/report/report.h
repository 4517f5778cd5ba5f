#pragma once

#include "engine/export/report/report_parts.h"

#include <stop_token>

namespace lw {

/// One page that needs no other file. It works out the cost, the advice and the graph, so it is no job for the window's
/// thread. Throws Cancelled.
std::string report_html(const ReportParts& parts, const std::stop_token& stop = {});

/// What exported files are called: the generator's name, else that of the source file, as one harmless word.
std::string export_name(const LoweredResult& lowered);

} // namespace lw
