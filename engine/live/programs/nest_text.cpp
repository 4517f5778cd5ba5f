#include "engine/live/programs/nest_text.h"

#include "engine/ir/print.h"
#include "engine/lower/lower.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

std::string_view word_for_loop(LoopKind kind) {
    switch (kind) {
    case LoopKind::Serial:
        return "for";
    case LoopKind::Parallel:
        return "parallel";
    case LoopKind::Vector:
        return "vectorized";
    case LoopKind::Unrolled:
        return "unrolled";
    case LoopKind::GpuBlock:
        return "gpu_block";
    case LoopKind::GpuThread:
        return "gpu_thread";
    default:
        return "gpu_lane";
    }
}

class NestWriter {
public:
    NestWriter(const Pipeline& pipeline, const LoopTree& tree) : pipeline_(pipeline), tree_(tree) {}

    std::string write() {
        write_children(tree_[root_place], 0);
        return std::move(text_);
    }

private:
    void line(int depth, std::string_view words) { text_ += fmt::format("{:{}}{}\n", "", 2 * depth, words); }
    const std::string& name_of(const Place& place) const { return pipeline_.funcs[place.func].name; }

    /// Storage and productions hold for what follows them, which is written one step further in.
    void write_children(const Place& parent, int depth) {
        for (const PlaceId id : parent.children) {
            const Place& place = tree_[id];
            if (place.kind == PlaceKind::Storage && is_stored_further_out(id)) {
                line(depth++, fmt::format("store {}:", name_of(place)));
            } else if (place.kind == PlaceKind::Production) {
                line(depth, fmt::format("produce {}:", name_of(place)));
                write_children(place, depth + 1);
                if (id != parent.children.back() || parent.kind == PlaceKind::Point) {
                    line(depth++, fmt::format("consume {}:", name_of(place)));
                }
            } else if (place.kind != PlaceKind::Storage) {
                write_definition(place, parent, depth);
            }
        }
        if (parent.kind == PlaceKind::Point) {
            line(depth, fmt::format("{}(...) = ...", name_of(parent)));
        }
    }

    void write_definition(const Place& place, const Place& parent, int depth) {
        if (parent.kind == PlaceKind::Choice) {
            line(depth++, place.condition ? fmt::format("if {}:", to_string(place.condition)) : "otherwise:");
        }
        if (place.kind == PlaceKind::Loop) {
            const std::optional<int64_t> min = as_int(place.range.min);
            const std::optional<int64_t> extent = as_int(place.range.extent);
            line(depth++, fmt::format("{} {}{}:", word_for_loop(place.loop_kind), (*pipeline_.ir)[place.name].name,
                                      min && extent ? fmt::format(" in [{}, {}]", *min, *min + *extent - 1) : ""));
        }
        write_children(place, depth);
    }

    bool is_stored_further_out(PlaceId storage) const {
        return std::ranges::any_of(tree_, [&](const Place& place) {
            return place.kind == PlaceKind::Production && place.storage == storage &&
                   place.level != tree_[storage].parent;
        });
    }

    const Pipeline& pipeline_;
    const LoopTree& tree_;
    std::string text_;
};

} // namespace

std::string nest_text(const Pipeline& pipeline, const Lowered& lowered) {
    return NestWriter(pipeline, lowered.tree).write();
}

} // namespace lw
