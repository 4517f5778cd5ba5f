#include "engine/live/readings/stage_graph_of.h"
#include "tests/unit/pictures/pictured.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

bool overlap(const StageGraph::Rectangle& a, const StageGraph::Rectangle& b) {
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

class GraphOfStages : public Pictured {
protected:
    void draw(const std::string& text, const Shape& size = {{0, 64}, {0, 48}}) {
        submit(text, Goal::Lower, size);
        graph_ = stage_graph_of(*lowered_);
    }

    std::vector<std::string> edges() const {
        std::vector<std::string> lines;
        std::ranges::transform(graph_.edges, std::back_inserter(lines),
                               [this](const StageGraph::Edge& edge) { return describe(graph_, edge); });
        return lines;
    }

    std::vector<std::string> nodes() const {
        std::vector<std::string> lines;
        std::ranges::transform(graph_.nodes, std::back_inserter(lines), [](const StageGraph::Node& node) {
            return fmt::format("{}: {}{}", node.name, node.remark,
                               node.group < 0 ? "" : fmt::format(" [{}]", node.group));
        });
        return lines;
    }

    StageGraph graph_;
};

TEST_F(GraphOfStages, HasTheFootprintOfEachEdge) {
    draw(R"(Func a("a"), down("down"), up("up"), g("g");
            a(x, y) = in(x - 1, y) + in(x + 1, y + 1);
            down(x, y) = a(2 * x - 1, y) + a(2 * x + 2, y);
            up(x, y) = down((x - 1) / 2, y) + down((x + 1) / 2, y);
            g(x, y) = up(x, y) + a(clamp(x, 0, 20), y);)");
    EXPECT_THAT(edges(), UnorderedElementsAre("a reads 3×2 of in", "down reads 4×1 ↓2 of a", "up reads 2×1 ↑2 of down",
                                              "g reads 1×1 of up", "g reads 1×1 of a"));
}

TEST_F(GraphOfStages, CountsAllTurnsOfAReductionAndWhatTheDataMayAskFor) {
    draw(R"(Func row("row"), curve("curve"), g("g"); RDom r(0, 50);
            row(y) = 0; row(y) += in(r, y);
            curve(x) = x * x;
            g(x, y) = row(y) + curve(cast<uint8_t>(in(x, y))) + in(63 - x, y);)");
    EXPECT_THAT(edges(), UnorderedElementsAre("row reads 50×1 of in", "g reads 1 of row",
                                              "g reads 256 by data of curve", "g reads ?×1 of in"));
}

TEST_F(GraphOfStages, GroupsWhatIsComputedInOneNest) {
    draw(R"(Func shared("shared"), a("a"), b("b"), c("c"), g("g");
            shared(x, y) = in(x, y); a(x, y) = shared(x, y) * 2; b(x, y) = a(x, y) + shared(x, y);
            c(x, y) = b(x, y) + b(x, y + 1); g(x, y) = c(x, y);
            a.compute_root(); b.store_root().compute_at(g, y);)");
    EXPECT_THAT(nodes(),
                ElementsAre("in: an input", "shared: inlined", "a: computed at the root",
                            "b: computed at y of g, stored at the root [0]", "c: inlined [0]", "g: an output [0]"));
}

TEST_F(GraphOfStages, OfEachWorkloadFlowsDownwardsAndHasNoOverlaps) {
    for (const char* name : {"corners", "pyramid_blend", "equalize", "demosaic"}) {
        SCOPED_TRACE(name);
        recorder_.submit({.text = workload_text(name), .goal = Goal::Lower});
        graph_ = stage_graph_of(*recorder_.await<LoweredResult>());
        for (const StageGraph::Edge& edge : graph_.edges) {
            EXPECT_LT(graph_.nodes[edge.producer].box.top, graph_.nodes[edge.consumer].box.top);
            EXPECT_EQ(edge.curve.size() % 3, 1U);
        }
        for (const StageGraph::Node& node : graph_.nodes) {
            EXPECT_EQ(std::ranges::count_if(
                          graph_.nodes, [&](const StageGraph::Node& other) { return overlap(node.box, other.box); }),
                      1);
            for (int group = 0; group < std::ssize(graph_.groups); group++) {
                EXPECT_EQ(overlap(node.box, graph_.groups[group].box), node.group == group) << node.name;
            }
        }
    }
}

} // namespace
} // namespace lw
