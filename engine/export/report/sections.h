#pragma once

// Each gives the HTML of one part of a report, or nothing if there is nothing to show. A profile may be null.

#include "engine/export/report/markup.h"

#include <span>

namespace lw {
struct Advice;
struct CostSheet;
struct Flame;
struct StageGraph;
} // namespace lw

namespace lw::report {

std::string source_html(const Page& page, const Profile* profile, std::span<const Advice> advice);
std::string nest_html(const Page& page, const Profile* profile);
/// `heat` is empty, or has a share for each line.
std::string listing_html(const Page& page, const Listing& listing, std::span<const double> heat);

std::string profile_html(const Page& page, const Profile& profile);
std::string cost_html(const Page& page, const CostSheet& sheet);
std::string advice_html(const Page& page, std::span<const Advice> advice);

std::string flame_html(const Page& page, const Flame& flame);
std::string timeline_html(const Page& page, const Timeline& timeline, const Profile& profile);
std::string graph_html(const Page& page, const StageGraph& graph, const Profile* profile);

} // namespace lw::report
