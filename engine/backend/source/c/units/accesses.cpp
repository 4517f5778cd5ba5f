#include "engine/backend/source/c/units/accesses.h"

#include "engine/backend/source/c/units/arithmetic.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw::source::c {

using machine::Code;
using machine::Instruction;

Held Accesses::offset(const Instruction& instruction) {
    Held pointer = unit_.held(instruction.operands[0]);
    // What comes before the last step is the start of a row, which is worked out before the loop along it.
    if (pointer.index) {
        draft_.name(pointer.index, draft_[pointer.value].name + "_row");
    }
    pointer.index = terms_.plus(pointer.index, unit_.held(instruction.operands[1]).value);
    return pointer;
}

Value Accesses::load(machine::Value at) {
    const Instruction& instruction = unit_[at];
    const Type type = in_memory(padded(instruction.type));
    std::vector<Value> operands = place_of(instruction);
    Value loaded;
    if (unit_.held(instruction.operands[0]).is_variable) {
        loaded = read(type, "$0", {operands[0]});
    } else if (!type.is_vector()) {
        loaded = read(type, "@0[$1]", std::move(operands));
    } else if (const auto window = windows_.find(at); window != windows_.end() && type == instruction.type) {
        // The compiler sees that the loads of one window are the same.
        Instruction start = instruction;
        start.displacement -= window->second.phase;
        const Function function{.word = "load_every",
                                .type = type,
                                .count = static_cast<int>(start.payload),
                                .phase = window->second.phase};
        loaded = read(type, terms_.call_pattern(function, 2), place_of(start));
    } else {
        const Method method = method_for(instruction);
        operands.insert(operands.end(), method.before.begin(), method.before.end());
        operands.insert(operands.end(), method.after.begin(), method.after.end());
        const bool is_shared = method.load == "load" && unit_.uses(at) > 1;
        const Function function{
            .word = std::string(is_shared ? "load_once" : method.load), .type = type, .count = method.stride};
        std::string pattern = terms_.call_pattern(function, operands.size());
        loaded = read(type, std::move(pattern), std::move(operands));
    }
    return instruction.type.is_bool() ? terms_.truth_of(loaded) : loaded;
}

void Accesses::store(machine::Value at) {
    const Instruction& instruction = unit_[at];
    std::vector<Value> operands = place_of(instruction);
    const Value value = stored_value(instruction, instruction.code == Code::Scatter ? 2 : 1);
    if (unit_.held(instruction.operands[0]).is_variable) {
        // Compilers warn of `sum = sum`.
        if (!assigns_itself(at)) {
            draft_.line("$0 = $1;", {operands[0], value});
        }
    } else if (!instruction.type.is_vector()) {
        draft_.line("@0[$1] = $2;", {operands[0], operands[1], value});
    } else {
        const Method method = method_for(instruction);
        operands.insert(operands.end(), method.before.begin(), method.before.end());
        operands.push_back(value);
        operands.insert(operands.end(), method.after.begin(), method.after.end());
        const std::string call =
            terms_.call_pattern({std::string(method.store), terms_.type_of(value)}, operands.size());
        draft_.line(call + ';', std::move(operands));
    }
}

void Accesses::prefetch(const Instruction& instruction) {
    draft_.line(terms_.call_pattern({"prefetch", in_memory(instruction.type)}, 2) + ';', place_of(instruction));
}

void Accesses::update(const Instruction& instruction) {
    const bool needs_loop = instruction.type.is_float() || instruction.op == Op::Min || instruction.op == Op::Max;
    const Function function{
        .word = needs_loop ? "atomic_loop" : "atomic", .type = instruction.type, .combine = word_for(instruction.op)};
    std::vector<Value> operands = place_of(instruction);
    operands.push_back(stored_value(instruction, 1));
    draft_.line(terms_.call_pattern(function, 3) + ';', std::move(operands));
}

Value Accesses::attempt(const Instruction& instruction, std::string label) {
    const Type type = in_memory(instruction.type);
    retry_label_ = std::move(label);
    seen_ = draft_.local("seen", type);
    std::vector<Value> operands = place_of(instruction);
    operands.push_back(seen_);
    draft_.line(
        fmt::format("{} $2 = {};\n{}:;", type_name(type), terms_.call_pattern({"atomic_read", type}, 2), retry_label_),
        std::move(operands));
    const Value value = read(type, "$0", {seen_});
    return instruction.type.is_bool() ? terms_.truth_of(value) : value;
}

void Accesses::commit(const Instruction& instruction) {
    std::vector<Value> operands = place_of(instruction);
    operands.insert(operands.end(), {seen_, stored_value(instruction, 1)});
    const std::string replace = terms_.library().use({"atomic_replace", in_memory(instruction.type)});
    draft_.open(fmt::format("if (!{}($0, $1, &$2, $3)) {{", replace), std::move(operands));
    draft_.line(fmt::format("goto {};", retry_label_));
    draft_.close();
}

void Accesses::lock(const Instruction& instruction) {
    locked_ = instruction.operands.empty() ? std::vector<Value>() : place_of(instruction);
    locked_.insert(locked_.begin(), run);
    locked_pattern_ = instruction.operands.empty() ? "($0, NULL);" : "($0, &@1[$2]);";
    draft_.line("lw_lock" + locked_pattern_, locked_);
}

void Accesses::unlock() {
    draft_.line("lw_unlock" + locked_pattern_, locked_);
}

bool Accesses::assigns_itself(machine::Value store) const {
    const machine::Value load = unit_[store].operands[1];
    const auto between = std::span(unit_.instructions()).subspan(load, store - load);
    return unit_[load].code == Code::Load && unit_[load].operands[0] == unit_[store].operands[0] &&
           std::ranges::none_of(between, &Instruction::has_effect);
}

std::vector<Value> Accesses::place_of(const Instruction& instruction) {
    const Held& pointer = unit_.held(instruction.operands[0]);
    const Value index = terms_.plus(pointer.index, instruction.displacement);
    draft_.suggest(index, draft_[pointer.value].name + "_at");
    return {pointer.value, index};
}

Accesses::Method Accesses::method_for(const Instruction& instruction) {
    const bool has_offsets = instruction.code == Code::Gather || instruction.code == Code::Scatter;
    const size_t mask_position = 1 + (has_offsets ? 1 : 0) + (instruction.writes() ? 1 : 0);
    const auto given =
        mask_position < instruction.operands.size() ? std::optional(instruction.operands[mask_position]) : std::nullopt;
    const Type type = padded(instruction.type);
    const bool is_whole = !given && type == instruction.type;
    const int64_t stride = instruction.payload;
    if (!has_offsets && stride == 1) {
        return given      ? Method{"load_masked", "store_masked", {}, {mask_of_lanes(instruction, given)}}
               : is_whole ? Method{"load", "store"}
                          : Method{"load_first", "store_first", {}, {terms_.integer(instruction.type.lanes)}};
    }
    if (is_whole && !has_offsets && instruction.reads() && machine::is_worth_shuffling(stride, type.lanes)) {
        return {.load = "load_every", .stride = static_cast<int>(stride)};
    }
    if (is_whole && (!has_offsets || unit_[instruction.operands[1]].code == Code::Steps)) {
        const Value step =
            has_offsets ? unit_.held(unit_[instruction.operands[1]].operands[0]).value : terms_.integer(stride);
        return {"load_strided", "store_strided", {step}};
    }
    const Type lanes = Type::index().with_lanes(type.lanes);
    const Value offsets = has_offsets
                              ? unit_.held(instruction.operands[1]).value
                              : terms_.call({"ramp", lanes}, lanes, {terms_.integer(0), terms_.integer(stride)});
    return is_whole ? Method{"gather", "scatter", {offsets}}
                    : Method{"gather_masked", "scatter_masked", {offsets}, {mask_of_lanes(instruction, given)}};
}

/// The lanes that only pad the vector are off.
Value Accesses::mask_of_lanes(const Instruction& instruction, std::optional<machine::Value> given) {
    const Type type = in_memory(padded(instruction.type));
    const Value mask = given ? terms_.mask_for(type, unit_.held(*given).value) : Value{};
    if (type.lanes == instruction.type.lanes) {
        return mask;
    }
    const Type lanes = Type::index().with_lanes(type.lanes);
    const Value positions = terms_.call({"ramp", lanes}, lanes, {terms_.integer(0), terms_.integer(1)});
    const Value own =
        terms_.mask_for(type, terms_.call("less", {positions, terms_.constant(lanes, instruction.type.lanes)}));
    return mask ? terms_.call("and", {mask, own}) : own;
}

Value Accesses::stored_value(const Instruction& instruction, size_t position) {
    const Value value = unit_.held(instruction.operands[position]).value;
    const Type type = in_memory(padded(instruction.type));
    return instruction.type.is_bool() ? terms_.number_of(type, value) : terms_.convert(type, value);
}

/// The machine form has shared the loads that are equal, so each is a version of its own.
Value Accesses::read(Type type, std::string pattern, std::vector<Value> operands) {
    terms_.library().use(type);
    return draft_.read(type, Binding::Atom, std::move(pattern), std::move(operands), draft_.size());
}

} // namespace lw::source::c
