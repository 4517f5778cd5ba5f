#include "engine/analysis/figures.h"
#include "engine/analysis/pictures/flame.h"
#include "engine/analysis/pictures/stage_graph.h"
#include "engine/analysis/pictures/timeline.h"
#include "engine/export/report/sections.h"
#include "engine/export/slides/drawings.h"

#include <algorithm>
#include <array>

namespace lw::report {
namespace {

/// Of the width. What is narrower is left out of the flame graph, and folded in the timeline.
constexpr double least_drawn = 0.002;

std::string placed_between(double begin, double length) {
    return fmt::format("left:{:.3f}%;width:{:.3f}%", 100 * begin, 100 * length);
}

std::string_view class_of(Flame::Frame::Kind kind) {
    constexpr std::array<std::string_view, 10> classes{"other", "own",  "loop",    "loop", "loop",
                                                       "loop",  "loop", "inlined", "idle", "other"};
    return classes.at(static_cast<size_t>(kind));
}

/// A band for each stage, from the top.
std::string bands_style(const Page& page, const std::vector<StageShare>& shares) {
    std::string stops;
    double done = 0;
    for (const StageShare& part : shares) {
        stops += fmt::format(",var(--c{}) {:.0f}% {:.0f}%", page.colour_number(part.func), 100 * done,
                             100 * (done + part.share));
        done += part.share;
    }
    return fmt::format("background:linear-gradient(to bottom{})", stops);
}

std::string lane_html(const Page& page, const Timeline& timeline, const Timeline::Lane& lane,
                      const std::vector<std::string>& styles) {
    const double run_ms = timeline.recorded_ms;
    std::string html;
    for (std::span<const Timeline::Bar> bars = lane.bars; !bars.empty();) {
        const FoldedBars folded = fold_bars(timeline, bars, least_drawn * run_ms);
        const Timeline::Work& work = timeline.works[folded.work];
        const double ms = bars[folded.count - 1].end_ms - bars.front().begin_ms;
        const std::string title = folded.count == 1
                                      ? title_of(timeline, bars.front())
                                      : fmt::format("{}: {}", count_text(folded.count, "piece"), work.title);
        const std::string look =
            work.is_wait() ? "" : fmt::format(";height:{:.0f}%;{}", 100 * folded.busy, styles[folded.work]);
        html += fmt::format(R"(<i class="{}" style="{}{}" title="{}, {}"{}></i>)",
                            work.is_wait()                  ? "wait"
                            : ms > 4 * least_drawn * run_ms ? "task"
                                                            : "brief",
                            placed_between(bars.front().begin_ms / run_ms, ms / run_ms), look, escaped(title),
                            time_text(ms), page.links({work.func, work.place, work.span}));
        bars = bars.subspan(folded.count);
    }
    return fmt::format("<span>{}</span><div class=\"lane\">{}</div>\n", lane.name, html);
}

std::string rectangle_attributes(const StageGraph::Rectangle& box) {
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.left, box.top, box.width,
                       box.height);
}

std::string edge_svg(const StageGraph& graph, const StageGraph::Edge& edge) {
    return fmt::format(
        R"(<g class="edge{}"><title>{}</title><path d="{}L{:.1f},{:.1f}"/><text x="{:.1f}" y="{:.1f}">{}</text></g>)",
        graph.nodes[edge.producer].kind == StageGraph::Node::Kind::Inlined ? " inlined" : "",
        escaped(describe(graph, edge)), svg::curve_path(edge), edge.tip.x, edge.tip.y, edge.label.x, edge.label.y,
        escaped(edge.reads.text()));
}

std::string node_svg(const Page& page, const StageGraph::Node& node, const Profile* profile) {
    const std::string_view kind = !node.func                                     ? "buffer"
                                  : node.kind == StageGraph::Node::Kind::Inlined ? "inlined"
                                                                                 : "own";
    const std::optional<double> ms = profile ? time_of(node, *profile) : std::nullopt;
    double warmth = 0;
    std::string time;
    std::string heat;
    if (ms) {
        warmth = warmth_of(*ms, *profile);
        time = time_text(*ms);
        heat = heat_cell(profile->share(*ms));
    }
    return fmt::format(
        R"(<foreignObject {}><div class="card {} {}" style="--warmth:{:.0f}%" title="{}"{}><code>{}</code>{}</div></foreignObject>)",
        rectangle_attributes(node.box), kind, page.colour_class(node.func), 100 * warmth,
        escaped(list_text({node.name, node.type, node.remark, time})), page.links({node.func, {}, node.span}),
        escaped(node.name), heat);
}

} // namespace

std::string flame_html(const Page& page, const Flame& flame) {
    std::string html;
    for (const Flame::Frame& frame : flame.frames) {
        const double share = flame.total_ms() > 0 ? frame.ms / flame.total_ms() : 0;
        const double begin = frame.begin_ms / flame.drawn_ms();
        const double length = std::min(frame.ms / flame.drawn_ms(), 1 - begin);
        if (share > 0 && length >= least_drawn) {
            html += fmt::format(
                "<div class=\"{} {}\" style=\"{};--depth:{}\" title=\"{}\"{}>{} {}</div>\n", class_of(frame.kind),
                page.colour_class(frame.func), placed_between(begin, length), frame.depth,
                escaped(list_text({frame.title(), frame.remark, time_text(frame.ms), percent(share)})),
                page.links({frame.func, frame.place, frame.span}), in_span("k", frame.keyword),
                escaped(frame.kind == Flame::Frame::Kind::Idle ? fmt::format("idle {}", percent(share)) : frame.name));
        }
    }
    return html.empty() ? html
                        : fmt::format("<div class=\"flame\" style=\"--depth:{}\">\n{}</div>\n", flame.rows, html);
}

std::string timeline_html(const Page& page, const Timeline& timeline, const Profile& profile) {
    std::vector<std::string> styles;
    styles.reserve(timeline.works.size());
    for (const Timeline::Work& work : timeline.works) {
        styles.push_back(bands_style(page, shares_of(work, profile)));
    }
    std::string html;
    for (const Timeline::Lane& lane : timeline.lanes) {
        html += lane_html(page, timeline, lane, styles);
    }
    const auto lane_height = std::clamp<int64_t>(240 / std::ssize(timeline.lanes), 12, 40);
    return fmt::format("<div class=\"lanes\" style=\"--lane:{}px\">\n{}<span></span><div "
                       "class=\"axis\"><span>0</span><span>{}</span><span>{}</span></div></div>\n",
                       lane_height, html, time_text(timeline.recorded_ms / 2), time_text(timeline.recorded_ms));
}

std::string graph_html(const Page& page, const StageGraph& graph, const Profile* profile) {
    std::string svg =
        R"(<marker id="tip" viewBox="0 0 5 5" refX="5" refY="2.5" markerWidth="5" markerHeight="5" orient="auto"><path d="M0,0L5,2.5L0,5Z"/></marker>)";
    for (const StageGraph::Group& group : graph.groups) {
        svg +=
            fmt::format("<g class=\"group\"><rect {} rx=\"6\"/><text x=\"{:.1f}\" y=\"{:.1f}\">{}</text></g>\n",
                        rectangle_attributes(group.box), group.box.left + 8, group.box.top + 14, escaped(group.title));
    }
    for (const StageGraph::Edge& edge : graph.edges) {
        svg += edge_svg(graph, edge) + '\n';
    }
    for (const StageGraph::Node& node : graph.nodes) {
        svg += node_svg(page, node, profile) + '\n';
    }
    return fmt::format("<div class=\"scrolls\"><svg class=\"graph\" viewBox=\"-2 -2 {0:.0f} {1:.0f}\" "
                       "width=\"{0:.0f}\" height=\"{1:.0f}\">{2}</svg></div>\n",
                       graph.width + 4, graph.height + 4, svg);
}

} // namespace lw::report
