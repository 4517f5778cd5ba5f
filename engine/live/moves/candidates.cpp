// Which moves are worth trying. Whether they are legal is found by trying, so this only leaves out the senseless.

#include "engine/live/moves/candidates.h"

#include "engine/front/edit/spelling/factor.h"
#include "engine/ir/rewrite.h"
#include "engine/live/moves/levels.h"
#include "engine/lower/lower.h"
#include "engine/target/target.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace lw {
namespace {

using Group = Offer::Group;

constexpr int64_t most_unrolled = 16;
constexpr int64_t most_lanes = 64;
constexpr int64_t task_size = 8;
/// Of producers to wrap, and of stages to copy from.
constexpr size_t most_others = 6;
constexpr std::array<int64_t, 5> split_factors{4, 8, 32, 64, 256};
constexpr std::array<std::pair<int64_t, int64_t>, 4> tile_sizes{{{4, 4}, {32, 8}, {64, 32}, {256, 32}}};
constexpr std::array<std::pair<int64_t, int64_t>, 3> block_sizes{{{8, 8}, {16, 16}, {32, 8}}};
constexpr std::array<int64_t, 2> block_lengths{64, 256};

class Proposer {
public:
    Proposer(const LoweredResult& from, StageId stage)
        : from_(from), pipeline_(*from.pipeline), stage_(stage), func_(pipeline_.stages[stage].func),
          loops_(pipeline_.stages[stage].order.loops), target_(parse_target(from.target).target.value()) {}

    Candidates take() {
        std::ranges::stable_sort(found_, {}, &Candidates::value_type::first);
        return std::move(found_);
    }

    void for_loop(const Nest::Node& node) {
        const size_t at =
            std::ranges::find(loops_, from_.lowered->tree[node.place].name, &LoopOrder::Loop::var) - loops_.begin();
        if (at == loops_.size()) {
            return;
        }
        add_kinds(at);
        add_splits(at);
        add_orders(at);
        add_tails(at);
        if (loops_[at].exact) {
            add(Group::Reduction, Move::RFactor{name(at)});
        }
        if (loops_[at].kind != LoopKind::Vector) {
            add_wrappers({LoopLevel::Kind::Loop, pipeline_.funcs[func_].name, name(at)});
        }
        add_gpu_marks(at, node.place);
        add_switch(loops_[at].made_by);
        add_switch(loops_[at].marked_by);
    }

    void for_stage(PlaceId place) {
        for (const NestLevel& level : compute_levels(from_, func_)) {
            add(Group::Compute, Move::Compute{level.level});
        }
        add_copies();
        if (!place) {
            return;
        }
        add_store_levels();
        if (!pipeline_.output_of(func_) && !pipeline_.funcs[func_].made_by) {
            add(Group::Wrap, Move::Wrap{{}, {LoopLevel::Kind::Root}});
        }
        if (target_.has_gpu_feature() && !is_in_kernel(place)) {
            add_gpu_tiles();
        }
        for (DirectiveId id{0}; id.index < pipeline_.directives.size(); id.index++) {
            if (pipeline_.directives[id].stage == stage_) {
                add_switch(id);
            }
        }
    }

    void for_storage() {
        add_store_levels();
        const Func& func = pipeline_.funcs[func_];
        for (const DirectiveId id : {func.store.directive, func.hoist.directive, func.memory_by}) {
            add_switch(id);
        }
    }

private:
    void add(Group group, Move::Action action) {
        found_.emplace_back(group, Move{stage_name(pipeline_, stage_), std::move(action)});
    }
    const std::string& name(size_t at) const { return (*pipeline_.ir)[loops_[at].var].name; }

    /// 1 for a loop that the nest leaves out, and very many where they are not known.
    int64_t trips(size_t at) const {
        for (const Nest::Node* node : all_nodes(from_.nest.roots)) {
            const auto* loop = node->as<Nest::Loop>();
            if (loop && loop->name == name(at) && from_.lowered->tree[node->place].stage == stage_) {
                return loop->trips.value_or(std::numeric_limits<int32_t>::max());
            }
        }
        return 1;
    }

    bool is_plain(size_t at) const {
        return at < loops_.size() && (loops_[at].kind == LoopKind::Serial || loops_[at].kind == LoopKind::Parallel);
    }

    void add_vectors(size_t at) {
        const Type type = pipeline_.funcs[func_].types.front();
        const int64_t natural = target_.natural_vector_size(type.bytes(), type.is_float());
        for (const int64_t multiple : {1, 2}) {
            if (trips(at) > multiple * natural) {
                add(Group::Kind, Move::Mark{name(at), LoopKind::Vector, Move::Factor{multiple, true}});
            }
        }
        if (trips(at) <= most_lanes) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Vector});
        }
        if (trips(at) <= natural && trips(at) >= 4 && !loops_[at].made_by) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Vector,
                                        Move::Factor{static_cast<int64_t>(std::bit_floor<uint64_t>(trips(at)))}});
        }
    }

    void add_kinds(size_t at) {
        const LoopKind kind = loops_[at].kind;
        const int64_t turns = trips(at);
        if (kind != LoopKind::Serial) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Serial});
        }
        if (is_gpu(kind) || turns < 2) {
            return;
        }
        if (kind != LoopKind::Parallel && std::ranges::count(loops_, LoopKind::Vector, &LoopOrder::Loop::kind) == 0) {
            add_vectors(at);
        }
        if (kind == LoopKind::Serial) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Parallel});
        }
        if (is_plain(at) && turns >= 4 * task_size) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Parallel, Move::Factor{task_size}});
        }
        if (kind != LoopKind::Unrolled && turns <= most_unrolled) {
            add(Group::Kind, Move::Mark{name(at), LoopKind::Unrolled});
        }
        for (const int64_t copies : {2, 4}) {
            if (kind == LoopKind::Serial && turns > copies) {
                add(Group::Kind, Move::Mark{name(at), LoopKind::Unrolled, Move::Factor{copies}});
            }
        }
    }

    void add_splits(size_t at) {
        if (!is_plain(at)) {
            return;
        }
        const int64_t turns = trips(at);
        if (turns > 2 && turns <= split_factors.front()) {
            add(Group::Split, Move::Split{name(at), {2}});
        }
        for (const int64_t factor : split_factors) {
            if (factor < turns) {
                add(Group::Split, Move::Split{name(at), {factor}});
            }
        }
        const size_t x = at > 0 && is_plain(at - 1) ? at - 1 : at;
        for (const auto& [width, height] : tile_sizes) {
            if (is_plain(x + 1) && width < trips(x) && height < trips(x + 1)) {
                add(Group::Tile, Move::Tile{name(x), name(x + 1), {width}, {height}});
            }
        }
    }

    void add_orders(size_t at) {
        if (at + 1 < loops_.size()) {
            add(Group::Order, moved_loop(pipeline_, stage_, at, at + 1));
        }
        if (at > 0) {
            add(Group::Order, moved_loop(pipeline_, stage_, at, at - 1));
        }
        if (at > 0 && is_plain(at) && is_plain(at - 1)) {
            add(Group::Order, Move::Fuse{name(at - 1), name(at)});
        }
    }

    void add_tails(size_t at) {
        const DirectiveId split = edit::split_behind(pipeline_, stage_, name(at));
        const std::vector<LoopOrder::Step>& steps = pipeline_.stages[stage_].order.steps;
        const auto step = std::ranges::find(steps, split, &LoopOrder::Step::directive);
        if (step == steps.end()) {
            return;
        }
        const Tail in_force = std::get<Split>(step->action).tail;
        const bool is_named = std::get<Split>(pipeline_.directives[split].action).tail != Tail::Auto;
        const bool is_update = pipeline_.stages[stage_].number > 0;
        for (const Tail tail :
             {Tail::Auto, Tail::GuardWithIf, is_update ? Tail::ShiftInwardsAndBlend : Tail::ShiftInwards, Tail::RoundUp,
              Tail::Predicate}) {
            if (tail == Tail::Auto ? is_named : tail != in_force) {
                add(Group::Tail, Move::SetTail{name(at), tail});
            }
        }
    }

    /// Halide wraps only what the consumer itself reads.
    void add_wrappers(const Move::Level& level) {
        std::vector<std::string> read;
        for_each_node(expressions_of(pipeline_.stages[stage_]), [&](Expr e) {
            const bool is_input = e->op == Op::Load && pipeline_.ir->buffers[e->buffer()].kind == BufferKind::Input;
            const Func* callee = e->op == Op::Call && e->func() != func_ ? &pipeline_.funcs[e->func()] : nullptr;
            if (is_input || (callee && !callee->made_by)) {
                const BufferId input = is_input ? e->buffer() : callee->input;
                const std::string& producer = input ? pipeline_.ir->buffers[input].name : callee->name;
                if (std::ranges::count(read, producer) == 0 && read.size() < most_others) {
                    read.push_back(producer);
                }
            }
        });
        for (const std::string& producer : read) {
            found_.emplace_back(Group::Wrap, Move{{producer}, Move::Wrap{pipeline_.funcs[func_].name, level}});
        }
    }

    /// Whether a place is inside a GPU loop, or is one.
    bool is_in_kernel(PlaceId place) const {
        const LoopTree& tree = from_.lowered->tree;
        return place && ((tree[place].kind == PlaceKind::Loop && is_gpu(tree[place].loop_kind)) ||
                         is_in_kernel(tree[place].parent));
    }

    void add_gpu_marks(size_t at, PlaceId place) {
        if (!target_.has_gpu_feature() || is_gpu(loops_[at].kind) || loops_[at].kind == LoopKind::Vector) {
            return;
        }
        if (!is_in_kernel(place)) {
            add_gpu_tiles();
        }
        add(Group::Gpu, Move::Mark{name(at), LoopKind::GpuBlock});
        if (is_in_kernel(place)) {
            add(Group::Gpu, Move::Mark{name(at), LoopKind::GpuThread});
        }
    }

    /// Of the Func's own dimensions, since a first GPU move leaves the CPU's splits behind.
    void add_gpu_tiles() {
        const Stage& stage = pipeline_.stages[stage_];
        std::vector<std::string> axes;
        for (const VarId var : pipeline_.funcs[func_].args) {
            if (std::ranges::any_of(stage.args, [&](Expr arg) { return is_bare(arg, var); })) {
                axes.push_back((*pipeline_.ir)[var].name);
            }
        }
        for (const auto& [width, height] : block_sizes) {
            if (axes.size() >= 2) {
                add(Group::Gpu, Move::GpuTile{{axes[0], axes[1]}, {width, height}});
            }
        }
        for (const int64_t length : block_lengths) {
            if (!axes.empty()) {
                add(Group::Gpu, Move::GpuTile{{axes[0]}, {length}});
            }
        }
        if (axes.empty()) {
            add(Group::Gpu, Move::Call{"gpu_single_thread"});
        }
    }

    void add_store_levels() {
        for (const NestLevel& level : store_levels(from_, func_)) {
            add(Group::Store, Move::Store{level.level});
        }
    }

    /// From the scheduled stages that are nearest in the flow of data.
    void add_copies() {
        const std::vector<FuncId>& order = from_.lowered->order;
        const auto position = [&](FuncId func) { return std::ranges::find(order, func) - order.begin(); };
        std::vector<StageId> models;
        for (const Directive& directive : pipeline_.directives) {
            const Stage& model = pipeline_.stages[directive.stage];
            const bool is_alike = pipeline_.funcs[model.func].args.size() == pipeline_.funcs[func_].args.size() &&
                                  model.domain.size() <= pipeline_.stages[stage_].domain.size();
            if (directive.stage != stage_ && !model.general && is_alike && position(model.func) < std::ssize(order) &&
                is_one_of<Split, Reorder, Mark, ComputeAt>(directive) &&
                std::ranges::count(models, directive.stage) == 0) {
                models.push_back(directive.stage);
            }
        }
        std::ranges::stable_sort(models, {}, [&](StageId model) {
            return std::abs(position(pipeline_.stages[model].func) - position(func_));
        });
        models.resize(std::min(models.size(), most_others));
        for (const StageId model : models) {
            add(Group::Copy, Move::Copy{stage_name(pipeline_, model)});
        }
    }

    void add_switch(DirectiveId directive) {
        const Span call = pipeline_.span_of(directive);
        const auto is_it = [&](const Candidates::value_type& known) {
            const auto* off = std::get_if<Move::SwitchOff>(&known.second.action);
            return off && off->call == call;
        };
        if (call && std::ranges::none_of(found_, is_it)) {
            add(Group::Directive, Move::SwitchOff{call});
        }
    }

    const LoweredResult& from_;
    const Pipeline& pipeline_;
    StageId stage_;
    FuncId func_;
    const std::vector<LoopOrder::Loop>& loops_;
    Target target_;
    Candidates found_;
};

StageId variant_at(const LoweredResult& from, const Nest::Node& node) {
    const StageId stage = node.place ? from.lowered->tree[node.place].stage : StageId{};
    return stage ? stage : node.stage;
}

} // namespace

StageName stage_at(const LoweredResult& from, const Nest::Node& node) {
    const StageId stage = variant_at(from, node);
    return stage ? stage_name(*from.pipeline, stage) : StageName{node.name};
}

Move::Reorder moved_loop(const Pipeline& pipeline, StageId stage, size_t from, size_t to) {
    Move::Reorder order;
    for (size_t at = std::min(from, to); at <= std::max(from, to); at++) {
        const size_t source = at == to ? from : from < to ? at + 1 : at - 1;
        order.loops.push_back((*pipeline.ir)[pipeline.stages[stage].order.loops[source].var].name);
    }
    return order;
}

Candidates candidate_moves(const LoweredResult& from, const Nest::Node& node) {
    if (node.as<Nest::Kernel>() && !node.children.empty()) {
        return candidate_moves(from, node.children.front());
    }
    if (!node.as<Nest::Loop>() && !node.as<Nest::Compute>() && !node.as<Nest::Allocation>()) {
        return {};
    }
    Proposer proposer(from, variant_at(from, node));
    if (node.as<Nest::Loop>()) {
        proposer.for_loop(node);
    } else if (node.as<Nest::Compute>()) {
        proposer.for_stage(node.place);
    } else {
        proposer.for_storage();
    }
    return proposer.take();
}

Candidates candidate_moves(const LoweredResult& from, FuncId func) {
    if (from.pipeline->funcs[func].input) {
        return {};
    }
    Proposer proposer(from, from.pipeline->funcs[func].stages.front());
    proposer.for_stage({});
    return proposer.take();
}

} // namespace lw
