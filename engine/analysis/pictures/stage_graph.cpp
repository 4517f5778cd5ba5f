#include "engine/analysis/pictures/stage_graph.h"

#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"
#include "engine/lower/lower.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace lw {
namespace {

using NodeKind = StageGraph::Node::Kind;

class StageConnector {
public:
    StageConnector(Pipeline& pipeline, const Lowered& lowered)
        : pipeline_(pipeline), ir_(*pipeline.ir), lowered_(lowered), tree_(lowered.tree) {
        for (PlaceId id{0}; id.index < tree_.size(); id.index++) {
            if (tree_[id].kind == PlaceKind::Production) {
                productions_.try_emplace(tree_[id].func, id);
            }
        }
    }

    StageGraph connect(Evaluator& values) {
        for (const FuncId func : lowered_.order) {
            const std::vector<ReadBox> boxes = read_boxes_of(pipeline_, func, values);
            for (const ReadBox& box : boxes) {
                add_buffer(box.buffer);
            }
            func_nodes_[func] = add(node_of(func));
            for (const ReadBox& box : boxes) {
                const int producer = box.func ? func_nodes_.at(box.func) : buffer_nodes_.at(box.buffer);
                graph_.edges.push_back({.producer = producer, .consumer = func_nodes_[func], .reads = box});
            }
        }
        add_groups();
        return std::move(graph_);
    }

private:
    int add(StageGraph::Node node) {
        graph_.nodes.push_back(std::move(node));
        return static_cast<int>(graph_.nodes.size()) - 1;
    }

    void add_buffer(BufferId id) {
        if (id && !buffer_nodes_.contains(id)) {
            const BufferInfo& buffer = ir_.buffers[id];
            const bool is_input = buffer.kind == BufferKind::Input;
            buffer_nodes_[id] = add({.kind = is_input ? NodeKind::Input : NodeKind::Constant,
                                     .name = buffer.name,
                                     .type = short_name(buffer.type),
                                     .remark = is_input ? "an input" : "a buffer that the source fills",
                                     .span = ir_.span(buffer.origin)});
        }
    }

    StageGraph::Node node_of(FuncId id) const {
        const Func& func = pipeline_.funcs[id];
        StageGraph::Node node{
            .func = id, .name = func.name, .span = ir_.span(pipeline_.stages[func.stages.front()].origin)};
        for (const Type type : func.types) {
            node.type += fmt::format("{}{}", node.type.empty() ? "" : "+", short_name(type));
        }
        if (!productions_.contains(id)) {
            node.kind = NodeKind::Inlined;
            node.remark = "inlined";
            return node;
        }
        const Place& production = tree_[productions_.at(id)];
        const PlaceId stored = tree_[production.storage].parent;
        node.kind = pipeline_.output_of(id)          ? NodeKind::Output
                    : production.level == root_place ? NodeKind::Root
                                                     : NodeKind::Inner;
        node.remark = list_text(
            {node.kind == NodeKind::Output ? "an output" : fmt::format("computed {}", level_text(production.level)),
             stored == production.level ? "" : fmt::format("stored {}", level_text(stored))});
        return node;
    }

    std::string level_text(PlaceId id) const {
        const Place& level = tree_[id];
        if (level.kind == PlaceKind::Root) {
            return "at the root";
        }
        const std::string stage = pipeline_.name_of(level.stage);
        if (level.kind == PlaceKind::Loop) {
            return fmt::format("at {} of {}", ir_[level.name].name, stage);
        }
        return fmt::format("{} {}", level.kind == PlaceKind::Point ? "for each point of" : "just outside the loops of",
                           stage);
    }

    /// The Production at the root in which a place lies.
    PlaceId nest_of(PlaceId place) const {
        while (tree_[place].parent != root_place) {
            place = tree_[place].parent;
        }
        return place;
    }

    /// An inlined Func is in all the nests of its consumers.
    std::vector<std::set<PlaceId>> nests_of_nodes() const {
        std::vector<std::set<PlaceId>> nests(graph_.nodes.size());
        for (const auto& [func, production] : productions_) {
            nests[func_nodes_.at(func)] = {nest_of(production)};
        }
        for (const StageGraph::Edge& edge : std::views::reverse(graph_.edges)) {
            if (graph_.nodes[edge.producer].kind == NodeKind::Inlined) {
                nests[edge.producer].insert(nests[edge.consumer].begin(), nests[edge.consumer].end());
            }
        }
        return nests;
    }

    bool is_kernel(PlaceId nest) const {
        const auto runs_on_device = [&](StageId stage) {
            return std::ranges::any_of(pipeline_.stages[stage].order.loops,
                                       [](const LoopOrder::Loop& loop) { return is_gpu(loop.kind); });
        };
        return std::ranges::any_of(pipeline_.funcs[tree_[nest].func].stages, runs_on_device);
    }

    void add_groups() {
        const std::vector<std::set<PlaceId>> nests = nests_of_nodes();
        std::map<PlaceId, std::vector<int>> members;
        for (int node = 0; node < std::ssize(nests); node++) {
            if (nests[node].size() == 1) {
                members[*nests[node].begin()].push_back(node);
            }
        }
        for (const auto& [nest, nodes] : members) {
            if (nodes.size() > 1) {
                for (const int node : nodes) {
                    graph_.nodes[node].group = static_cast<int>(graph_.groups.size());
                }
                graph_.groups.push_back({is_kernel(nest) ? "fused, on the device" : "fused"});
            }
        }
    }

    Pipeline& pipeline_;
    const Ir& ir_;
    const Lowered& lowered_;
    const LoopTree& tree_;
    StageGraph graph_;
    /// The first of each Func.
    std::map<FuncId, PlaceId> productions_;
    std::map<FuncId, int> func_nodes_;
    std::map<BufferId, int> buffer_nodes_;
};

} // namespace

StageGraph connect_stages(Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    return StageConnector(pipeline, lowered).connect(values);
}

std::optional<double> time_of(const StageGraph::Node& node, const Profile& profile) {
    std::optional<double> ms;
    for (const Profile::Stage& stage : profile.stages) {
        if (node.func && stage.func == node.func && !stage.timed_with) {
            ms = ms.value_or(0) + stage.ms;
        }
    }
    const auto inlined = std::ranges::find(profile.inlined, node.func, &Profile::Inlined::func);
    return inlined == profile.inlined.end() ? ms : inlined->time.ms;
}

double warmth_of(double ms, const Profile& profile) {
    const double busy_ms = profile.total_ms - profile.idle_ms;
    return busy_ms > 0 ? std::min(0.8 * ms / busy_ms, 0.35) : 0;
}

std::string describe(const StageGraph& graph, const StageGraph::Edge& edge) {
    return fmt::format("{} reads {} of {}", graph.nodes[edge.consumer].name, edge.reads.text(),
                       graph.nodes[edge.producer].name);
}

} // namespace lw
