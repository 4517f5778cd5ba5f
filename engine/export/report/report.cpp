#include "engine/export/report/report.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/listing/heat.h"
#include "engine/analysis/pictures/flame.h"
#include "engine/analysis/pictures/timeline.h"
#include "engine/export/report/sections.h"
#include "engine/live/advice/advise.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/peaks.h"
#include "engine/live/readings/cost_sheet_of.h"
#include "engine/live/readings/stage_graph_of.h"
#include "engine/lower/lower.h"

#include "report_assets.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

namespace lw {
namespace {

using report::block;
using report::escaped;
using report::in_span;
using report::Page;

struct ReportSection {
    std::string_view title;
    std::string html;
};

std::string file_name_of(const LoweredResult& lowered) {
    return std::filesystem::path(lowered.request.path).filename();
}

std::string conditions_html(const ReportParts& parts) {
    const LoweredResult& lowered = *parts.lowered;
    std::string html = fmt::format(R"(<span class="chip" title="{0}">{0}</span>)", escaped(lowered.target));
    for (const auto* buffers : {&lowered.parameters.inputs, &lowered.parameters.outputs}) {
        for (const Parameters::Buffer& buffer : *buffers) {
            html += in_span("chip",
                            fmt::format("{}: {} {}", buffer.name, short_name(buffer.type), to_string(buffer.shape)));
        }
    }
    for (const Parameters::ScalarParam& scalar : lowered.parameters.scalars) {
        html += in_span("chip", fmt::format("{} = {}", scalar.name, to_binding(scalar.value)));
    }
    for (const Parameters::GeneratorParam& setting : lowered.parameters.generator_params) {
        html += in_span("chip", fmt::format("{} = {}", setting.name, setting.value));
    }
    return html;
}

std::string total_html(const MeasuredResult* measured) {
    if (measured == nullptr) {
        return in_span("note", "not run: this machine cannot run the target");
    }
    const Profile& profile = measured->profile;
    const std::string device = profile.device_is_software ? "a software device" : profile.device;
    const std::string threads =
        profile.device.empty() || measured->compiled.units > 0 ? count_text(measured->threads, "thread") : "";
    const std::string place = fmt::format("{}{}{}", threads, threads.empty() || device.empty() ? "" : " and ", device);
    return in_span("total", time_text(measured->run_ms)) +
           in_span("note", fmt::format("±{:.1f}%, the median of {} on {}", 100 * measured->spread,
                                       count_text(measured->runs, "run"), place));
}

std::string warnings_html(const LoweredResult& lowered) {
    std::string html;
    for (const Diagnostic& diagnostic : lowered.diagnostics) {
        html += fmt::format("<pre>{}</pre>\n", escaped(render(diagnostic, *lowered.sources)));
    }
    return html;
}

std::string overview_html(const Page& page, const ReportParts& parts, const std::stop_token& stop) {
    const Profile* profile = parts.measured ? &parts.measured->profile : nullptr;
    std::string html = block("Profile", "", profile ? profile_html(page, *profile) : "");
    html += block("Flame graph", "frames are as wide as their time; idle is cut short at a fifth",
                  profile ? flame_html(page, make_flame(parts.lowered->nest, *profile)) : "");
    if (parts.timeline && profile) {
        const std::string note = fmt::format("one run: {}, {} idle", summary_of(*parts.timeline),
                                             report::percent(parts.timeline->idle_share));
        html += block("Threads", note, timeline_html(page, *parts.timeline, *profile));
    }
    return html + block("Stages", "each edge says what one point reads",
                        graph_html(page, stage_graph_of(*parts.lowered, stop), profile));
}

void add_listings(const Page& page, const ReportParts& parts, std::vector<ReportSection>& sections) {
    constexpr std::array<std::string_view, 4> titles{"LLVM", "Asm", "GLSL", "SPIR-V"};
    const LoweredResult& lowered = *parts.lowered;
    const Samples* samples = parts.measured ? parts.measured->samples.get() : nullptr;
    const Heat heat = samples ? heat_of_statements(lowered.listing, *lowered.pipeline->ir, lowered.lowered->program,
                                                   parts.measured->profile, *samples)
                              : Heat();
    sections.push_back({"Lowered", listing_html(page, lowered.listing, heat)});
    for (const auto& [kind, result] : parts.listings) {
        const bool is_sampled = samples && kind <= ListingKind::Assembly;
        sections.push_back({titles.at(static_cast<size_t>(kind)),
                            listing_html(page, result->listing,
                                         is_sampled ? heat_of_instructions(result->listing, *samples) : Heat())});
    }
}

std::vector<ReportSection> sections_of(const ReportParts& parts, const std::stop_token& stop) {
    const Page page(*parts.lowered);
    const MeasuredResult* measured = parts.measured.get();
    const Profile* profile = measured ? &measured->profile : nullptr;
    const std::vector<Advice> advice =
        measured ? advise(*measured, {.stop = stop}) : advise(*parts.lowered, {.stop = stop});
    std::vector<ReportSection> sections{
        {"Source", source_html(page, profile, advice)},
        {"Overview", overview_html(page, parts, stop)},
        {"Advice", block("Advice", advice.size() > 1 ? "ordered by the time at stake" : "", advice_html(page, advice)) +
                       block("Messages", "", warnings_html(*parts.lowered))},
        {"Cost",
         cost_html(page, cost_sheet_of(*parts.lowered, measured, measured ? read_peaks(peaks_file()) : std::nullopt))},
        {"Loops", nest_html(page, profile)}};
    add_listings(page, parts, sections);
    return sections;
}

} // namespace

std::string report_html(const ReportParts& parts, const std::stop_token& stop) {
    const LoweredResult& lowered = *parts.lowered;
    std::string body;
    for (const ReportSection& section : sections_of(parts, stop)) {
        body += section.html.empty()
                    ? ""
                    : fmt::format("<section id=\"{0}\"><h1>{0}</h1>\n{1}</section>\n", section.title, section.html);
    }
    // The policy keeps the page from loading anything, whatever is in it.
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Loopwright {version}">
<meta name="loopwright-report-format" content="1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{file}: a Loopwright report</title>
<style>
{style}</style>
</head>
<body>
<header><div><strong>{file}</strong>{total}<span class="maker">Loopwright {version}</span></div><div>{conditions}</div></header>
<main>
{body}</main>
<script>
{script}</script>
</body>
</html>
)",
                       fmt::arg("version", report::program_version), fmt::arg("file", escaped(file_name_of(lowered))),
                       fmt::arg("style", report::style_sheet), fmt::arg("total", total_html(parts.measured.get())),
                       fmt::arg("conditions", conditions_html(parts)), fmt::arg("body", body),
                       fmt::arg("script", report::script));
}

std::string export_name(const LoweredResult& lowered) {
    std::string name = lowered.pipeline->name;
    name = name.empty() ? std::filesystem::path(lowered.request.path).stem().string() : name;
    const auto is_awkward = [](unsigned char letter) {
        return letter < 0x80 && std::isalnum(letter) == 0 && letter != '-';
    };
    std::ranges::replace_if(name, is_awkward, '_');
    return name.empty() ? "pipeline" : name;
}

} // namespace lw
