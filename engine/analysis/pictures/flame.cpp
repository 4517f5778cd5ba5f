#include "engine/analysis/pictures/flame.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lw {
namespace {

using FrameKind = Flame::Frame::Kind;

double part_of(const Profile::Time& time, StageId stage) {
    const auto part = std::ranges::find(time.parts, stage, &Profile::Part::stage);
    return part == time.parts.end() ? 0 : part->ms;
}

double device_time_of(const std::vector<StmtId>& statements, const Profile& profile) {
    double ms = 0;
    for (const Profile::DeviceWork& work : profile.device_work) {
        ms += !work.outside_total && std::ranges::count(statements, work.stmt) > 0 ? work.ms : 0;
    }
    return ms;
}

/// The profile counts no copy toward the loops around it.
double copy_time_in(const std::vector<Nest::Node>& nodes, const Profile& profile) {
    double ms = 0;
    for (const Nest::Node& node : nodes) {
        ms += node.as<Nest::Copy>() ? node_time(node, profile) : copy_time_in(node.children, profile);
    }
    return ms;
}

class FlameBuilder {
public:
    explicit FlameBuilder(const Profile& profile) : profile_(profile) {
        flame_.frames.push_back({.name = "whole run", .key = "(run)", .ms = profile.total_ms});
        flame_.rows = 1;
        used_ms_.push_back(0);
    }

    Flame build(const Nest& nest) {
        sum_computing(nest.roots);
        add_nodes(nest.roots, 0);
        add(0, {.kind = FrameKind::Unattributed,
                .name = "other",
                .remark = "bounds, checks and the runtime",
                .key = "(other)",
                .ms = profile_.unattributed_ms});
        add(0, {.kind = FrameKind::Idle,
                .name = "idle",
                .remark = "threads that wait",
                .key = "(idle)",
                .ms = profile_.idle_ms});
        return std::move(flame_);
    }

private:
    void sum_computing(const std::vector<Nest::Node>& nodes) {
        for (const Nest::Node& node : nodes) {
            computing_ms_[node.stage] += node.as<Nest::Compute>() ? node_time(node, profile_) : 0;
            sum_computing(node.children);
        }
    }

    /// Gives its index, or -1 if there is no time for it.
    int add(int parent, Flame::Frame frame) {
        const Flame::Frame& above = flame_.frames[parent];
        frame.ms = std::min(frame.ms, above.ms - used_ms_[parent]);
        if (frame.ms <= 1e-9 * profile_.total_ms) {
            return -1;
        }
        frame.begin_ms = above.begin_ms + used_ms_[parent];
        frame.depth = above.depth + 1;
        frame.parent = parent;
        used_ms_[parent] += frame.ms;
        used_ms_.push_back(0);
        flame_.rows = std::max(flame_.rows, frame.depth + 1);
        flame_.frames.push_back(std::move(frame));
        return static_cast<int>(flame_.frames.size()) - 1;
    }

    void add_nodes(const std::vector<Nest::Node>& nodes, int parent) {
        for (const Nest::Node& node : nodes) {
            add_node(node, parent);
        }
    }

    void add_node(const Nest::Node& node, int parent) {
        const Flame::Frame frame = frame_of(node);
        if (frame.ms <= 0) {
            return;
        }
        if (frame.kind != FrameKind::Copy && frame.kind != FrameKind::Allocation &&
            node.stage != flame_.frames[parent].stage) {
            parent = add(parent, {.kind = FrameKind::Stage,
                                  .name = node.name,
                                  .key = node.key + " (stage)",
                                  .ms = frame.ms,
                                  .func = node.func,
                                  .stage = node.stage});
        }
        if (parent < 0) {
            return;
        }
        if (node.as<Nest::Compute>()) {
            add_inlined(node, frame.ms, parent);
        } else if (const int added = add(parent, frame); added >= 0 && frame.kind != FrameKind::Kernel) {
            add_nodes(node.children, added);
        }
    }

    Flame::Frame frame_of(const Nest::Node& node) const {
        Flame::Frame frame{.key = node.key,
                           .ms = node_time(node, profile_),
                           .func = node.func,
                           .stage = node.stage,
                           .place = node.place,
                           .span = node.span};
        if (const auto* loop = node.as<Nest::Loop>()) {
            frame.kind = FrameKind::Loop;
            frame.keyword = loop_word(loop->kind);
            frame.name = loop->name;
            frame.remark =
                list_text({fmt::format("×{}", extents_text({loop->trips})), "of " + node.name, loop_remark(*loop)});
        } else if (const auto* branch = node.as<Nest::Branch>()) {
            frame.kind = FrameKind::Branch;
            frame.keyword = branch->keyword;
            frame.name = branch->condition;
            frame.remark = "of " + node.name;
        } else if (const auto* kernel = node.as<Nest::Kernel>()) {
            frame.kind = FrameKind::Kernel;
            frame.keyword = "kernel";
            frame.remark = list_text({list_text(launch_clauses(*kernel)), "timed as a whole"});
        } else if (const auto* copy = node.as<Nest::Copy>()) {
            frame.kind = FrameKind::Copy;
            frame.keyword = "copy";
            frame.name = node.name;
            frame.remark = copy_direction(*copy);
        } else if (node.as<Nest::Allocation>()) {
            frame.kind = FrameKind::Allocation;
            frame.keyword = "allocate";
            frame.name = node.name;
            frame.remark = "and free it";
        }
        return frame;
    }

    /// Under the innermost loop. A stage that stands in several places gives each its part of them.
    void add_inlined(const Nest::Node& compute, double ms, int parent) {
        const double part = ms > 0 ? ms / computing_ms_[compute.stage] : 0;
        for (const Profile::Inlined& inlined : profile_.inlined) {
            add(parent, {.kind = FrameKind::Inlined,
                         .name = inlined.name,
                         .remark = "inlined into " + compute.name,
                         .key = fmt::format("{} {}", compute.key, inlined.name),
                         .ms = part * part_of(inlined.time, compute.stage),
                         .func = inlined.func});
        }
    }

    const Profile& profile_;
    Flame flame_;
    /// For each frame, the time of those that are under it so far.
    std::vector<double> used_ms_;
    /// Of all the places in which a stage computes its values.
    std::map<StageId, double> computing_ms_;
};

} // namespace

std::string Flame::Frame::title() const {
    return keyword.empty() || name.empty() ? keyword + name : fmt::format("{} {}", keyword, name);
}

double Flame::drawn_ms() const {
    const Frame& last = frames.back();
    return last.kind == FrameKind::Idle && last.begin_ms > 0 ? std::min(total_ms(), 1.25 * last.begin_ms) : total_ms();
}

double Flame::own_ms(int frame) const {
    double ms = frames[frame].ms;
    for (const Frame& other : frames) {
        ms -= other.parent == frame ? other.ms : 0;
    }
    return std::max(ms, 0.0);
}

double node_time(const Nest::Node& node, const Profile& profile) {
    if (const auto* kernel = node.as<Nest::Kernel>()) {
        return device_time_of(kernel->statements, profile);
    }
    if (const auto* copy = node.as<Nest::Copy>()) {
        return device_time_of(copy->statements, profile);
    }
    const auto time = profile.places.find(node.timed);
    const bool runs = !node.as<Nest::Mark>() && !node.as<Nest::Barrier>();
    if (!runs || node.skipped || time == profile.places.end()) {
        return 0;
    }
    // The reductions that are computed for one value stand beside it, with times of their own.
    const bool is_own_only = node.as<Nest::Compute>() && node.timed == node.place;
    return (is_own_only ? part_of(time->second, node.stage) : time->second.ms) + copy_time_in(node.children, profile);
}

Flame make_flame(const Nest& nest, const Profile& profile) {
    return FlameBuilder(profile).build(nest);
}

} // namespace lw
