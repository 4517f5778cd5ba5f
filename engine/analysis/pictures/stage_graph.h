#pragma once

#include "engine/analysis/pictures/read_boxes.h"
#include "engine/base/source.h"

namespace lw {

struct Lowered;
struct Profile;

/// What reads what, and how much of it, with what the schedule has fused or inlined. Lengths are in pixels.
struct StageGraph {
    struct Point {
        double x = 0;
        double y = 0;
    };

    struct Rectangle {
        double left = 0;
        double top = 0;
        double width = 0;
        double height = 0;

        Point centre() const { return {left + width / 2, top + height / 2}; }
    };

    /// A Func, or an input or constant buffer.
    struct Node {
        /// An Inner Func is computed in some loop of another.
        enum class Kind : uint8_t { Input, Constant, Inlined, Inner, Root, Output };

        Kind kind = Kind::Root;
        FuncId func;

        std::string name;
        /// "f32"
        std::string type;
        /// "computed at yi of blur_y, stored at yo of blur_y"
        std::string remark;
        Span span;
        /// An index into `groups`, or -1.
        int group = -1;
        Rectangle box;
    };

    struct Edge {
        /// Indices into `nodes`.
        int producer = 0;
        int consumer = 0;
        ReadBox reads;
        /// A start, then three points for each cubic Bézier curve. An arrow leads from the last to `tip`.
        std::vector<Point> curve;
        Point tip;
        Point label;
    };

    /// Funcs that are computed in one nest at the root.
    struct Group {
        /// "fused", "fused, on the device"
        std::string title;
        Rectangle box;
    };

    /// Producers first.
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::vector<Group> groups;
    double width = 0;
    double height = 0;
};

/// Without any places. `lowered` is of the same text as `pipeline`, which must be the caller's own, since this adds
/// expressions to it. `values` is of `pipeline`, and holds the sizes and scalars.
StageGraph connect_stages(Pipeline& pipeline, const Lowered& lowered, Evaluator& values);

/// Places it from top to bottom with Graphviz. Any thread may call it, and a large graph may take a second.
void lay_out(StageGraph& graph);

/// The room for what is drawn in a node: a stripe, the name in a 12 px monospaced font, and a heat cell.
namespace stage_node {
constexpr double height = 24;
constexpr double name_left = 10;
constexpr double character = 7.2;
constexpr double heat_room = 40;
/// A longer name is cut short.
constexpr size_t most_characters = 28;
} // namespace stage_node

/// The time of a Func, with its updates and all that is inlined into it. Nothing for a buffer, or for a Func that is
/// timed only with another's kernel.
std::optional<double> time_of(const StageGraph::Node& node, const Profile& profile);
/// How much of the hottest colour is mixed into the card of a Func with this time. It goes by the time in which threads
/// work, and leaves text legible.
double warmth_of(double ms, const Profile& profile);
/// "blur_y reads 1×3 of blur_x"
std::string describe(const StageGraph& graph, const StageGraph::Edge& edge);

} // namespace lw
