#include "engine/lower/passes.h"
#include "engine/lower/schedule_checks.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Adds Funcs consumers first, each in front of what is there. So all the uses of a Func are known when it is placed,
/// and a Production has a higher id than every Production that reads it.
class TreeBuilder {
public:
    explicit TreeBuilder(Lowering& cx) : cx_(cx) { cx_.result.tree.add({}); }

    void add(FuncId id) {
        const Func& func = cx_.pipeline.funcs[id];
        const std::vector<PlaceId> uses = std::move(uses_[id]);
        std::map<PlaceId, std::vector<PlaceId>> uses_by_level;
        if (cx_.pipeline.output_of(id)) {
            uses_by_level[root_place] = uses;
        } else {
            for (const PlaceId use : uses) {
                uses_by_level[level_around(use, id, func.compute, uses)].push_back(use);
            }
        }
        std::map<PlaceId, PlaceId> storage_by_level;
        for (const auto& [level, readers] : uses_by_level) {
            cx_.check_budget(func.origin);
            const PlaceId production = add_production(id, level);
            const PlaceId store_level = level_around(level, id, func.store, {level});
            PlaceId& storage = storage_by_level[store_level];
            if (!storage) {
                storage = add_storage(id, store_level);
            }
            connect(production, storage, readers);
            check_for_races(cx_, production);
        }
    }

private:
    PlaceId level_around(PlaceId place, FuncId func, const Func::Placement& placement,
                         const std::vector<PlaceId>& all) {
        const LoopLevel& level = placement.level;
        if (level.kind != LoopLevel::Kind::Loop) {
            return level.kind == LoopLevel::Kind::Root ? root_place : place;
        }
        for (PlaceId at = place; at; at = cx_.place(at).parent) {
            if (cx_.place(at).func == level.func && cx_.place(at).name == level.var.var) {
                return at;
            }
        }
        report_illegal_level(cx_, func, placement, place, all);
        throw Rejected();
    }

    OriginId origin_of(DirectiveId directive, StageId stage) const {
        return directive ? cx_.pipeline.directives[directive].origin : cx_.pipeline.stages[stage].origin;
    }

    PlaceId add_place(PlaceKind kind, PlaceId parent, StageId stage, DirectiveId directive = {}) {
        const PlaceId id = cx_.result.tree.add({.kind = kind,
                                                .parent = parent,
                                                .func = cx_.pipeline.stages[stage].func,
                                                .stage = stage,
                                                .origin = origin_of(directive, stage)});
        std::vector<PlaceId>& siblings = cx_.place(parent).children;
        if (kind == PlaceKind::Loop || kind == PlaceKind::Point) {
            cx_.place(parent).next = id;
        }
        siblings.insert(kind == PlaceKind::Stage ? siblings.end() : siblings.begin(), id);
        return id;
    }

    PlaceId add_production(FuncId id, PlaceId level) {
        const Func& func = cx_.pipeline.funcs[id];
        const PlaceId production = add_place(PlaceKind::Production, level, func.stages.front(), func.compute.directive);
        cx_.place(production).level = level;
        for (const StageId stage : func.stages) {
            PlaceId at = add_place(PlaceKind::Stage, production, stage);
            cx_.place(production).definitions.push_back(at);
            for (const LoopOrder::Loop& loop : std::views::reverse(cx_.pipeline.stages[stage].order.loops)) {
                at = add_place(PlaceKind::Loop, at, stage, loop.marked_by ? loop.marked_by : loop.made_by);
                cx_.place(at).name = loop.var;
                cx_.place(at).loop_kind = loop.kind;
                cx_.place(at).partition = loop.partition;
            }
            const PlaceId point = add_place(PlaceKind::Point, at, stage);
            for (const auto& [producer, coordinates] : cx_.bodies.at(stage).reads) {
                if (producer != id) {
                    uses_[producer].push_back(point);
                }
            }
        }
        return production;
    }

    PlaceId add_storage(FuncId id, PlaceId level) {
        const Func& func = cx_.pipeline.funcs[id];
        const PlaceId storage = add_place(PlaceKind::Storage, level, func.stages.front(),
                                          func.store.directive ? func.store.directive : func.compute.directive);
        Place& place = cx_.place(storage);
        if (const Output* output = cx_.pipeline.output_of(id)) {
            place.buffers = output->buffers;
            for (const BufferInfo::Dimension& dimension : cx_.ir.buffers[place.buffers.front()].dimensions) {
                place.region.push_back({dimension.min, dimension.extent});
            }
            return storage;
        }
        for (size_t i = 0; i < func.types.size(); i++) {
            const std::string name = func.types.size() == 1 ? func.name : fmt::format("{}.{}", func.name, i);
            place.buffers.push_back(
                cx_.ir.buffers.add({name, func.types[i], BufferKind::Internal, place.origin, {}, id}));
        }
        return storage;
    }

    void connect(PlaceId production, PlaceId storage, const std::vector<PlaceId>& readers) {
        cx_.place(production).storage = storage;
        cx_.writers[storage].push_back(production);
        for (const PlaceId reader : readers) {
            cx_.sources[reader][cx_.place(production).func] = production;
            cx_.readers[storage].push_back(reader);
        }
    }

    Lowering& cx_;
    /// The Points that read each Func.
    std::unordered_map<FuncId, std::vector<PlaceId>> uses_;
};

} // namespace

StmtId build_loop_tree(Lowering& cx, StmtId program) {
    const auto reject_errors = [&] {
        if (cx.diagnostics.has_errors()) {
            throw Rejected();
        }
    };
    check_directives(cx);
    reject_errors();
    TreeBuilder builder(cx);
    for (const FuncId func : std::views::reverse(cx.result.order)) {
        if (!cx.is_inlined(func)) {
            builder.add(func);
        }
    }
    reject_errors();
    return program;
}

} // namespace lw
