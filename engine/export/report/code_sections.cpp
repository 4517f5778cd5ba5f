#include "engine/analysis/figures.h"
#include "engine/analysis/nest_text.h"
#include "engine/analysis/pictures/flame.h"
#include "engine/export/report/sections.h"

#include <algorithm>
#include <array>

namespace lw::report {
namespace {

std::string_view class_of(Listing::Style style) {
    constexpr std::array<std::string_view, 7> classes{"k", "c", "n", "t", "s", "r", ""};
    return classes.at(static_cast<size_t>(style));
}

std::string tokens_html(const Listing::Line& line) {
    const std::string_view text = line.text;
    std::string html;
    size_t done = 0;
    for (const Listing::Token& token : line.tokens) {
        if (token.begin >= done && !class_of(token.style).empty()) {
            html += escaped(text.substr(done, token.begin - done));
            html += in_span(class_of(token.style), text.substr(token.begin, token.end - token.begin));
            done = token.end;
        }
    }
    return html + escaped(text.substr(done));
}

std::string node_time_html(const Nest::Node& node, const Profile& profile) {
    const double ms = node_time(node, profile);
    if (ms <= 0) {
        return "";
    }
    return fmt::format(
        R"(<span class="time">{}<span class="share">{}</span><i class="bar"><i style="width:{:.1f}%"></i></i></span>)",
        time_text(ms), percent(profile.share(ms)), 100 * profile.share(ms));
}

std::string node_html(const Page& page, const Nest::Node& node, const Profile* profile) {
    const NestLine line = nest_line(node);
    const size_t keyword_end = std::min(line.text.find(' '), line.text.size());
    const std::string_view kind = node.as<Nest::Compute>() ? "stage" : node.as<Nest::Allocation>() ? "storage" : "loop";
    std::string html = fmt::format(
        R"(<div class="node {} {}{}"><div class="head"{}><code>{}{}</code>{}{}</div>)", kind,
        page.colour_class(node.func), node.skipped ? " skipped" : "", page.links({node.func, node.place, node.span}),
        in_span("k", line.text.substr(0, keyword_end)), in_span("s", line.text.substr(keyword_end)),
        in_span("remark", line.remark), profile ? node_time_html(node, *profile) : "");
    for (const Nest::Node& child : node.children) {
        // A device times a kernel as a whole.
        html += node_html(page, child, node.as<Nest::Kernel>() ? nullptr : profile);
    }
    return html + "</div>\n";
}

} // namespace

std::string nest_html(const Page& page, const Profile* profile) {
    std::string html;
    for (const Nest::Node& node : page.result().nest.roots) {
        html += node_html(page, node, profile);
    }
    return fmt::format("<div class=\"nest\">\n{}</div>\n", html);
}

std::string listing_html(const Page& page, const Listing& listing, std::span<const double> heat) {
    std::string html;
    for (size_t index = 0; index < listing.lines.size(); index++) {
        const Listing::Line& line = listing.lines[index];
        const FuncId func = page.func_of(line.stage);
        const bool folds = index + 1 < listing.lines.size() && listing.lines[index + 1].depth > line.depth;
        html += fmt::format(R"(<div class="row{}" style="--depth:{}"{}>{}<i class="stripe {}"></i>)",
                            folds && line.starts_folded ? " folded" : "", line.depth,
                            page.links({func, line.place, line.span, line.anchor}),
                            heat.empty() ? "" : heat_cell(heat[index]), func ? page.colour_class(func) : "none");
        html += folds ? R"(<button class="fold" aria-label="Fold or unfold"></button>)" : R"(<i class="fold"></i>)";
        html += fmt::format("<code>{}</code>{}{}</div>\n", tokens_html(line), in_span("chip", line.label),
                            in_span("remark", line.remark));
    }
    return html.empty() ? html : fmt::format("<div class=\"code listing\">\n{}</div>\n", html);
}

} // namespace lw::report
