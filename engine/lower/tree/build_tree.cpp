#include "engine/lower/passes.h"
#include "engine/lower/tree/gpu_checks.h"
#include "engine/lower/tree/groups.h"
#include "engine/lower/tree/schedule_checks.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Adds Funcs consumers first, each in front of what is there. So all the uses of a Func are known when it is placed,
/// and a Production has a higher id than every Production that reads it.
class TreeBuilder {
public:
    explicit TreeBuilder(Lowering& cx) : cx_(cx) { cx_.result.tree.add({}); }

    void add(const Group& group) {
        std::map<PlaceId, Readers> by_level;
        for (const FuncId func : group) {
            const std::vector<PlaceId> uses = std::move(uses_[func]);
            if (cx_.pipeline.output_of(func)) {
                by_level[root_place][func] = uses;
                continue;
            }
            const std::vector<PlaceId> levels = levels_around(uses, func, cx_.pipeline.funcs[func].compute);
            for (size_t i = 0; i < uses.size(); i++) {
                by_level[levels[i]][func].push_back(uses[i]);
            }
        }
        for (const auto& [level, readers] : by_level) {
            cx_.check_budget(cx_.pipeline.funcs[group.front()].origin);
            add_at(level, readers);
        }
    }

private:
    /// The Points that read each Func.
    using Readers = std::map<FuncId, std::vector<PlaceId>>;

    /// Whether a Stage is the level for a loop that it shares: there it has one turn of that loop to itself.
    bool stands_for(PlaceId id, VarId var) const {
        const Place& place = cx_.place(id);
        if (place.kind != PlaceKind::Stage || var == cx_.pipeline.outermost) {
            return place.kind == PlaceKind::Stage;
        }
        for (PlaceId at = place.next; at; at = cx_.place(at).next) {
            if (cx_.place(at).name == var) {
                return false;
            }
        }
        return std::ranges::count(cx_.pipeline.stages[place.stage].order.loops, var, &LoopOrder::Loop::var) > 0;
    }

    PlaceId level_around(PlaceId place, const LoopLevel& level) const {
        if (level.kind != LoopLevel::Kind::Loop) {
            return level.kind == LoopLevel::Kind::Root ? root_place : place;
        }
        for (PlaceId at = place; at; at = cx_.place(at).parent) {
            const Place& around = cx_.place(at);
            if (around.func == level.func &&
                (level.stage < 0 || level.stage == cx_.pipeline.stages[around.stage].number) &&
                (around.name == level.var.var || stands_for(at, level.var.var))) {
                return at;
            }
        }
        return {};
    }

    /// After an illegal level it goes on with the places themselves, which rules out nothing for other Funcs.
    std::vector<PlaceId> levels_around(const std::vector<PlaceId>& places, FuncId func,
                                       const Func::Placement& placement) {
        std::vector<PlaceId> levels;
        for (const PlaceId place : places) {
            levels.push_back(level_around(place, placement.level));
            if (!levels.back()) {
                if (std::ranges::count(misplaced_, func) == 0) {
                    report_illegal_level(cx_, func, placement, place, places);
                    misplaced_.push_back(func);
                }
                return places;
            }
        }
        return levels;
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
        const bool goes_first = kind == PlaceKind::Production || kind == PlaceKind::Storage;
        siblings.insert(goes_first ? siblings.begin() : siblings.end(), id);
        if (kind == PlaceKind::Loop || kind == PlaceKind::Point) {
            cx_.place(parent).next = id;
        }
        return id;
    }

    void add_at(PlaceId level, const Readers& readers) {
        funcs_.clear();
        PlaceId innermost = level;
        for (const FuncId id : std::views::keys(readers)) {
            const Func& func = cx_.pipeline.funcs[id];
            innermost = add_place(PlaceKind::Production, innermost, func.stages.front(), func.compute.directive);
            cx_.place(innermost).level = level;
            productions_[id] = innermost;
            funcs_.push_back(id);
        }
        for (const auto& [func, points] : readers) {
            connect(productions_.at(func), storage_for(func, level), points);
        }
        for (const StageId stage : nests_in_order(cx_, funcs_)) {
            const PlaceId definition = add_definition(innermost, stage, stage, {});
            production_of(stage).definitions.push_back(definition);
        }
    }

    Place& production_of(StageId stage) { return cx_.place(productions_.at(cx_.pipeline.stages[stage].func)); }

    /// `variant` is `definition` or one of its specializations.
    PlaceId add_definition(PlaceId parent, StageId definition, StageId variant, DirectiveId directive) {
        const auto choice = cx_.choices.find(variant);
        if (choice == cx_.choices.end()) {
            return add_nest(parent, definition, variant, directive);
        }
        const PlaceId id = add_place(PlaceKind::Choice, parent, variant, directive);
        for (const Choice::Branch& branch : choice->second.branches) {
            const PlaceId child = branch.stage == variant
                                      ? add_nest(id, definition, variant, {})
                                      : add_definition(id, definition, branch.stage, branch.directive);
            cx_.place(child).condition = branch.condition;
        }
        return id;
    }

    PlaceId add_nest(PlaceId parent, StageId definition, StageId variant, DirectiveId directive) {
        const PlaceId nest = add_place(PlaceKind::Stage, parent, variant, directive);
        add_loops(nest, definition, {nest});
        if (funcs_.size() > 1) {
            check_definition_order(cx_, nest);
        }
        return nest;
    }

    /// `levels` are the nest's Stage and the loops that this Stage shares.
    void add_loops(PlaceId place, StageId definition, std::vector<PlaceId> levels) {
        const StageId stage = cx_.place(place).stage;
        const auto own =
            std::views::reverse(cx_.pipeline.stages[stage].order.loops) | std::views::drop(levels.size() - 1);
        PlaceId at = place;
        for (const LoopOrder::Loop& loop : own) {
            at = add_place(PlaceKind::Loop, at, stage, loop.marked_by ? loop.marked_by : loop.made_by);
            cx_.place(at).name = loop.var;
            cx_.place(at).loop_kind = loop.kind;
            cx_.place(at).partition = loop.partition;
            levels.push_back(at);
        }
        const PlaceId point = add_place(PlaceKind::Point, at, stage);
        cx_.place(place).storage = cx_.place(point).storage = production_of(stage).storage;
        for (const FuncId producer : std::views::keys(cx_.bodies.at(stage).reads)) {
            if (producer != cx_.place(place).func) {
                uses_[producer].push_back(point);
            }
        }
        for (const StageId guest : guests_of(cx_, funcs_, definition)) {
            const auto shared = std::span(levels).first(shared_depth(cx_, guest, stage) + 1);
            const PlaceId added = add_guest(shared.back(), guest);
            add_loops(added, guest, {shared.begin(), shared.end()});
        }
    }

    /// Guests follow their host, in the order in which they were defined.
    PlaceId add_guest(PlaceId level, StageId guest) {
        const PlaceId added = add_place(PlaceKind::Stage, level, guest, cx_.pipeline.stages[guest].sharing->directive);
        production_of(guest).definitions.push_back(added);
        std::ranges::stable_sort(cx_.place(level).children, {}, [&](PlaceId child) {
            return cx_.place(child).kind == PlaceKind::Stage ? cx_.place(child).stage : StageId();
        });
        return added;
    }

    PlaceId storage_for(FuncId id, PlaceId compute_level) {
        const Func& func = cx_.pipeline.funcs[id];
        const PlaceId level =
            cx_.pipeline.output_of(id) ? root_place : levels_around({compute_level}, id, func.store).front();
        PlaceId& storage = storages_[{id, level}];
        if (!storage) {
            storage = add_storage(id, level);
            if (func.hoist.directive && !cx_.pipeline.output_of(id)) {
                cx_.place(storage).hoisted_to = levels_around({level}, id, func.hoist).front();
            }
        }
        return storage;
    }

    PlaceId add_storage(FuncId id, PlaceId level) {
        const Func& func = cx_.pipeline.funcs[id];
        const PlaceId storage = add_place(PlaceKind::Storage, level, func.stages.front(),
                                          func.store.directive ? func.store.directive : func.compute.directive);
        Place& place = cx_.place(storage);
        if (const Output* output = cx_.pipeline.output_of(id)) {
            place.buffers = output->buffers;
            for (const BufferInfo::Dimension& dimension : cx_.ir.buffers[place.buffers.front()].layout) {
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
        const FuncId func = cx_.place(production).func;
        if (std::ranges::count(misplaced_, func) == 0 && !check_for_races(cx_, production)) {
            misplaced_.push_back(func);
        }
    }

    Lowering& cx_;
    /// The Points that read each Func.
    std::unordered_map<FuncId, std::vector<PlaceId>> uses_;
    std::map<std::pair<FuncId, PlaceId>, PlaceId> storages_;
    /// The Funcs that are being added to a level together, and the latest Production of each Func.
    Group funcs_;
    std::unordered_map<FuncId, PlaceId> productions_;
    /// Those that have had their error.
    std::vector<FuncId> misplaced_;
};

} // namespace

StmtId build_loop_tree(Lowering& cx, StmtId program) {
    check_directives(cx);
    const std::vector<Group> groups = groups_in_order(cx);
    TreeBuilder builder(cx);
    for (const Group& group : std::views::reverse(groups)) {
        builder.add(group);
    }
    cx.reject_errors();
    check_gpu_schedule(cx);
    cx.reject_errors();
    return program;
}

} // namespace lw
