#include "engine/backend/source/c/units/services.h"

#include "engine/backend/source/c/names.h"
#include "engine/base/diagnostics.h"
#include "engine/lower/standalone/messages.h"

#include <fmt/ranges.h>

namespace lw::source::c {

using machine::Code;
using machine::Instruction;

namespace {

std::string_view error_code_of(Fault fault) {
    switch (fault) {
    case Fault::BoundsTooSmall:
        return "explicit_bounds_too_small";
    case Fault::OutOfBounds:
        return "access_out_of_bounds";
    case Fault::Constraint:
        return "constraint_violated";
    case Fault::BadFold:
        return "bad_fold";
    case Fault::FoldTooSmall:
        return "fold_factor_too_small";
    case Fault::Requirement:
        return "requirement_failed";
    case Fault::NoSpecialization:
        return "specialize_fail";
    case Fault::StorageTooSmall:
        return "storage_bound_too_small";
    case Fault::FactorNotPositive:
        return "split_factor_not_positive";
    }
    return "generic_error";
}

} // namespace

bool Services::may_fail(Code code) {
    return code == Code::Allocate || code == Code::Check || code == Code::Acquire || code == Code::Device;
}

Held Services::write(machine::Value at) {
    const Instruction& instruction = unit_[at];
    const machine::Source& source = unit_.source(at);
    const Stmt& stmt = ir_[source.stmt];
    switch (instruction.code) {
    case Code::Allocate:
        return allocate(instruction, source);
    case Code::Recall:
    case Code::Remember:
        return {use_cache(instruction, source.stmt)};
    case Code::Free:
        free(instruction);
        break;
    case Code::Clock:
        draft_.line(fmt::format("lw_clock($0, {});",
                                c_string(function_.module.request.pipeline.funcs[stmt.as<Produce>()->func].name)),
                    {function_.run});
        break;
    case Code::Acquire:
        function_.leave_if("lw_acquire($0, $1, $2)", {function_.run, operand(instruction, 0), operand(instruction, 1)});
        break;
    case Code::Release:
        draft_.line("lw_release($0, $1, $2);", {function_.run, operand(instruction, 0), operand(instruction, 1)});
        break;
    case Code::Check:
        check(instruction, *stmt.as<Check>());
        break;
    case Code::Print:
        print(instruction, *stmt.as<Print>());
        break;
    case Code::Device:
        use_device(instruction, source.stmt);
        break;
    default:
        throw InternalError("a unit holds an instruction that C has no form for");
    }
    return {};
}

Held Services::allocate(const Instruction& instruction, const machine::Source& source) {
    const BufferInfo& buffer = ir_.buffers[ir_[source.stmt].as<Allocate>()->buffer];
    const Held pointer{.value = draft_.local(buffer.name), .element = in_memory(buffer.type)};
    draft_[pointer.value].is_buffer = true;
    std::vector<Value> operands{pointer.value, function_.run, operand(instruction, 0),
                                function_.spares ? function_.spares : function_.run};
    std::string address = fmt::format("({}){}$2, sizeof({}), {})", pointer_type(pointer),
                                      function_.spares ? "lw_reuse($1, &$3, " : "lw_allocate($1, ",
                                      type_name(pointer.element), c_string(buffer.name));
    if (instruction.operands.size() > 1) {
        address =
            fmt::format("$2 <= {} ? $4 : {}", unit_[instruction.operands[1]].payload / instruction.payload, address);
        operands.push_back(operand(instruction, 1));
    }
    draft_.line(fmt::format("{}$0 = {};", pointer_type(pointer), address), std::move(operands));
    function_.leave_if("!$0", {pointer.value});
    return pointer;
}

void Services::free(const Instruction& instruction) {
    const bool may_be_on_stack = instruction.operands.size() > 1;
    if (may_be_on_stack) {
        draft_.open("if ($0 != $1) {", {operand(instruction, 0), operand(instruction, 1)});
    }
    if (function_.spares) {
        draft_.line("lw_set_aside(&$0, $1);", {function_.spares, operand(instruction, 0)});
    } else {
        draft_.line("lw_free($0, $1);", {function_.run, operand(instruction, 0)});
    }
    if (may_be_on_stack) {
        draft_.close();
    }
}

void Services::check(const Instruction& instruction, const Check& check) {
    draft_.suggest(operand(instruction, 0), "holds");
    draft_.open("if ($0) {", {negation(instruction.operands[0])});
    const Value words = words_of(instruction, 1);
    draft_.line(fmt::format("{}lw_fail($0, halide_error_code_{},\n    {}, $1);",
                            function_.is_in_task() ? "" : "return ", error_code_of(check.fault),
                            c_string(typed_message(check.message, check.values))),
                {function_.run, words});
    if (function_.is_in_task()) {
        function_.leave();
    }
    draft_.close();
}

Value Services::negation(machine::Value condition) {
    const Instruction& test = unit_[condition];
    const bool compares_integers = test.code == Code::Compute && test.op >= Op::Equal && test.op <= Op::LessEqual &&
                                   unit_[test.operands[0]].type.is_integer();
    if (!compares_integers) {
        return draft_.pure(Type::boolean(), Binding::Unary, "!@0", {unit_.held(condition).value});
    }
    const std::string_view opposite = test.op == Op::Equal      ? "!="
                                      : test.op == Op::NotEqual ? "=="
                                      : test.op == Op::Less     ? ">="
                                                                : ">";
    return function_.terms.infix(Type::boolean(), operand(test, 0), opposite, operand(test, 1));
}

void Services::print(const Instruction& instruction, const Print& print) {
    const Value words = words_of(instruction, 0);
    draft_.line(fmt::format("lw_print($0, {}, $1);", c_string(typed_message(print.message, print.values))),
                {function_.run, words});
}

Value Services::use_cache(const Instruction& instruction, StmtId stmt) {
    const std::string arguments = fmt::format("$0, {}, {}, $1, {}", stmt.index, ir_[stmt].as<Cached>()->buffers.size(),
                                              instruction.operands.size());
    const Value words = words_of(instruction, 0);
    if (instruction.code == Code::Remember) {
        draft_.line(fmt::format("lw_remember({});", arguments), {function_.run, words});
        return {};
    }
    const Value is_recalled = draft_.local("is_recalled", Type::boolean());
    draft_.line(fmt::format("const bool $2 = lw_recall({});", arguments), {function_.run, words, is_recalled});
    return is_recalled;
}

void Services::use_device(const Instruction& instruction, StmtId stmt) {
    DeviceWriter::Call call{stmt, function_.run};
    size_t next = 0;
    for (const BufferId buffer : function_.program.device_calls.at(stmt).buffers) {
        const BufferKind kind = ir_.buffers[buffer].kind;
        const bool is_callers = kind == BufferKind::Input || kind == BufferKind::Output;
        call.buffers.push_back({buffer, operand(instruction, next), operand(instruction, next + 1),
                                is_callers ? function_.descriptor(buffer) : Value{}});
        next += 2;
    }
    for (; next < instruction.operands.size(); ++next) {
        call.values.push_back(operand(instruction, next));
    }
    if (auto failing = function_.module.request.device->write(draft_, call)) {
        function_.leave_if(failing->pattern, std::move(failing->operands));
    }
}

Value Services::words_of(const Instruction& instruction, size_t first) {
    if (first == instruction.operands.size()) {
        return draft_.pure({}, Binding::Atom, "NULL");
    }
    std::vector<Value> operands{draft_.local("words")};
    std::vector<std::string> words;
    for (size_t i = first; i < instruction.operands.size(); ++i) {
        const Instruction& each = unit_[instruction.operands[i]];
        const Held& held = unit_.held(instruction.operands[i]);
        const bool needs_cast = each.type.is_uint() && each.type.bits == 64;
        const std::string_view form = each.is_pointer        ? "(int64_t)(intptr_t)${}"
                                      : each.type.is_float() ? "lw_word_of(${})"
                                      : needs_cast           ? "(int64_t)@{}"
                                                             : "${}";
        words.push_back(fmt::format(fmt::runtime(form), operands.size()));
        operands.push_back(held.wide ? held.wide : held.value);
    }
    draft_.line(fmt::format("const int64_t $0[] = {{{}}};", fmt::join(words, ", ")), operands);
    return operands[0];
}

Value Services::operand(const Instruction& instruction, size_t position) const {
    return unit_.held(instruction.operands[position]).value;
}

} // namespace lw::source::c
