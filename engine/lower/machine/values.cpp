#include "engine/lower/machine/values.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/operators.h"
#include "engine/lower/machine/idioms/dot_products.h"
#include "engine/lower/machine/idioms/float_range.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lw::machine {

namespace {

/// The factors of upsampling whose loads are kept from being gathers.
constexpr std::array periods{2, 3, 4, 8, 16};

/// While it lives, new instructions are made for one expression.
class MadeFor {
public:
    MadeFor(Builder& builder, Expr e) : builder_(builder), outer_(builder.source) {
        builder.source = {outer_.stmt, e->id};
    }
    MadeFor(const MadeFor&) = delete;
    MadeFor& operator=(const MadeFor&) = delete;
    ~MadeFor() { builder_.source = outer_; }

private:
    Builder& builder_;
    Source outer_;
};

/// Overflow of int32 is undefined, so these may be done in 64 bits.
bool is_wide_arithmetic(Expr e) {
    return e->type == Type::index() && !e->reads_memory &&
           (e->op == Op::Linear || e->op == Op::Min || e->op == Op::Max);
}

bool is_comparison_of_indices(Expr e) {
    const bool compares = e->op == Op::Equal || e->op == Op::NotEqual || e->op == Op::Less || e->op == Op::LessEqual;
    return compares && e->args[0]->type == Type::index() && !e->reads_memory;
}

/// One over a float constant, or a broadcast of one, if that is an ordinary number.
std::optional<Scalar> reciprocal_of(Expr e) {
    if (e->op == Op::Broadcast) {
        return reciprocal_of(e->args[0]);
    }
    if (e->op != Op::Constant || !e->type.is_float()) {
        return std::nullopt;
    }
    const Scalar reciprocal = Scalar::from_double(e->type, 1 / e->scalar().to_double());
    return std::isnormal(static_cast<float>(reciprocal.to_double())) ? std::optional(reciprocal) : std::nullopt;
}

/// A coordinate as what differs between its lanes, and the scalar that is added to that.
std::pair<Expr, Expr> without_start(Expr e) {
    for (size_t side = 0; e->op == Op::Add && side < 2; ++side) {
        if (e->args[side]->op == Op::Broadcast) {
            return {e->args[1 - side], e->args[side]->args[0]};
        }
    }
    return {e, e->ir->index(0)};
}

} // namespace

Values::Values(const Ir& ir, Builder& builder, const Options& options)
    : ir_(ir), builder_(builder), options_(options), flattener_(builder), names_(builder),
      narrowing_(builder, [this](Expr e) { return value(e); }) {}

Value Values::value(Expr e) {
    if (const auto found = known_.find(e); found != known_.end() && found->second.value) {
        return *found->second.value;
    }
    const MadeFor made_for(builder_, e);
    const Value made = make_value(e);
    known_[e].value = made;
    return made;
}

Sum Values::index(Expr e) {
    if (const auto found = known_.find(e); found != known_.end() && found->second.sum) {
        return *found->second.sum;
    }
    const MadeFor made_for(builder_, e);
    Sum made = options_.keeps_form ? names_.abbreviated(make_index(e)) : make_index(e);
    known_[e].sum = made;
    return made;
}

std::vector<Value> Values::values(std::span<const Expr> list) {
    std::vector<Value> made;
    made.reserve(list.size());
    for (const Expr e : list) {
        made.push_back(value(e));
    }
    return made;
}

Instruction Values::element(BufferId buffer, std::span<const Expr> coordinates) {
    const std::vector<Coordinate> where = point(buffer, coordinates);
    return flattener_.element(layout(buffer), where);
}

void Values::store(const Store& store) {
    for (const Carried& carried : carried_) {
        if (carried.recurrence.store == &store) {
            known_[carried.recurrence.load].value = builder_.load(carried.slot);
        }
    }
    const Value stored = value(store.value);
    for (const Carried& carried : carried_) {
        if (carried.recurrence.store == &store) {
            fill(carried.slot, stored);
        }
    }
    if (const Kept* kept = find_kept(store.buffer, store.coordinates)) {
        fill(kept->slot, stored);
        return;
    }
    const std::optional<Value> mask = store.mask ? std::optional(value(store.mask)) : std::nullopt;
    const std::vector<Coordinate> where = point(store.buffer, store.coordinates);
    flattener_.store(layout(store.buffer), where, stored, mask);
}

void Values::keep(const Store& store) {
    const Type type = store.value->type;
    const std::vector<Coordinate> where = point(store.buffer, store.coordinates);
    const Value first = flattener_.load(layout(store.buffer), where, type.lanes, std::nullopt);
    kept_.push_back({&store, make_slot(store.buffer, first)});
}

void Values::carry(const Recurrence& recurrence) {
    carried_.push_back({recurrence, make_slot(recurrence.store->buffer, value(recurrence.first))});
}

Instruction Values::make_slot(BufferId buffer, Value first) {
    const Type type = builder_[first].type;
    Instruction slot{.code = Code::Load,
                     .type = type,
                     .operands = {builder_.stack(int64_t{type.bytes()} * type.lanes)},
                     .payload = 1,
                     .memory = buffer.index};
    fill(slot, first);
    return slot;
}

void Values::put_back() {
    for (const Kept& kept : std::exchange(kept_, {})) {
        const std::vector<Coordinate> where = point(kept.store->buffer, kept.store->coordinates);
        flattener_.store(layout(kept.store->buffer), where, builder_.load(kept.slot), std::nullopt);
    }
}

bool Values::is_on_own_stack(BufferId buffer) {
    const Value address = layout(buffer).address;
    return builder_[address].code == Code::Stack && !builder_.is_outside(address) && !options_.keeps_form;
}

const Values::Kept* Values::find_kept(BufferId buffer, std::span<const Expr> coordinates) const {
    const auto found = std::ranges::find_if(kept_, [&](const Kept& kept) {
        return kept.store->buffer == buffer && std::ranges::equal(kept.store->coordinates, coordinates);
    });
    return found == kept_.end() ? nullptr : &*found;
}

void Values::fill(Instruction slot, Value value) {
    slot.code = Code::Store;
    slot.operands.push_back(value);
    builder_.store(std::move(slot));
}

void Values::bind(const Let& let) {
    if (!let.value->reads_memory) {
        definitions_[let.var] = let.value;
        if (options_.keeps_form && let.value->type == Type::index()) {
            sums_[let.var] = names_.variable(index(let.value), let.var);
        }
        return;
    }
    computed_[let.var] = value(let.value);
    builder_.name(computed_[let.var], let.var);
}

void Values::bind_at_root(const Let& let) {
    // A sum is opened so that it can cancel. Anything else is fetched, which keeps launches short.
    const Op op = let.value->op;
    if (let.value->type == Type::index() && (op == Op::Linear || op == Op::Var || op == Op::Constant)) {
        sums_[let.var] = index(let.value);
    }
}

void Values::bind_counter(VarId var, const Sum& counter) {
    sums_[var] = counter;
}

void Values::bind_semaphore(VarId var, Value pointer) {
    computed_[var] = pointer;
    builder_.name(pointer, var);
}

void Values::place(const Allocate& allocate, std::span<const Sum> extents, Value address) {
    Layout placed{allocate.buffer, ir_.buffers[allocate.buffer].type, address};
    placed.dimensions.resize(extents.size());
    for (size_t i = 0, inner = 0; i < extents.size(); ++i) {
        const size_t at = allocate.order.empty() ? i : allocate.order[i];
        const Sum stride = i == 0 ? Sum{1} : product(builder_, placed.dimensions[inner].stride, extents[inner]);
        const Sum min = index(allocate.shape[at].min);
        placed.dimensions[at] = {names_.measure(min, Measure::Min, at), names_.measure(stride, Measure::Stride, at)};
        inner = at;
    }
    layouts_[allocate.buffer] = std::move(placed);
}

Value Values::address_at_root(BufferId buffer) {
    builder_.source.buffer = buffer;
    return builder_.pure({.code = Code::Address, .is_pointer = true, .payload = buffer.index});
}

void Values::begin_statement(StmtId stmt) {
    builder_.source = {stmt};
    known_.clear();
    narrowing_.forget();
}

Value Values::make_value(Expr e) {
    if (is_wide_arithmetic(e)) {
        return narrow_total(builder_, index(e));
    }
    switch (e->op) {
    case Op::Constant:
        return builder_.constant(e->scalar());
    case Op::Var:
        return make_variable(e);
    case Op::Load:
    case Op::MaskedLoad:
        return make_load(e);
    case Op::Ramp: {
        const Value base = builder_.compute(Op::Broadcast, e->type, {value(e->args[0])});
        const Value steps = builder_.pure({.code = Code::Steps, .type = e->type, .operands = {value(e->args[1])}});
        return builder_.compute(Op::Add, e->type, {base, steps});
    }
    case Op::Reduce: {
        // LLVM makes a dot product of a sum of products, if they are left as they were written.
        const Expr lanes = e->args[0];
        const Value terms =
            lanes->op == Op::Mul ? builder_.compute(Op::Mul, lanes->type, values(lanes->args)) : value(lanes);
        return builder_.pure(
            {.code = Code::Reduce, .op = static_cast<Op>(e->payload), .type = e->type, .operands = {terms}});
    }
    case Op::Likely:
        return value(e->args[0]);
    case Op::Undef:
    case Op::Require:
    case Op::Print:
    case Op::Several:
    case Op::Call:
    case Op::Linear:
        throw InternalError("the back end met an expression that lowering should have removed");
    default:
        return make_operation(e);
    }
}

Value Values::make_operation(Expr e) {
    if (is_comparison_of_indices(e)) {
        return compare(builder_, e->op, index(e->args[0]), index(e->args[1]));
    }
    if (const auto reciprocal = e->op == Op::Div && !options_.strict_float ? reciprocal_of(e->args[1]) : std::nullopt) {
        Value factor = builder_.constant(*reciprocal);
        factor = e->type.is_vector() ? builder_.compute(Op::Broadcast, e->type, {factor}) : factor;
        return builder_.compute(Op::Mul, e->type, {value(e->args[0]), factor});
    }
    if (const std::optional<Value> narrower = narrowing_.rewrite(e)) {
        return *narrower;
    }
    if (e->op == Op::Cast && stays_in_range(e)) {
        return builder_.pure(
            {.code = Code::Compute, .op = Op::Cast, .type = e->type, .operands = values(e->args), .payload = 1});
    }
    const Value result = builder_.compute(e->op, e->type, values(e->args));
    return e->op == Op::Add && e->type.is_integer() ? as_dot_product(builder_, result).value_or(result) : result;
}

Value Values::make_variable(Expr e) {
    const VarId var = e->var();
    if (const auto found = computed_.find(var); found != computed_.end()) {
        return found->second;
    }
    Value made = 0;
    if (const auto definition = definitions_.find(var); definition != definitions_.end()) {
        const bool is_named = options_.keeps_form && e->type == Type::index();
        made = is_named || is_wide_arithmetic(definition->second) ? narrow_total(builder_, index(e))
                                                                  : value(definition->second);
    } else if (const auto sum = sums_.find(var); sum != sums_.end()) {
        made = narrow_total(builder_, sum->second);
    } else {
        made = builder_.pure({.code = Code::Variable, .type = e->type, .payload = var.index});
    }
    builder_.name(made, var);
    return made;
}

Value Values::make_load(Expr e) {
    if (const Kept* kept = find_kept(e->buffer(), e->coordinates())) {
        return builder_.load(kept->slot);
    }
    const std::optional<Value> mask = e->op == Op::MaskedLoad ? std::optional(value(e->args.back())) : std::nullopt;
    const std::vector<Coordinate> where = point(e->buffer(), e->coordinates());
    if (!mask && std::ranges::any_of(where, [](const Coordinate& each) { return each.irregular.has_value(); })) {
        for (const int period : periods) {
            if (const std::optional<Value> loaded = load_in_phases(e, period)) {
                return *loaded;
            }
        }
    }
    return flattener_.load(layout(e->buffer()), where, e->type.lanes, mask);
}

/// `f(x / 2)` is no gather: its even lanes are one dense load, and its odd lanes another.
std::optional<Value> Values::load_in_phases(Expr e, int period) {
    if (e->type.lanes % period != 0 || e->type.lanes == period) {
        return std::nullopt;
    }
    std::vector<Value> phases;
    for (int first = 0; first < period; ++first) {
        Lanes lanes{first, period};
        std::vector<Coordinate> where;
        for (const Expr coordinate : e->coordinates()) {
            std::optional<Coordinate> ramp = as_ramp(coordinate, lanes);
            if (!ramp) {
                return std::nullopt;
            }
            where.push_back(std::move(*ramp));
        }
        phases.push_back(flattener_.load(layout(e->buffer()), where, e->type.lanes / period, std::nullopt));
    }
    return builder_.pure({.code = Code::Interleave, .type = e->type, .operands = std::move(phases)});
}

Sum Values::make_index(Expr e) {
    switch (e->op) {
    case Op::Constant:
        return {e->payload};
    case Op::Var:
        return index_of_variable(e);
    case Op::Linear: {
        Sum sum{e->payload};
        for (size_t i = 0; i < e->args.size(); ++i) {
            sum = sum + index(e->args[i]) * e->coefficients[i];
        }
        return sum;
    }
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Min:
    case Op::Max: {
        const Sum a = index(e->args[0]);
        const Sum b = index(e->args[1]);
        if (e->op == Op::Min || e->op == Op::Max) {
            return extreme(builder_, e->op, a, b);
        }
        return e->op == Op::Mul ? product(builder_, a, b) : e->op == Op::Add ? a + b : a - b;
    }
    case Op::Div:
    case Op::Mod:
        if (const std::optional<int64_t> divisor = as_int(e->args[1]); divisor > 0) {
            return divide(builder_, e->op, index(e->args[0]), *divisor);
        }
        return widen(value(e));
    case Op::Select:
        if (options_.keeps_form && !e->reads_memory) {
            const std::vector<Value> operands{value(e->args[0]), total(builder_, index(e->args[1])),
                                              total(builder_, index(e->args[2]))};
            return sum_of(builder_, builder_.compute(Op::Select, wide, operands));
        }
        return widen(value(e));
    default:
        return widen(value(e));
    }
}

Sum Values::index_of_variable(Expr e) {
    const auto in_scope = [&](const Sum::Term& term) { return builder_.in_scope(term.value); };
    if (const auto sum = sums_.find(e->var()); sum != sums_.end() && std::ranges::all_of(sum->second.terms, in_scope)) {
        return sum->second;
    }
    const auto definition = definitions_.find(e->var());
    if (definition == definitions_.end()) {
        return widen(value(e));
    }
    Sum sum = index(definition->second);
    sums_[e->var()] = sum;
    if (sum.constant == 0 && sum.terms.size() == 1 && sum.terms[0].coefficient == 1) {
        builder_.name(sum.terms[0].value, e->var());
    }
    return sum;
}

Sum Values::widen(Value value) {
    return sum_of(builder_, builder_.compute(Op::Cast, wide, {value}));
}

std::optional<Coordinate> Values::as_ramp(Expr e, Lanes& lanes) {
    if (!e->type.is_vector()) {
        return Coordinate{index(e)};
    }
    if (const auto found = lanes.ramps.find(e); found != lanes.ramps.end()) {
        return found->second;
    }
    std::optional<Coordinate> made = make_ramp(e, lanes);
    return lanes.ramps[e] = std::move(made);
}

std::optional<Coordinate> Values::make_ramp(Expr e, Lanes& lanes) {
    switch (e->op) {
    case Op::Broadcast:
        return as_ramp(e->args[0], lanes);
    case Op::Ramp: {
        const Sum step = index(e->args[1]);
        return Coordinate{index(e->args[0]) + step * lanes.first, step * lanes.period};
    }
    case Op::Var: {
        const auto definition = definitions_.find(e->var());
        return definition != definitions_.end() ? as_ramp(definition->second, lanes) : std::nullopt;
    }
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Mod: {
        const std::optional<Coordinate> a = as_ramp(e->args[0], lanes);
        const std::optional<Coordinate> b = a ? as_ramp(e->args[1], lanes) : std::nullopt;
        return b ? combine_ramps(e->op, *a, *b) : std::nullopt;
    }
    default:
        return std::nullopt;
    }
}

std::optional<Coordinate> Values::combine_ramps(Op op, const Coordinate& a, const Coordinate& b) {
    if (op == Op::Add || op == Op::Sub) {
        const int sign = op == Op::Add ? 1 : -1;
        return Coordinate{a.base + b.base * sign, a.step + b.step * sign};
    }
    if (op == Op::Mul && (a.step.is(0) || b.step.is(0))) {
        return Coordinate{product(builder_, a.base, b.base),
                          product(builder_, a.base, b.step) + product(builder_, a.step, b.base)};
    }
    const int64_t divisor = op != Op::Mul && b.step.is(0) && b.base.is_constant() ? b.base.constant : 0;
    if (divisor <= 0 || !a.step.is_constant() || a.step.constant % divisor != 0) {
        return std::nullopt;
    }
    return Coordinate{divide(builder_, op, a.base, divisor), {op == Op::Div ? a.step.constant / divisor : 0}};
}

/// A loop that fuses channels and pixels is at (v % 3, v / 3). Where pixels lie three apart, that is (v, 0).
std::vector<Expr> Values::rejoined(BufferId buffer, std::span<const Expr> coordinates) {
    std::vector<Expr> result(coordinates.begin(), coordinates.end());
    for (size_t inner = 0; inner < result.size(); ++inner) {
        if (!result[inner]->type.is_vector()) {
            continue;
        }
        const auto [remainder, inner_start] = without_start(result[inner]);
        const int64_t period = remainder->op == Op::Mod ? as_int(remainder->args[1]).value_or(0) : 0;
        for (size_t outer = 0; period > 0 && outer < result.size(); ++outer) {
            const auto [quotient, outer_start] = without_start(result[outer]);
            const std::vector<Layout::Dimension>& dimensions = layout(buffer).dimensions;
            if (quotient->op == Op::Div && std::ranges::equal(quotient->args, remainder->args) &&
                (dimensions[outer].stride - dimensions[inner].stride * period).is(0)) {
                result[inner] = remainder->args[0] + inner_start;
                result[outer] = outer_start;
                break;
            }
        }
    }
    return result;
}

std::vector<Coordinate> Values::point(BufferId buffer, std::span<const Expr> coordinates) {
    Lanes all;
    std::vector<Coordinate> result;
    result.reserve(coordinates.size());
    for (const Expr coordinate : rejoined(buffer, coordinates)) {
        std::optional<Coordinate> ramp = as_ramp(coordinate, all);
        result.push_back(ramp ? std::move(*ramp) : Coordinate{.irregular = value(coordinate)});
    }
    return result;
}

const Layout& Values::layout(BufferId buffer) {
    if (const auto found = layouts_.find(buffer); found != layouts_.end()) {
        return found->second;
    }
    // In a compiled root, it may have been worked out in a branch that has ended.
    const auto in_scope = [&](const Sum::Term& term) { return builder_.in_scope(term.value); };
    const auto still_holds = [&](const Layout::Dimension& dimension) {
        return std::ranges::all_of(dimension.min.terms, in_scope) &&
               std::ranges::all_of(dimension.stride.terms, in_scope);
    };
    if (const auto found = given_layouts_.find(buffer);
        found != given_layouts_.end() && std::ranges::all_of(found->second.dimensions, still_holds)) {
        return found->second;
    }
    const BufferInfo& info = ir_.buffers[buffer];
    if (info.kind == BufferKind::Internal) {
        throw InternalError("'" + info.name + "' is used where it is not allocated");
    }
    Layout given{buffer, info.type, address_at_root(buffer)};
    for (const BufferInfo::Dimension& dimension : info.layout.empty() ? info.dimensions : info.layout) {
        given.dimensions.push_back({index(dimension.min), stride(dimension.stride)});
    }
    return given_layouts_[buffer] = std::move(given);
}

/// Only strides take assumed values. A min must stay a variable, to cancel against the one in a coordinate.
Sum Values::stride(Expr e) {
    const auto is_it = [&](const auto& assumed) { return e->op == Op::Var && e->var() == assumed.first; };
    const auto assumed = std::ranges::find_if(assumed_, is_it);
    return assumed != assumed_.end() ? Sum{assumed->second} : index(e);
}

void Values::assume(Expr condition, bool holds) {
    if (condition->op == Op::Not) {
        assume(condition->args[0], !holds);
    } else if (condition->op == (holds ? Op::And : Op::Or)) {
        assume(condition->args[0], holds);
        assume(condition->args[1], holds);
    } else if (condition->op == Op::Var && ir_[condition->var()].definition) {
        assume(ir_[condition->var()].definition, holds);
    } else if (condition->op == (holds ? Op::Equal : Op::NotEqual)) {
        for (size_t side = 0; side < 2; ++side) {
            const Expr shape = condition->args[side];
            const std::optional<int64_t> constant = as_int(condition->args[1 - side]);
            if (constant && shape->op == Op::Var && ir_[shape->var()].role == VarRole::Shape) {
                assumed_.emplace_back(shape->var(), *constant);
                given_layouts_.clear();
            }
        }
    }
}

Values::Assumption::Assumption(Values& values, Expr condition, bool holds)
    : values_(values), outer_(values.assumed_.size()) {
    values.assume(condition, holds);
}

Values::Assumption::~Assumption() {
    if (values_.assumed_.size() > outer_) {
        values_.assumed_.resize(outer_);
        values_.given_layouts_.clear();
    }
}

} // namespace lw::machine
