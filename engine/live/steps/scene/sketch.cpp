#include "engine/live/steps/scene/frames.h"

namespace lw::walk {
namespace {

class Sketcher {
public:
    Sketcher(const Played& played, const std::vector<Subject>& subjects) : played_(played), subjects_(subjects) {}

    std::vector<SketchRow> rows_of(const std::vector<Nest::Node>& nodes, int depth) const {
        std::vector<SketchRow> rows;
        for (const Nest::Node& node : nodes) {
            if (!node.skipped) {
                add(node, depth, rows);
            }
        }
        return rows;
    }

private:
    bool shows_stores(const Nest::Node& node) const {
        return std::ranges::any_of(subjects_, [&](const Subject& subject) {
            return subject.func == node.func &&
                   (!subject.number || subject.number == played_.pipeline.stages[node.stage].number);
        });
    }

    /// Only where a producer is shown with its consumer.
    bool shows_storage(const Nest::Node& node) const {
        return !subjects_.empty() && subjects_.front().func == node.func && subjects_.back().func != node.func;
    }

    void add(const Nest::Node& node, int depth, std::vector<SketchRow>& rows) const {
        const auto* loop = node.as<Nest::Loop>();
        const auto* storage = node.as<Nest::Allocation>();
        std::vector<SketchRow> inner = rows_of(node.children, loop ? depth + 1 : depth);
        SketchRow row{.depth = depth, .func = node.func, .name = node.name};
        if (loop && !inner.empty()) {
            row.loop_kind = loop->kind;
            row.name = loop->name;
            row.figure = loop->trips ? fmt::format("×{}", *loop->trips) : "";
            row.key = node.name + " " + loop->name;
            rows.push_back(std::move(row));
        } else if (storage && !storage->callers && shows_storage(node)) {
            row.kind = SketchRow::Kind::Storage;
            row.figure = extents_text(storage->extents);
            row.key = node.name + " (storage)";
            rows.push_back(std::move(row));
        } else if (node.as<Nest::Compute>() && shows_stores(node)) {
            row.kind = SketchRow::Kind::Store;
            row.key = node.name + " (store)";
            rows.push_back(std::move(row));
        }
        std::ranges::move(inner, std::back_inserter(rows));
    }

    const Played& played_;
    const std::vector<Subject>& subjects_;
};

/// The key of the loop round each row.
std::map<std::string, std::string> parents_in(const std::vector<SketchRow>& rows) {
    std::map<std::string, std::string> parents;
    std::vector<std::string> around;
    for (const SketchRow& row : rows) {
        around.resize(row.depth);
        parents[row.key] = around.empty() ? "" : around.back();
        around.push_back(row.key);
    }
    return parents;
}

} // namespace

std::vector<SketchRow> sketch_of(const Played& played, const std::vector<Subject>& subjects) {
    std::vector<SketchRow> rows = Sketcher(played, subjects).rows_of(played.playback.lowered->nest.roots, 0);
    // A Func that several stages need may be computed in each.
    std::map<std::string, int> uses;
    for (SketchRow& row : rows) {
        if (const int earlier = uses[row.key]++) {
            row.key += fmt::format(" {}", earlier + 1);
        }
    }
    return rows;
}

void mark_changes(const ScheduleCall& call, const Played& played, StepScene& scene) {
    const std::string stage = played.pipeline.name_of(played.stage(call.func, call.number)) + " ";
    const std::vector<SketchRow>& before = scene.before.rows;
    const auto parents_before = parents_in(before);
    const auto parents_after = parents_in(scene.after.rows);
    for (SketchRow& row : scene.after.rows) {
        for (const Directive& directive : played.directives_of(call)) {
            const auto is_row = [&](VarId var) { return stage + played.name(var) == row.key; };
            if (std::ranges::any_of(loops_made_by(directive), is_row)) {
                std::ranges::transform(loops_named_by(directive), std::back_inserter(row.sources),
                                       [&](VarId var) { return stage + played.name(var); });
            }
        }
        const auto was = std::ranges::find(before, row.key, &SketchRow::key);
        if (was == before.end() || !row.sources.empty() || was->loop_kind != row.loop_kind) {
            row.is_changed = true;
        } else if (call.has<Split, Fuse, Rename, Reorder, Mark>()) {
            row.is_changed = call.has<Reorder>() && !call.has<Split>() && was->depth != row.depth;
        } else {
            row.is_changed = row.func == call.func &&
                             (was->figure != row.figure || parents_before.at(row.key) != parents_after.at(row.key));
        }
    }
}

} // namespace lw::walk
