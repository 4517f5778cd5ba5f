#include "engine/analysis/plain_loops/sized_program.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>

namespace lw::plain {
namespace {

/// The last in which each loop of the schedule is still one loop.
StmtId program_with_whole_loops(const Lowered& lowered) {
    const auto barriers = std::ranges::find(lowered.passes, "barriers", &PassResult::name);
    return barriers != lowered.passes.end() ? barriers->program
                                            : std::ranges::find(lowered.passes, "trim", &PassResult::name)->program;
}

void add_variables(Expr e, bool through_definitions, std::unordered_set<Expr>& seen, std::set<VarId>& found) {
    if (!e || !seen.insert(e).second) {
        return;
    }
    if (e->op == Op::Var) {
        found.insert(e->var());
        add_variables(through_definitions ? (*e->ir)[e->var()].definition : Expr(), true, seen, found);
    }
    for (const Expr part : e->args) {
        add_variables(part, through_definitions, seen, found);
    }
}

size_t term_count(Expr e) {
    return is_index(e) ? Linear(e).terms.size() : 1;
}

bool is_sum_of_variables(Expr e) {
    return is_index(e) &&
           std::ranges::all_of(Linear(e).terms, [](const auto& term) { return term.atom->op == Op::Var; });
}

class Sizer {
public:
    Sizer(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values)
        : pipeline_(pipeline), lowered_(lowered), from_(*pipeline.ir), values_(values), ir_(*result_.ir) {}

    SizedProgram run() {
        const StmtId program = program_with_whole_loops(lowered_);
        ir_.origins = from_.origins;
        ir_.strict_float = from_.strict_float;
        for (const BufferInfo& buffer : from_.buffers) {
            ir_.buffers.add({.name = buffer.name, .type = buffer.type, .kind = buffer.kind, .func = buffer.func});
        }
        survey(program);
        for (const BufferInput& input : pipeline_.buffer_inputs) {
            add_given(input.buffer);
        }
        for (const Output& output : pipeline_.outputs) {
            std::ranges::for_each(output.buffers, [&](BufferId buffer) { add_given(buffer); });
        }
        for (const ScalarInput& input : pipeline_.scalar_inputs) {
            add_scalar(input.var);
        }
        result_.root = ir_.block({}, {copy(program)});
        return std::move(result_);
    }

private:
    /// How a buffer's coordinates become subscripts.
    struct Subscripts {
        /// The dimensions, outermost first.
        std::vector<int> order;
        /// By dimension.
        std::vector<Expr> mins;
    };

    void survey(StmtId program) {
        std::unordered_set<Expr> seen_in_shapes;
        std::unordered_set<Expr> seen_in_points;
        for_each_stmt(from_, program, [&](StmtId id) {
            const Stmt& stmt = from_[id];
            const Let* let = stmt.as<Let>();
            const bool chooses = stmt.as<If>() && stmt.site.place && is_choice(stmt.site.place);
            const bool shapes = stmt.as<For>() || stmt.as<Allocate>() || chooses;
            const bool points = stmt.as<Store>() || (let && from_[let->var].role != VarRole::Bound);
            for (const Expr operand : operands(stmt)) {
                add_variables(shapes ? operand : Expr(), true, seen_in_shapes, in_shapes_);
                add_variables(points ? operand : Expr(), false, seen_in_points, in_points_);
            }
            if (let && let->value->op == Op::Linear) {
                note_bases(from_[let->var], let->value->args);
            }
        });
    }

    void note_bases(const Variable& sum, std::span<const Expr> terms) {
        for (const Expr term : terms) {
            const Variable* part = term->op == Op::Var ? &from_[term->var()] : nullptr;
            if (part && sum.role == VarRole::Coordinate && part->role == sum.role && part->stage == sum.stage &&
                (part->name == sum.name || part->name == sum.name + ".base")) {
                bases_[term->var()] = sum.name + ".base";
            }
        }
    }

    bool is_choice(PlaceId place) const { return lowered_.tree[place].kind == PlaceKind::Choice; }

    void add_given(BufferId buffer) {
        std::vector<Buffer::Dimension> dimensions;
        Subscripts& subscripts = subscripts_[buffer];
        for (const BufferInfo::Dimension& dimension : from_.buffers[buffer].dimensions) {
            dimensions.push_back({values_.integer(dimension.min).value(), values_.integer(dimension.extent).value(),
                                  values_.integer(dimension.stride).value()});
            subscripts.order.insert(subscripts.order.begin(), static_cast<int>(subscripts.mins.size()));
            subscripts.mins.push_back(ir_.index(dimensions.back().min));
        }
        std::ranges::stable_sort(subscripts.order, std::greater(),
                                 [&](int d) { return std::abs(dimensions[d].stride); });
        SizedProgram::Given& given = result_.buffers.emplace_back(SizedProgram::Given{buffer});
        for (const int d : subscripts.order) {
            given.dimensions.push_back(dimensions[d]);
        }
    }

    void add_scalar(VarId var) {
        if (const auto value = in_shapes_.contains(var) ? values_.value_of_variable(var) : std::nullopt) {
            result_.settled[var] = *value;
            variables_[var] = ir_.constant(*value);
        } else {
            result_.scalars.push_back(renew(var));
        }
    }

    VarId renew(VarId old, Expr definition = {}, Interval range = {}) {
        Variable variable = from_[old];
        variable.name = bases_.contains(old) ? bases_.at(old) : variable.name;
        variable.definition = definition;
        variable.range = range;
        const VarId var = ir_.add(std::move(variable));
        bind(old, ir_.var(var));
        return var;
    }

    void bind(VarId old, Expr value) {
        // The two sides of a Fork bind the same variables.
        if (!variables_.insert_or_assign(old, value).second) {
            copied_.clear();
        }
    }

    std::vector<Expr> subscripts_of(BufferId buffer, std::span<const Expr> coordinates) {
        if (!subscripts_.contains(buffer)) {
            add_given(buffer);
        }
        const Subscripts& subscripts = subscripts_.at(buffer);
        std::vector<Expr> result;
        result.reserve(coordinates.size());
        for (const int d : subscripts.order) {
            const Expr coordinate = copy(coordinates[d]);
            const Expr offset = as_int(subscripts.mins[d]) == 0 ? coordinate : coordinate - subscripts.mins[d];
            // In a tile, `x - 4 * xo` is better known as `xi`.
            const Expr opened = expand_sums(offset);
            result.push_back(term_count(opened) < term_count(offset) ? opened : offset);
        }
        return result;
    }

    Expr copy(Expr e) {
        if (!e) {
            return {};
        }
        if (const auto found = copied_.find(e); found != copied_.end()) {
            return found->second;
        }
        const OriginScope scope(ir_, e->origin);
        const Expr result = fold_again(e);
        copied_.emplace(e, result);
        return result;
    }

    Expr fold_again(Expr e) {
        if (e->op == Op::Constant) {
            return ir_.constant(e->scalar());
        }
        if (e->op == Op::Var) {
            const auto found = variables_.find(e->var());
            return found != variables_.end() ? found->second : ir_.constant(values_.value(e).value());
        }
        if (e->op == Op::Likely) {
            return copy(e->args[0]);
        }
        if (e->op == Op::Load) {
            return load(ir_, e->buffer(), subscripts_of(e->buffer(), e->args));
        }
        std::vector<Expr> args(e->args.size());
        std::ranges::transform(e->args, args.begin(), [&](Expr arg) { return copy(arg); });
        if (e->op != Op::Linear) {
            return ir_.make(e->op, e->type, args, e->payload);
        }
        Expr sum = ir_.index(e->payload);
        for (size_t i = 0; i < args.size(); i++) {
            sum = sum + args[i] * e->coefficients[i];
        }
        return sum;
    }

    StmtId copy(StmtId id) {
        if (!id) {
            return {};
        }
        Site site = from_[id].site;
        site.replaces = id;
        const OriginScope scope(ir_, site.origin);
        return std::visit([&](const auto& node) { return copy(site, node); }, from_[id].node);
    }

    StmtId copy(const Site& site, const Block& block) {
        std::vector<StmtId> body(block.body.size());
        std::ranges::transform(block.body, body.begin(), [&](StmtId inner) { return copy(inner); });
        const bool acts = std::ranges::any_of(
            body, [&](StmtId inner) { return inner && !ir_[inner].as<Let>() && !ir_[inner].as<Allocate>(); });
        return acts ? ir_.block(site, body) : StmtId();
    }

    /// A name for `y + 2`, or for the `min(4 * xo + 3, 9)` at which one loop ends, would only have to be looked up.
    bool needs_no_name(VarId var, Expr value) const {
        const bool is_bound = from_[var].role == VarRole::Bound;
        const bool is_choice_of_two = value->op == Op::Min || value->op == Op::Max || value->op == Op::Select;
        const bool is_limit = is_choice_of_two && !in_points_.contains(var) && value->height <= 2 &&
                              std::ranges::all_of(value->args.last(2), is_sum_of_variables);
        const bool is_short = is_sum_of_variables(value) && term_count(value) <= 2;
        return value->op == Op::Constant || value->op == Op::Var || (is_bound && is_limit) ||
               (is_short && (is_bound || bases_.contains(var)));
    }

    StmtId copy(const Site& site, const Let& let) {
        const Expr value = copy(let.value);
        if (needs_no_name(let.var, value)) {
            bind(let.var, value);
            return {};
        }
        return ir_.add(site, Let{renew(let.var, value), value});
    }

    StmtId copy(const Site& site, For loop) {
        loop.min = copy(loop.min);
        loop.extent = copy(loop.extent);
        if (constant_high(loop.extent).value_or(1) <= 0) {
            return {};
        }
        loop.var = renew(loop.var, {}, to_interval({loop.min, loop.extent}));
        loop.body = copy(loop.body);
        return loop.body ? ir_.add(site, loop) : StmtId();
    }

    StmtId copy(const Site& site, const If& branch) {
        const Expr condition = copy(branch.condition);
        if (const auto known = as_int(condition)) {
            return copy(*known != 0 ? branch.then : branch.otherwise);
        }
        const StmtId then = copy(branch.then);
        const StmtId otherwise = copy(branch.otherwise);
        if (then) {
            return ir_.add(site, If{condition, then, otherwise});
        }
        return otherwise ? ir_.add(site, If{negation(condition), otherwise}) : StmtId();
    }

    StmtId copy(const Site& site, const Allocate& allocate) {
        Subscripts subscripts{allocate.order};
        if (subscripts.order.empty()) {
            subscripts.order.resize(allocate.shape.size());
            std::iota(subscripts.order.begin(), subscripts.order.end(), 0);
        }
        std::ranges::reverse(subscripts.order);
        for (const Range& range : allocate.shape) {
            subscripts.mins.push_back(copy(range.min));
        }
        Allocate array{.buffer = allocate.buffer, .memory = allocate.memory};
        for (const int d : subscripts.order) {
            array.shape.push_back({ir_.index(0), room_for(copy(allocate.shape[d].extent))});
        }
        subscripts_[allocate.buffer] = std::move(subscripts);
        return ir_.add(site, std::move(array));
    }

    /// The most that it comes to, unless the bound that can be proved is far from what is usual.
    Expr room_for(Expr extent) {
        const std::optional<int64_t> most = constant_high(extent);
        const std::optional<int64_t> usual = Evaluator(ir_).integer(extent);
        return max(most && usual && *most <= 2 * *usual + 2 ? ir_.index(*most) : extent, ir_.index(1));
    }

    StmtId copy(const Site& site, const Store& store) {
        return ir_.add(site, Store{store.buffer, subscripts_of(store.buffer, store.coordinates), copy(store.value)});
    }

    StmtId copy(const Site& site, const Prefetch& prefetch) {
        return ir_.add(site, Prefetch{prefetch.buffer, subscripts_of(prefetch.buffer, prefetch.coordinates)});
    }

    StmtId copy(const Site& site, const Semaphore& semaphore) {
        const Expr count = copy(semaphore.count);
        return ir_.add(site, Semaphore{renew(semaphore.var), count});
    }

    StmtId copy(const Site& site, const Fork& fork) {
        const StmtId producer = copy(fork.producer);
        const StmtId consumer = copy(fork.consumer);
        return producer && consumer ? ir_.add(site, Fork{producer, consumer}) : std::max(producer, consumer);
    }

    StmtId copy(const Site& site, const Cached& cached) {
        const StmtId body = copy(cached.body);
        return body ? ir_.add(site, Cached{.body = body}) : StmtId();
    }

    static StmtId copy(const Site&, const Check&) { return {}; }
    static StmtId copy(const Site&, const Free&) { return {}; }
    static StmtId copy(const Site&, const Transfer&) { return {}; }

    template <typename Kind>
    StmtId copy(const Site& site, const Kind& other) {
        Stmt::Node node = other;
        for (Expr* operand : operand_fields(node)) {
            *operand = copy(*operand);
        }
        for (StmtId* body : child_fields(node)) {
            *body = copy(*body);
            if (!*body) {
                return {};
            }
        }
        return ir_.add(site, std::move(node));
    }

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const Ir& from_;
    Evaluator& values_;
    SizedProgram result_;
    Ir& ir_;
    /// The pipeline's variables that decide ranges, sizes and specializations, and those that points are made from.
    std::set<VarId> in_shapes_;
    std::set<VarId> in_points_;
    /// The names of those that say where a tile or a vector starts.
    std::map<VarId, std::string> bases_;
    std::unordered_map<VarId, Expr> variables_;
    std::unordered_map<Expr, Expr> copied_;
    std::map<BufferId, Subscripts> subscripts_;
};

} // namespace

SizedProgram at_current_sizes(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    return Sizer(pipeline, lowered, values).run();
}

} // namespace lw::plain
