#include "engine/analysis/figures.h"
#include "engine/export/report/markup.h"
#include "engine/export/slides/drawings.h"

#include <algorithm>

namespace lw::svg {
namespace {

using GraphKind = StageGraph::Node::Kind;

/// The layout is made for a pane, whose text is too small for a slide.
constexpr double graph_scale = 1.4;
constexpr double key_row = 26;

std::string shortened(std::string name) {
    if (character_count(name) <= stage_node::most_characters) {
        return name;
    }
    while (character_count(name) >= stage_node::most_characters) {
        // The bytes that continue a character do not count, so this ends between two characters.
        name.pop_back();
    }
    return name + "…";
}

Pen pen_of(const StageGraph::Node& node, Colour colour, const Palette& palette) {
    if (!node.func) {
        return {.fill = palette.raised, .stroke = palette.edge, .width = 0.8};
    }
    if (node.kind == GraphKind::Inlined) {
        return {.fill = palette.pane, .stroke = palette.edge, .width = 0.8, .is_dashed = true};
    }
    return {.fill = palette.tint(colour, 0.16), .stroke = colour, .width = node.kind == GraphKind::Output ? 1.6 : 0.8};
}

void draw_node(Sheet& sheet, const StageGraph::Node& node, Colour colour, const Palette& palette) {
    const Box& box = node.box;
    const bool is_inlined = node.kind == GraphKind::Inlined;
    sheet.box(box, pen_of(node, colour, palette), node.func ? 4 : box.height / 2);
    sheet.text(
        {box.left + stage_node::name_left, box.centre().y}, shortened(node.name),
        {.colour = is_inlined ? palette.muted : palette.text, .size = 12, .is_code = true, .is_bold = !is_inlined});
    // A Tuple's types would not fit.
    if (node.func && character_count(node.type) <= 4) {
        sheet.text({box.left + box.width - 8, box.centre().y}, node.type,
                   {.colour = palette.faint, .size = 10, .is_code = true, .anchor = Lettering::Anchor::End});
    }
}

void draw_edge(Sheet& sheet, const StageGraph& graph, const StageGraph::Edge& edge, const Palette& palette) {
    sheet.path(curve_path(edge),
               {.stroke = palette.edge, .is_dashed = graph.nodes[edge.producer].kind == GraphKind::Inlined});
    sheet.arrowhead(edge.curve.back(), edge.tip, 6.5, palette.edge);
    sheet.text(edge.label, edge.reads.text(),
               {.colour = palette.muted, .size = 10, .is_code = true, .anchor = Lettering::Anchor::Middle});
}

/// What the schedule has made of each Func, in words.
Sheet key_of(const StageGraph& graph, const report::Page& page, const Palette& palette) {
    Sheet key(palette);
    const Lettering name{.colour = palette.text, .size = 14, .is_code = true, .is_bold = true};
    const Lettering note{.colour = palette.muted};
    double widest = 0;
    for (const StageGraph::Node& node : graph.nodes) {
        widest = std::max(widest, name.width_of(shortened(node.name)));
    }
    double y = key_row / 2;
    for (const StageGraph::Node& node : graph.nodes) {
        key.box({0, y - 7, 14, 14}, pen_of(node, palette.stage(page.colour_number(node.func)), palette),
                node.func ? 3 : 7);
        key.text({24, y}, shortened(node.name), name);
        key.text({40 + widest, y}, list_text({node.type, node.remark}), note);
        y += key_row;
    }
    key.text({0, y + 8}, "An arrow says how many points are read for each point.",
             {.colour = palette.faint, .size = 12});
    return key;
}

} // namespace

std::string curve_path(const StageGraph::Edge& edge) {
    std::string path;
    for (const StageGraph::Point& point : edge.curve) {
        const size_t index = &point - edge.curve.data();
        path += fmt::format("{}{:.1f},{:.1f}", index == 0 ? "M" : index == 1 ? "C" : " ", point.x, point.y);
    }
    return path;
}

Sheet draw_graph(const LoweredResult& version, const StageGraph& graph, const Palette& palette) {
    const report::Page page(version);
    Sheet drawing(palette);
    for (const StageGraph::Group& group : graph.groups) {
        drawing.box(group.box, {.fill = palette.raised, .stroke = palette.line}, 6);
    }
    for (const StageGraph::Edge& edge : graph.edges) {
        draw_edge(drawing, graph, edge, palette);
    }
    for (const StageGraph::Group& group : graph.groups) {
        // Over the edges that pass behind it.
        const Lettering title{.colour = palette.faint, .size = 10};
        drawing.box({group.box.left + 6, group.box.top + 5, title.width_of(group.title), 12}, {.fill = palette.raised});
        drawing.text({group.box.left + 8, group.box.top + 11}, group.title, title);
    }
    for (const StageGraph::Node& node : graph.nodes) {
        draw_node(drawing, node, palette.stage(page.colour_number(node.func)), palette);
    }
    Sheet sheet(palette);
    sheet.place(drawing, {0, 0}, graph_scale);
    sheet.place(key_of(graph, page, palette), {graph_scale * graph.width + 48, 0});
    return sheet;
}

} // namespace lw::svg
