#include "engine/front/edit/script/transcript.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// A loop goes on after a failed turn, since later code needs what the others make, but not for ever.
constexpr int most_failures_in_loop = 100;

} // namespace

Interpreter::Flow Interpreter::execute(const Statement& statement) {
    spend(statement.span);
    statement.was_run = true;
    // Those before belong to the statement that has called this one's function.
    const size_t abandoned = abandoned_.size();
    const size_t temporaries = temporaries_.size();
    // The library's own C++ has no place, and counts as part of the statement that calls it.
    const Flow flow =
        statement.span && builder_.request.transcript
            ? execute_recorded(statement)
            : std::visit([&](const auto& node) { return execute_node(node, statement.span); }, statement.node);
    if (temporaries_.size() > temporaries) {
        temporaries_.resize(temporaries);
    }
    if (abandoned_.size() > abandoned) {
        destroy_abandoned(abandoned, statement.span);
    }
    return flow;
}

Interpreter::Flow Interpreter::execute_recorded(const Statement& statement) {
    Transcript& transcript = *builder_.request.transcript;
    const int step = transcript.begin(statement, builder_);
    try {
        const Flow flow =
            std::visit([&](const auto& node) { return execute_node(node, statement.span); }, statement.node);
        transcript.end(step, builder_, frame_->self);
        return flow;
    } catch (const Thrown&) {
        transcript.end(step, builder_, frame_->self);
        throw;
    }
}

Interpreter::Flow Interpreter::execute_all(std::span<const Statement* const> list) {
    for (auto at = list.begin(); at != list.end(); ++at) {
        Flow flow = Flow::Next;
        if (!attempt((*at)->span, [&] { flow = execute(**at); }) && !contain(**at)) {
            throw FollowOn();
        }
        if (flow == Flow::Next) {
            continue;
        }
        const auto label = std::ranges::find_if(list, [&](const Statement* statement) {
            return flow == Flow::Goto && statement->as<Statement::Label>() &&
                   statement->as<Statement::Label>()->name == frame_->jump.text;
        });
        if (label == list.end()) {
            return flow;
        }
        // What a jump backwards passes will be declared again.
        std::erase_if(scope_->names, [&](const auto& named) {
            const Span declared = named.second.span;
            return declared.file == (*label)->span.file && declared.begin > (*label)->span.begin;
        });
        at = label;
    }
    return Flow::Next;
}

void Interpreter::require_no_jump(Flow flow) const {
    if (flow == Flow::Goto) {
        throw Rejection(frame_->jump.span, "no block around this 'goto' has the label '{}'", frame_->jump.text);
    }
    if (flow == Flow::Break || flow == Flow::Continue) {
        throw Rejection(frame_->jump.span, "'{}' stands outside any loop", frame_->jump.text);
    }
}

std::optional<Interpreter::Flow> Interpreter::execute_turn(const Statement& body, Span header, int turn,
                                                           int failures_before) {
    enter(header, turn);
    const Flow flow = execute(body);
    leave();
    if (failures_ - failures_before > most_failures_in_loop) {
        throw FollowOn();
    }
    if (flow == Flow::Next || flow == Flow::Continue) {
        return std::nullopt;
    }
    return flow == Flow::Break ? Flow::Next : flow;
}

bool Interpreter::test(const Statement::Condition& condition, bool of_loop) {
    if (condition.declaration) {
        execute(*condition.declaration);
    }
    if (!condition.test) {
        return true;
    }
    const size_t abandoned = abandoned_.size();
    Term term = evaluate_term(*condition.test);
    if (!term.type && of_loop && is_symbolic(term.value->type)) {
        throw Advice::host_loop(term.value);
    }
    const bool holds = term.type ? term.number.to_double() != 0 : truth(std::exchange(term.value, {}));
    if (abandoned_.size() > abandoned) {
        destroy_abandoned(abandoned, condition.test->span);
    }
    return holds;
}

Interpreter::Flow Interpreter::execute_block(const Statements& body, Span span) {
    const Inner inner(*this);
    Flow flow = Flow::Next;
    try {
        flow = execute_all(body);
    } catch (const Thrown&) {
        const Temporarily kept(exception_, exception_);
        destroy_variables(span);
        throw;
    }
    builder_.end_block(frame_->self);
    if (!scope_->owned.empty()) {
        destroy_variables(span);
    }
    return flow;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Block& node, Span span) {
    return node.handlers.empty() ? execute_block(node.body, span) : execute_try(node);
}

Interpreter::Flow Interpreter::execute_node(const Statement::Evaluate& node, Span) {
    const Expression& e = *node.expression;
    if (e.kind == Expression::Kind::Binary && e.text == "==" && e.operands[0]->kind == Expression::Kind::Call) {
        if (const HostType* callee = static_type(*e.operands[0]->operands[0]);
            callee && (callee->is(Kind::Func) || callee->is(Kind::Output))) {
            throw advice().comparison_as_definition(e);
        }
    }
    warn_if_dropped(e, evaluate(e));
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::If& node, Span) {
    std::optional<Inner> inner;
    if (node.init || node.condition.declaration) {
        inner.emplace(*this);
    }
    if (node.init) {
        execute(*node.init);
    }
    const Statement* branch = test(node.condition) ? node.then : node.otherwise;
    return branch ? execute(*branch) : Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Loop& node, Span) {
    const Inner around(*this);
    if (node.init) {
        execute(*node.init);
    }
    const int failures = failures_;
    for (int turn = 0;; turn++) {
        std::optional<Inner> inner;
        if (node.condition.declaration) {
            inner.emplace(*this);
        }
        if ((node.tests_first || turn > 0) && !test(node.condition, true)) {
            return Flow::Next;
        }
        if (const std::optional<Flow> end = execute_turn(*node.body, node.header, turn, failures)) {
            return *end;
        }
        if (node.step) {
            evaluate(*node.step);
        }
    }
}

Interpreter::Flow Interpreter::execute_node(const Statement::RangeLoop& node, Span) {
    Value range = evaluate(*node.range);
    if (range.kind() == Kind::Braces) {
        range = bind({.is_const = true}, range);
    }
    const Span span = range.span;
    range = has_method(range, "begin") && !library_base(range->type) ? range : as_library_base(decay(range));
    if (range.kind() == Kind::BufferDimension) {
        const int64_t first = to_integer(call_method(range, {"min", span}, {}, span));
        const int64_t last = to_integer(call_method(range, {"max", span}, {}, span));
        range = make(types_.vector_of(int_type()), span);
        for (int64_t i = first; i <= last; i++) {
            spend(span);
            range->parts.push_back(make_number(int_type(), {Type::index(), i}, span).object);
        }
    }
    const bool is_counted = range->type->is_container() || range.kind() == Kind::String;
    Overloads beside{.name = {"begin"}};
    add_associated_overloads({range}, beside);
    const bool has_methods = range.kind() == Kind::Class && has_method(range, "begin");
    const auto limit = [&](std::string_view name) {
        return has_methods ? call_method(range, {name, span}, {}, span) : call_undeclared({name, span}, {range}, span);
    };
    if (!is_counted && !has_methods && beside.functions.empty()) {
        throw Rejection(span, "a loop cannot run over '{}', which has no 'begin' and 'end'", range->type->name);
    }
    const Value next = is_counted ? Value{} : bind({}, limit("begin"));
    const Value end = is_counted ? Value{} : limit("end");
    const DeclaredType type = resolve_type(*node.variable.type);
    const size_t count = range.kind() == Kind::String ? range->text.size() : range->parts.size();
    const int failures = failures_;
    for (int turn = 0; is_counted ? static_cast<size_t>(turn) < count : truth(binary("!=", next, end, span)); turn++) {
        const Inner inner(*this);
        const Value variable = bind(type, is_counted ? element(range, turn, span) : unary("*", next, span));
        declare_variable(node.variable, variable);
        const std::optional<Flow> flow = execute_turn(*node.body, node.header, turn, failures);
        if (flow) {
            return *flow;
        }
        if (!is_counted) {
            unary("++", next, span);
        }
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Switch& node, Span) {
    const Value value = evaluate(*node.value);
    auto start = std::ranges::find_if(node.body, [&](const Statement* statement) {
        const auto* label = statement->as<Statement::Case>();
        return label && label->value && truth(binary("==", value, evaluate(*label->value), statement->span));
    });
    if (start == node.body.end()) {
        start = std::ranges::find_if(node.body, [](const Statement* statement) {
            const auto* label = statement->as<Statement::Case>();
            return label && !label->value;
        });
    }
    const Inner inner(*this);
    const Flow flow = execute_all({start, node.body.end()});
    return flow == Flow::Break ? Flow::Next : flow;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Case&, Span) {
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Break&, Span span) {
    frame_->jump = {"break", span};
    return Flow::Break;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Continue&, Span span) {
    frame_->jump = {"continue", span};
    return Flow::Continue;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Goto& node, Span) {
    frame_->jump = node.label;
    return Flow::Goto;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Label&, Span) {
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Broken&, Span) {
    throw FollowOn();
}

Interpreter::Flow Interpreter::execute_node(const Statement::Return& node, Span) {
    if (node.value) {
        if (Ref variable = take_returned(*node.value)) {
            frame_->returned = {std::move(variable)};
            return Flow::Return;
        }
        Value value = evaluate(*node.value);
        if (value.kind() != Kind::Void) {
            // `auto&&` and `decltype(auto)` give a reference only for what is one.
            const bool is_temporary = !frame_->result.type && frame_->result.is_rvalue && !value.is_lvalue;
            frame_->returned =
                bind(frame_->result, frame_->result.type ? std::move(value) : decay_array(std::move(value)));
            frame_->returned.is_const = frame_->returned.is_const && frame_->result.is_reference;
            frame_->returned.is_expiring = frame_->result.is_rvalue && frame_->result.type;
            frame_->returned.is_lvalue = frame_->result.is_reference && !is_temporary && !frame_->returned.is_expiring;
        }
    }
    return Flow::Return;
}

Interpreter::Flow Interpreter::execute_node(const Statement::StaticAssert& node, Span span) {
    if (!truth(evaluate(*node.condition))) {
        throw Rejection(span, "this static assertion fails{}{}", node.message.empty() ? "" : ": ", node.message);
    }
    return Flow::Next;
}

} // namespace lw::front
