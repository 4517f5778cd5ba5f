#include "engine/analysis/nest.h"

#include "engine/analysis/coverage.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <set>

namespace lw {

namespace {

class NestBuilder {
public:
    NestBuilder(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values)
        : pipeline_(pipeline), ir_(*pipeline.ir), tree_(lowered.tree), values_(values) {
        for (const Place& place : tree_) {
            if (place.kind == PlaceKind::Production) {
                produced_.insert(place.func);
            }
        }
    }

    /// The nodes for what is stored and produced directly in a place.
    std::vector<Nest::Node> producers_in(PlaceId parent) {
        std::vector<Nest::Node> nodes;
        for (const PlaceId id : tree_[parent].children) {
            if (tree_[id].kind == PlaceKind::Storage) {
                nodes.push_back(allocation(id));
            } else if (tree_[id].kind == PlaceKind::Production) {
                for (const PlaceId stage : tree_[id].children) {
                    add_stage(stage, nodes);
                }
            }
        }
        return nodes;
    }

private:
    Nest::Node node(PlaceId id, std::string name, std::string_view role) {
        const Place& place = tree_[id];
        std::string key = fmt::format("{} {}", name, role);
        if (const int earlier = keys_[key]++; earlier > 0) {
            key += fmt::format(" {}", earlier + 1);
        }
        return {.place = id,
                .timed = id,
                .key = std::move(key),
                .stage = place.stage,
                .func = place.func,
                .name = std::move(name),
                .span = ir_.span(place.origin)};
    }

    Nest::Node allocation(PlaceId id) {
        const Place& place = tree_[id];
        Nest::Allocation storage{.extents = extent_values(place.region, values_),
                                 .folded = !place.folds.empty(),
                                 .callers = pipeline_.output_of(place.func) != nullptr};
        for (const BufferId buffer : place.buffers) {
            storage.type += (storage.type.empty() ? "" : "+") + short_name(ir_.buffers[buffer].type);
        }
        storage.bytes = storage_bytes(ir_, place.buffers, storage.extents);
        if (storage.folded) {
            storage.folded_from = extent_value(place.folds.back().unfolded_extent, values_);
        }
        Nest::Node result = node(id, pipeline_.funcs[place.func].name, "(storage)");
        result.what = std::move(storage);
        return result;
    }

    /// Builds a stage's nodes from its Point outwards.
    void add_stage(PlaceId id, std::vector<Nest::Node>& siblings) {
        const Place& stage = tree_[id];
        const Place& production = tree_[stage.parent];
        std::vector<PlaceId> loops;
        std::vector<Coverage::Loop> trips;
        PlaceId next = stage.children.back();
        for (; tree_[next].kind == PlaceKind::Loop; next = tree_[next].children.back()) {
            loops.push_back(next);
            trips.push_back({tree_[next].name, extent_value(tree_[next].range.extent, values_)});
        }
        const Coverage coverage(pipeline_.stages[stage.stage], extent_values(production.region, values_), trips);

        std::vector<Nest::Node> body = producers_in(next);
        body.push_back(compute(next, production));
        for (size_t level = loops.size(); level-- > 0;) {
            const Place& place = tree_[loops[level]];
            if (trips[level].trips == 1 && is_incidental(place, production)) {
                continue;
            }
            const std::string& name = ir_[place.name].name;
            const std::string part = level > 0 && production.slides.empty() ? coverage.describe_loop(level) : "";
            Nest::Node loop = node(loops[level], pipeline_.name_of(stage.stage), name);
            loop.what = Nest::Loop{.kind = place.loop_kind,
                                   .name = name,
                                   .trips = trips[level].trips,
                                   .points = coverage.points(level),
                                   .remark = coverage.describe_turn(level),
                                   .work = part.empty() ? part : fmt::format("{} {}", verb_of(stage.stage), part)};
            loop.children = producers_in(loops[level]);
            std::ranges::move(body, std::back_inserter(loop.children));
            body.clear();
            body.push_back(std::move(loop));
        }

        if (auto* outermost = std::get_if<Nest::Loop>(&body.back().what)) {
            outermost->outermost = true;
        }
        if (body.size() == 1) {
            body.back().timed = production.children.size() == 1 ? stage.parent : id;
        }
        std::ranges::move(body, std::back_inserter(siblings));
    }

    /// Whether the loop is there only because the Func has that dimension: no directive names it and nothing is in it.
    bool is_incidental(const Place& loop, const Place& production) const {
        const auto& order = pipeline_.stages[loop.stage].order.loops;
        const auto scheduled = std::ranges::find(order, loop.name, &LoopOrder::Loop::var);
        return production.parent != root_place && loop.children.size() == 1 && scheduled != order.end() &&
               !scheduled->made_by && !scheduled->marked_by && !scheduled->exact;
    }

    std::string_view verb_of(StageId stage) const {
        return pipeline_.stages[stage].number > 0 ? "updates" : "computes";
    }

    Nest::Node compute(PlaceId point, const Place& production) {
        const StageId id = tree_[point].stage;
        const Stage& stage = pipeline_.stages[id];

        Nest::Node result = node(point, pipeline_.name_of(id), "(values)");
        result.span = ir_.span(stage.origin);
        result.what = Nest::Compute{describe_production(production, verb_of(id), values_), inlined_into(stage)};
        return result;
    }

    std::vector<std::string> inlined_into(const Stage& stage) const {
        std::vector<FuncId> found;
        std::set<FuncId> seen;
        const auto note = [&](FuncId func) {
            if (!produced_.contains(func) && seen.insert(func).second) {
                found.push_back(func);
            }
        };
        const auto note_call = [&](Expr e) {
            if (e->op == Op::Call) {
                note(e->func());
            }
        };
        for_each_node(stage.args, note_call);
        for_each_node(stage.values, note_call);
        std::vector<std::string> names;
        while (names.size() < found.size()) {
            const FuncId func = found[names.size()];
            names.push_back(pipeline_.funcs[func].name);
            std::ranges::for_each(producers_of(pipeline_, func), note);
        }
        return names;
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    const LoopTree& tree_;
    Evaluator& values_;
    std::set<FuncId> produced_;
    std::map<std::string, int> keys_;
};

} // namespace

Nest summarise_nest(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    return {NestBuilder(pipeline, lowered, values).producers_in(root_place)};
}

} // namespace lw
