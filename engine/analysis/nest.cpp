#include "engine/analysis/nest.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/marks.h"
#include "engine/analysis/nest_device.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/print.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lw {

namespace {

using Nodes = std::vector<Nest::Node>;

class NestBuilder {
public:
    NestBuilder(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values)
        : pipeline_(pipeline), ir_(*pipeline.ir), tree_(lowered.tree), current_(values), constants_(ir_) {
        for (PlaceId id{0}; id.index < tree_.size(); id.index++) {
            if (tree_[id].kind == PlaceKind::Production) {
                produced_.insert(tree_[id].func);
                note_production(id, tree_[id].definitions);
            }
        }
    }

    Nodes roots() { return contents(root_place, {}); }

private:
    Evaluator& values() { return skipping_ ? constants_ : current_; }

    void note_production(PlaceId production, const std::vector<PlaceId>& definitions) {
        for (const PlaceId id : definitions) {
            productions_[id] = production;
            if (tree_[id].kind == PlaceKind::Choice) {
                note_production(production, tree_[id].children);
            }
        }
    }

    /// The nodes for what is in a place. `inner` are those of its `next`.
    Nodes contents(PlaceId parent, Nodes inner) {
        Nodes nodes;
        const auto append = [&](Nodes& more) { std::ranges::move(more, std::back_inserter(nodes)); };
        for (auto& [mark, directive] : marks_at(pipeline_, tree_[parent], values())) {
            nodes.push_back(node(parent, pipeline_.name_of(tree_[parent].stage), mark.keyword));
            nodes.back().what = std::move(mark);
            nodes.back().span = pipeline_.span_of(directive);
            nodes.back().place = {};
        }
        for (const PlaceId id : tree_[parent].children) {
            Nodes more = id == tree_[parent].next ? Nodes() : nodes_of(id);
            append(id == tree_[parent].next ? inner : more);
        }
        return nodes;
    }

    Nodes nodes_of(PlaceId id) {
        switch (tree_[id].kind) {
        case PlaceKind::Storage:
            return {allocation(id)};
        case PlaceKind::Choice:
            return branches(id);
        case PlaceKind::Stage:
            return stage_nodes(id);
        default:
            return contents(id, {});
        }
    }

    Nest::Node node(PlaceId id, std::string name, std::string_view role) {
        const Place& place = tree_[id];
        std::string key = fmt::format("{} {}", name, role);
        if (const int earlier = keys_[key]++; earlier > 0) {
            key += fmt::format(" {}", earlier + 1);
        }
        return {.place = id,
                .timed = id,
                .key = std::move(key),
                .stage = definition_of(pipeline_, place.stage),
                .func = place.func,
                .name = std::move(name),
                .span = ir_.span(place.origin),
                .skipped = skipping_};
    }

    Nest::Node allocation(PlaceId id) {
        const Place& place = tree_[id];
        const Func& func = pipeline_.funcs[place.func];
        Nest::Allocation storage{.extents = extent_values(place.region, values()),
                                 .folded = !place.folds.empty(),
                                 .callers = pipeline_.output_of(place.func) != nullptr,
                                 .notes = storage_notes(pipeline_, tree_, place, values())};
        for (const BufferId buffer : place.buffers) {
            storage.type += (storage.type.empty() ? "" : "+") + short_name(ir_.buffers[buffer].type);
        }
        storage.bytes = storage_bytes(ir_, place.buffers, storage.extents);
        if (func.ring_buffer.directive && place.region.size() == func.args.size()) {
            storage.bytes = times(storage.bytes, extent_value(func.ring_buffer.value, values()));
        }
        if (skipping_ && !storage.bytes) {
            storage.extents.clear();
        }
        if (storage.folded) {
            storage.folded_from = extent_value(place.folds.back().unfolded_extent, values());
        }
        Nest::Node result = node(id, func.name, "(storage)");
        result.what = std::move(storage);
        return result;
    }

    Nodes branches(PlaceId choice) {
        const Stage& stage = pipeline_.stages[tree_[choice].stage];
        const bool was_skipping = skipping_;
        bool is_open = !skipping_;
        Nodes nodes;
        const auto add = [&](PlaceId id, Expr condition) -> Nest::Node& {
            const std::optional<Scalar> holds = condition ? current_.value(condition) : std::nullopt;
            Nest::Branch branch{.keyword = !condition      ? "else"
                                           : nodes.empty() ? "if"
                                                           : "else if",
                                .condition = condition ? to_string(condition) : "",
                                .taken = is_open && (!condition || (holds && holds->payload != 0))};
            is_open = is_open && !branch.taken;
            skipping_ = !branch.taken;
            // With its state in its key, a branch opens or closes by itself when a slider changes which is taken.
            const std::string role = fmt::format("{} {} {}", branch.keyword, branch.condition, branch.taken);
            Nest::Node& made = nodes.emplace_back(node(id, pipeline_.name_of(tree_[choice].stage), role));
            if (nodes.size() <= stage.specializations.size()) {
                made.span = pipeline_.span_of(stage.specializations[nodes.size() - 1].directive);
            }
            made.what = std::move(branch);
            return made;
        };
        for (const PlaceId id : tree_[choice].children) {
            Nest::Node& branch = add(id, tree_[id].condition);
            branch.children = nodes_of(id);
        }
        if (!stage.specializations.empty() && !stage.specializations.back().stage) {
            Nest::Node& branch = add(choice, {});
            std::get<Nest::Branch>(branch.what).failure = stage.specializations.back().failure;
            branch.timed = {};
        }
        skipping_ = was_skipping;
        return nodes;
    }

    /// Builds a stage's nodes from its Point outwards.
    Nodes stage_nodes(PlaceId id) {
        const Place& stage = tree_[id];
        const Place& production = tree_[productions_.at(id)];
        std::vector<PlaceId> loops;
        std::vector<Coverage::Loop> trips;
        PlaceId next = stage.next;
        for (; tree_[next].kind == PlaceKind::Loop; next = tree_[next].next) {
            loops.push_back(next);
            trips.push_back({tree_[next].name, extent_value(tree_[next].range.extent, values())});
        }
        const Coverage coverage(pipeline_.stages[stage.stage], extent_values(production.region, values()), trips,
                                domain_size(stage.stage));
        const bool is_guest = tree_[stage.parent].kind == PlaceKind::Loop;

        Nodes body = contents(next, {});
        body.push_back(compute(next, production));
        std::vector<std::string> guests;
        for (size_t level = loops.size(); level-- > 0;) {
            const Place& place = tree_[loops[level]];
            add_guests(place, guests);
            if (trips[level].trips == 1 && is_incidental(place, production)) {
                continue;
            }
            const std::string& name = ir_[place.name].name;
            const bool is_part = (level > 0 || is_guest) && production.slides.empty() && !skipping_;
            const std::string part = is_part ? coverage.describe_loop(level) : "";
            Nest::Node loop = node(loops[level], pipeline_.name_of(stage.stage), name);
            loop.what = Nest::Loop{.kind = place.loop_kind,
                                   .name = name,
                                   .trips = trips[level].trips,
                                   .points = skipping_ ? std::nullopt : coverage.points(level),
                                   .remark = turn_remark(place, skipping_ ? "" : coverage.describe_turn(level)),
                                   .work = part.empty() ? part : fmt::format("{} {}", verb_of(stage.stage), part),
                                   .guests = guests};
            loop.children = contents(loops[level], std::exchange(body, {}));
            body.push_back(std::move(loop));
        }

        if (auto* outermost = std::get_if<Nest::Loop>(&body.back().what)) {
            outermost->outermost = true;
        }
        if (body.size() == 1 && stage.children.size() == 1) {
            body.back().timed = production.children == std::vector{id} ? productions_.at(id) : id;
        }
        return contents(id, std::move(body));
    }

    Nest::Count domain_size(StageId stage) {
        Nest::Count size = 1;
        for (const ReductionVar& variable : pipeline_.stages[stage].domain) {
            size = times(size, extent_value(variable.range.extent, values()));
        }
        return size;
    }

    static std::string turn_remark(const Place& loop, std::string turn) {
        if (loop.partition == Partition::Auto) {
            return turn;
        }
        turn += turn.empty() ? "" : ", ";
        return turn + (loop.partition == Partition::Never ? "never partitioned" : "always partitioned");
    }

    /// The guests of a guest run in the same turns.
    void add_guests(const Place& place, std::vector<std::string>& guests) const {
        for (const PlaceId child : place.children) {
            if (tree_[child].kind == PlaceKind::Stage || tree_[child].kind == PlaceKind::Choice) {
                guests.push_back(pipeline_.name_of(tree_[child].stage));
                for (PlaceId inner = child; inner && tree_[child].kind == PlaceKind::Stage; inner = tree_[inner].next) {
                    add_guests(tree_[inner], guests);
                }
            }
        }
    }

    /// Whether the loop is there only because the Func has that dimension: no directive names it and nothing is in it.
    bool is_incidental(const Place& loop, const Place& production) const {
        const Stage& stage = pipeline_.stages[loop.stage];
        const auto scheduled = std::ranges::find(stage.order.loops, loop.name, &LoopOrder::Loop::var);
        return production.level != root_place && loop.children.size() == 1 && stage.prefetches.empty() &&
               scheduled != stage.order.loops.end() && !scheduled->made_by && !scheduled->marked_by &&
               !scheduled->exact;
    }

    std::string_view verb_of(StageId stage) const {
        return pipeline_.stages[stage].number > 0 ? "updates" : "computes";
    }

    Nest::Node compute(PlaceId point, const Place& production) {
        const StageId id = tree_[point].stage;
        const Stage& stage = pipeline_.stages[id];
        Nest::Node result = node(point, pipeline_.name_of(id), "(values)");
        result.span = ir_.span(stage.origin);
        result.what = Nest::Compute{.remark = skipping_ ? "" : describe_production(production, verb_of(id), values()),
                                    .inlined = inlined_into(stage),
                                    .marks = marks_of(pipeline_, id),
                                    .work = production.slides.empty() ? fmt::format("{} 1 point", verb_of(id)) : ""};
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
        for_each_node(stage.conditions, note_call);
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
    Evaluator& current_;
    /// Knows no size and no scalar.
    Evaluator constants_;
    bool skipping_ = false;
    /// The Production of each Stage.
    std::map<PlaceId, PlaceId> productions_;
    std::set<FuncId> produced_;
    std::map<std::string, int> keys_;
};

} // namespace

Nest summarise_nest(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    Nest nest{NestBuilder(pipeline, lowered, values).roots()};
    add_device_nodes(nest, pipeline, lowered, values);
    return nest;
}

Nest::Count Nest::Kernel::threads_per_block() const {
    return std::accumulate(threads.begin(), threads.end(), Count(1), times);
}

} // namespace lw
