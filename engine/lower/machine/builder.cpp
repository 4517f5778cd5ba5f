#include "engine/lower/machine/builder.h"

#include "engine/lower/machine/cut.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace lw::machine {

namespace {

/// More stores than this are rarely the channels of one pixel or the rows of a block.
constexpr int64_t most_interleaved = 16;

} // namespace

size_t Builder::KeyHash::operator()(const Key& key) const {
    const Instruction& instruction = key.instruction;
    size_t hash = boost::hash_range(instruction.operands.begin(), instruction.operands.end());
    boost::hash_combine(hash, static_cast<int>(instruction.code) << 8 | static_cast<int>(instruction.op));
    boost::hash_combine(hash, instruction.payload);
    boost::hash_combine(hash, instruction.displacement);
    boost::hash_combine(hash, key.version);
    return hash;
}

Builder::Builder(Program& program, const Options& options) : program_(program), options_(options) {
    open(Kind::Launch);
}

bool Builder::in_scope(Value value) const {
    const Node& node = nodes_[value];
    return node.depth <= top() && regions_[node.depth].id == node.region;
}

std::optional<int64_t> Builder::constant_in(Value value) const {
    const Instruction& instruction = (*this)[value];
    return instruction.code == Code::Constant ? std::optional(instruction.payload) : std::nullopt;
}

bool Builder::is_current(Value load) const {
    const auto found = numbered_.find({(*this)[load], version_of((*this)[load].memory)});
    return found != numbered_.end() && found->second == load;
}

std::optional<Value> Builder::stored_in(Value load) const {
    const Instruction& read = (*this)[load];
    if (read.code != Code::Load || read.payload != 1 || read.operands.size() != 1) {
        return std::nullopt;
    }
    Value effect = load;
    while (effect > 0 && !(*this)[effect].has_effect()) {
        --effect;
    }
    const Instruction& store = (*this)[effect];
    const bool is_twin = store.code == Code::Store && store.type == read.type && store.payload == 1 &&
                         store.operands.size() == 2 && store.operands[0] == read.operands[0] &&
                         store.displacement == read.displacement && nodes_[effect].region == nodes_[load].region;
    return is_twin ? std::optional(store.operands[1]) : std::nullopt;
}

void Builder::withdraw(std::span<const Value> stores) {
    std::erase_if(regions_.back().list, [&](Value value) { return std::ranges::count(stores, value) > 0; });
}

void Builder::name(Value value, VarId var) {
    if (!nodes_[value].source.var) {
        nodes_[value].source.var = var;
    }
}

Value Builder::constant(Scalar value) {
    return find_or_add({{.code = Code::Constant, .type = value.type, .payload = value.payload}}, 0);
}

Value Builder::compute(Op op, Type type, std::vector<Value> operands) {
    if (op == Op::Cast) {
        const Instruction& from = (*this)[operands[0]];
        if (from.type == type) {
            return operands[0];
        }
        if (from.code == Code::Constant) {
            return constant(Scalar{from.type, from.payload}.cast_to(type));
        }
        const bool undoes_widening = type == Type::index() && from.op == Op::Cast && from.type == wide;
        if (undoes_widening && (*this)[from.operands[0]].type == type) {
            return from.operands[0];
        }
    }
    return pure({.code = Code::Compute, .op = op, .type = type, .operands = std::move(operands)});
}

Value Builder::pure(Instruction instruction) {
    int limit = deepest_operand(instruction);
    // A vector is cheaper to make again than to pass, and its operations fold better beside their constants.
    if (instruction.type.is_vector()) {
        limit = std::max(limit, unit_depth());
    }
    // The caller of a compiled root computes nothing.
    if (options_.compiles_root && instruction.code != Code::Variable && instruction.code != Code::Address) {
        limit = std::max(limit, 1);
    }
    return find_or_add({std::move(instruction)}, outermost_useful(limit));
}

Value Builder::load(Instruction instruction) {
    // A load may fault, so it only leaves loops that would certainly have run it.
    const int limit = options_.keeps_form && in_edge_loop() ? top() : deepest_operand(instruction);
    int depth = top();
    while (depth > limit && regions_[depth].kind == Kind::Body && !regions_[depth].loop.checks &&
           !regions_[depth].loop.waits && !regions_[depth].loop.writes.contains(instruction.memory)) {
        --depth;
    }
    const int version = version_of(instruction.memory);
    return find_or_add({std::move(instruction), version}, depth);
}

void Builder::store(Instruction instruction) {
    ++versions_[instruction.memory];
    if (!interleave(instruction)) {
        effect(std::move(instruction));
    }
}

Value Builder::attempt(Instruction load) {
    ++versions_[load.memory];
    Value& known = numbered_[{load, version_of(load.memory)}];
    load.code = Code::Attempt;
    return known = effect(std::move(load));
}

/// Turns n stores of stride n and of one mask that fill each other's gaps into one dense store, if this is the last of
/// them.
bool Builder::interleave(const Instruction& store) {
    const int64_t count = store.payload;
    const auto is_sibling = [&](const Instruction& other) {
        return other.code == Code::Store && other.payload == count && other.type == store.type &&
               other.operands[0] == store.operands[0] &&
               std::ranges::equal(other.operands | std::views::drop(2), store.operands | std::views::drop(2));
    };
    if (count < 2 || count > most_interleaved || !is_sibling(store)) {
        return false;
    }
    const std::vector<Value>& list = regions_.back().list;
    std::vector<Value> earlier_stores;
    std::vector<const Instruction*> parts{&store};
    for (auto at = list.rbegin(); at != list.rend() && std::ssize(parts) < count; ++at) {
        const Instruction& earlier = (*this)[*at];
        if (is_sibling(earlier)) {
            earlier_stores.push_back(*at);
            parts.push_back(&earlier);
        } else if (earlier.memory == store.memory || (earlier.has_effect() && !earlier.writes())) {
            return false;
        }
    }
    std::ranges::sort(parts, {}, &Instruction::displacement);
    std::vector<Value> values;
    for (const Instruction* part : parts) {
        if (part->displacement == parts[0]->displacement + std::ssize(values)) {
            values.push_back(part->operands[1]);
        }
    }
    if (std::ssize(values) != count) {
        return false;
    }
    withdraw(earlier_stores);
    Instruction dense = *parts[0];
    dense.type = store.type.with_lanes(store.type.lanes * static_cast<int>(count));
    dense.payload = 1;
    // LLVM takes the shuffle and the store as one, and moves lane by lane if the shuffle has been hoisted.
    dense.operands[1] = effect({.code = Code::Interleave, .type = dense.type, .operands = std::move(values)});
    if (dense.operands.size() > 2) {
        dense.operands[2] = pure({.code = Code::Interleave,
                                  .type = Type::boolean().with_lanes(dense.type.lanes),
                                  .operands = std::vector(count, dense.operands[2])});
    }
    effect(std::move(dense));
    return true;
}

Value Builder::effect(Instruction instruction) {
    return add(std::move(instruction), top());
}

void Builder::mark() {
    const auto effects = innermost_region() | std::views::reverse;
    const auto last = std::ranges::find_if(effects, [&](Value value) { return (*this)[value].has_effect(); });
    if (last == effects.end() || (*this)[*last].code != Code::Mark) {
        effect({.code = Code::Mark});
    }
}

Value Builder::stack(int64_t bytes) {
    regions_[unit_depth()].stack_bytes += bytes;
    return add({.code = Code::Stack, .is_pointer = true, .payload = bytes}, unit_depth());
}

void Builder::begin_if(Value condition) {
    open(Kind::Branch);
    effect({.code = Code::If, .operands = {condition}});
}

void Builder::begin_else() {
    // The branch goes on in a new region, so that nothing in it uses the values of the other side.
    effect({.code = Code::Else});
    regions_.back().id = region_count_++;
}

void Builder::end_if() {
    effect({.code = Code::EndIf});
    close();
}

Value Builder::begin_loop(LoopShape shape) {
    if (shape.may_be_empty) {
        begin_if(compute(Op::Less, Type::boolean(), {shape.first, shape.end}));
        regions_.back().kind = Kind::Guard;
    }
    for (const int32_t memory : shape.writes) {
        ++versions_[memory];
    }
    if (shape.waits) {
        forget_memory();
    }
    open(Kind::Body);
    const Value counter = effect({.code = Code::Loop, .operands = {shape.first, shape.end}});
    regions_.back().loop = std::move(shape);
    return counter;
}

void Builder::end_loop() {
    const bool guarded = regions_.back().loop.may_be_empty;
    effect({.code = Code::EndLoop});
    close();
    if (guarded) {
        end_if();
    }
}

bool Builder::is_in_loop(Value value) const {
    const auto inner = regions_ | std::views::drop(depth_of(value) + 1);
    return std::ranges::count(inner, Kind::Body, &Region::kind) == 0;
}

bool Builder::in_edge_loop() const {
    const auto body = std::ranges::find(regions_.rbegin(), regions_.rend(), Kind::Body, &Region::kind);
    return body != regions_.rend() && body->loop.is_edge;
}

void Builder::begin_unit() {
    open(Kind::Unit);
    unit_depths_.push_back(top());
}

void Builder::end_unit() {
    const Value frame = cut_out();
    effect({.code = Code::Call, .operands = {frame}, .payload = last_instance()});
}

void Builder::end_parallel_unit(Value first, Value end) {
    const Value frame = cut_out();
    effect({.code = Code::Parallel, .operands = {frame, first, end}, .payload = last_instance()});
}

std::array<Value, 2> Builder::end_forked_unit() {
    const Value frame = cut_out();
    return {effect({.code = Code::Callee, .is_pointer = true, .payload = last_instance()}), frame};
}

Entry Builder::end_root_unit() {
    const Value frame = cut_out();
    Entry entry{.instance = static_cast<int>(last_instance()), .frame_bytes = (*this)[frame].payload};
    for (const Value value : innermost_region()) {
        if (const Instruction& pass = (*this)[value]; pass.code == Code::Pass) {
            const Instruction& passed = (*this)[pass.operands[1]];
            const auto id = static_cast<int32_t>(passed.payload);
            entry.slots.push_back(passed.code == Code::Variable ? Entry::Slot{pass.payload, {id}}
                                                                : Entry::Slot{pass.payload, {}, {id}});
        }
    }
    return entry;
}

Value Builder::cut_out() {
    Cut cut = cut_unit(nodes_, regions_.back().list, top(), source.stmt);
    regions_.pop_back();
    unit_depths_.pop_back();
    cut.unit.strict_float = options_.strict_float;
    cut.unit.structure += static_cast<char>(options_.strict_float);

    const auto [known, is_new] = unit_by_structure_.try_emplace(cut.unit.structure, program_.units.size());
    if (is_new) {
        program_.units.push_back(std::move(cut.unit));
    }
    cut.instance.unit = known->second;
    program_.instances.push_back(std::move(cut.instance));

    // Each call has a frame of its own, so an argument is written only as often as it changes.
    const Value frame = stack(cut.frame_bytes);
    for (const Cut::Argument& argument : cut.arguments) {
        add({.code = Code::Pass, .operands = {frame, argument.value}, .payload = argument.offset},
            outermost_useful(std::max(depth_of(argument.value), unit_depth())));
    }
    return frame;
}

Launch Builder::take_launch() {
    return cut_launch(nodes_, std::exchange(regions_[0].list, {}));
}

int Builder::version_of(int32_t memory) const {
    const auto found = versions_.find(memory);
    return (found == versions_.end() ? 0 : found->second) + epoch_;
}

int Builder::deepest_operand(const Instruction& instruction) const {
    int depth = 0;
    for (const Value operand : instruction.operands) {
        depth = std::max(depth, depth_of(operand));
    }
    return depth;
}

/// The innermost region that is still outside every loop and unit deeper than `limit`.
int Builder::outermost_useful(int limit) const {
    for (int depth = limit + 1; depth <= top(); ++depth) {
        if (regions_[depth].kind == Kind::Body || regions_[depth].kind == Kind::Unit) {
            // Before the guard, the other parts of a partitioned loop can share it.
            const bool before_guard = regions_[depth - 1].kind == Kind::Guard && depth - 1 > limit;
            return depth - (before_guard ? 2 : 1);
        }
    }
    return top();
}

Value Builder::add(Instruction instruction, int depth) {
    const auto value = static_cast<Value>(nodes_.size());
    nodes_.push_back({std::move(instruction), source, depth, regions_[depth].id});
    regions_[depth].list.push_back(value);
    return value;
}

Value Builder::find_or_add(Key key, int depth) {
    const auto [entry, is_new] = numbered_.try_emplace(std::move(key));
    if (!is_new && in_scope(entry->second) &&
        !(entry->first.instruction.type.is_vector() && is_outside(entry->second))) {
        return entry->second;
    }
    entry->second = add(entry->first.instruction, depth);
    return entry->second;
}

void Builder::open(Kind kind) {
    regions_.push_back({.kind = kind, .id = region_count_++});
}

void Builder::close() {
    const std::vector<Value> list = std::move(regions_.back().list);
    regions_.pop_back();
    regions_.back().list.insert(regions_.back().list.end(), list.begin(), list.end());
}

} // namespace lw::machine
