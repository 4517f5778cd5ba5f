#include "engine/analysis/figures.h"
#include "engine/analysis/pictures/stage_graph.h"
#include "engine/base/diagnostics.h"

#include <gvc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace lw {
namespace {

constexpr double points_per_inch = 72;
/// Past this many edges, the search for fewer crossings and straighter lines is cut short.
constexpr size_t many_edges = 120;

/// With only `dot` linked in, Graphviz reads no configuration and loads no fonts.
GVC_t* graphviz_context() {
    static const std::array<lt_symlist_t, 2> plugins{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {}}};
    static GVC_t* const context = gvContextPlugins(plugins.data(), 0);
    return context;
}

/// Graphviz's strings are not const. It reads a decimal point by the locale, so no number here has one.
void set_attribute(void* object, std::string name, std::string value) {
    std::string unset;
    agsafeset(object, name.data(), value.data(), unset.data());
}

/// Graphviz only makes room for a label, so it never sees the user's words, in which it would find markup.
void make_room_for(void* object, const std::string& label) {
    set_attribute(object, "label", std::string(character_count(label), 'x'));
    set_attribute(object, "fontname", "Courier");
    set_attribute(object, "fontsize", "10");
}

double width_of(const StageGraph::Node& node) {
    const size_t characters = std::min(character_count(node.name), stage_node::most_characters);
    return stage_node::name_left + stage_node::character * static_cast<double>(characters) +
           (node.func ? stage_node::heat_room : stage_node::name_left);
}

class DotGraph {
public:
    explicit DotGraph(const StageGraph& graph) : root_(agopen(nullptr, Agdirected, nullptr), agclose) {
        // The older ranking takes each group for one node, and may then turn an edge upwards.
        set_attribute(root_.get(), "newrank", "true");
        set_attribute(root_.get(), "ranksep", "12e-2");
        set_attribute(root_.get(), "nodesep", "1e-1");
        if (graph.edges.size() > many_edges) {
            set_attribute(root_.get(), "mclimit", "3e-1");
            set_attribute(root_.get(), "nslimit", "2");
        }
        for (const StageGraph::Group& group : graph.groups) {
            add_group(group);
        }
        for (const StageGraph::Node& node : graph.nodes) {
            add_node(node);
        }
        for (const StageGraph::Edge& edge : graph.edges) {
            edges_.push_back(agedge(root_.get(), nodes_[edge.producer], nodes_[edge.consumer], nullptr, 1));
            make_room_for(edges_.back(), edge.reads.text() + ' ');
            set_attribute(edges_.back(), "arrowsize", "5e-1");
            // Short edges inside a group keep its box small.
            const int group = graph.nodes[edge.producer].group;
            set_attribute(edges_.back(), "weight", group >= 0 && group == graph.nodes[edge.consumer].group ? "6" : "1");
        }
    }

    void place(StageGraph& graph) {
        if (gvLayout(graphviz_context(), root_.get(), "dot") != 0) {
            throw InternalError("Graphviz could not lay the stages out");
        }
        const StageGraph::Rectangle all = rectangle(GD_bb(root_.get()));
        graph.width = all.width;
        graph.height = all.height;
        for (size_t i = 0; i < groups_.size(); i++) {
            graph.groups[i].box = rectangle(GD_bb(groups_[i]));
        }
        for (size_t i = 0; i < nodes_.size(); i++) {
            const StageGraph::Point centre = point(ND_coord(nodes_[i]));
            const double width = width_of(graph.nodes[i]);
            graph.nodes[i].box = {centre.x - width / 2, centre.y - stage_node::height / 2, width, stage_node::height};
        }
        for (size_t i = 0; i < edges_.size(); i++) {
            route(edges_[i], graph, graph.edges[i]);
        }
        gvFreeLayout(graphviz_context(), root_.get());
    }

private:
    void add_group(const StageGraph::Group& group) {
        std::string name = fmt::format("cluster{}", groups_.size());
        groups_.push_back(agsubg(root_.get(), name.data(), 1));
        make_room_for(groups_.back(), group.title);
        set_attribute(groups_.back(), "labeljust", "l");
        set_attribute(groups_.back(), "margin", "6");
    }

    void add_node(const StageGraph::Node& node) {
        std::string name = std::to_string(nodes_.size());
        nodes_.push_back(agnode(node.group < 0 ? root_.get() : groups_[node.group], name.data(), 1));
        set_attribute(nodes_.back(), "label", "");
        set_attribute(nodes_.back(), "shape", "box");
        set_attribute(nodes_.back(), "fixedsize", "true");
        set_attribute(nodes_.back(), "width", fmt::format("{:.0f}e-4", 1e4 * width_of(node) / points_per_inch));
        set_attribute(nodes_.back(), "height", fmt::format("{:.0f}e-4", 1e4 * stage_node::height / points_per_inch));
    }

    /// An edge that Graphviz could not route is a straight line.
    void route(Agedge_t* routed, const StageGraph& graph, StageGraph::Edge& edge) const {
        const StageGraph::Rectangle& from = graph.nodes[edge.producer].box;
        const StageGraph::Rectangle& to = graph.nodes[edge.consumer].box;
        if (ED_spl(routed) == nullptr) {
            const StageGraph::Point start{from.centre().x, from.top + from.height};
            edge.tip = {to.centre().x, to.top};
            edge.curve = {start, start, edge.tip, {edge.tip.x, edge.tip.y - 5}};
            edge.label = {(start.x + edge.tip.x) / 2, (start.y + edge.tip.y) / 2};
            return;
        }
        const bezier& curve = ED_spl(routed)->list[0];
        for (int i = 0; i < static_cast<int>(curve.size); i++) {
            edge.curve.push_back(point(curve.list[i]));
        }
        edge.tip = point(curve.ep);
        edge.label = point(ED_label(routed)->pos);
    }

    /// Graphviz counts y upwards.
    StageGraph::Point point(pointf at) const {
        return {at.x - GD_bb(root_.get()).LL.x, GD_bb(root_.get()).UR.y - at.y};
    }

    StageGraph::Rectangle rectangle(boxf box) const {
        const StageGraph::Point corner = point({box.LL.x, box.UR.y});
        return {corner.x, corner.y, box.UR.x - box.LL.x, box.UR.y - box.LL.y};
    }

    std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> root_;
    std::vector<Agraph_t*> groups_;
    std::vector<Agnode_t*> nodes_;
    std::vector<Agedge_t*> edges_;
};

} // namespace

void lay_out(StageGraph& graph) {
    // Graphviz keeps its state in globals.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    graphviz_context();
    agseterr(AGMAX);
    DotGraph(graph).place(graph);
}

} // namespace lw
