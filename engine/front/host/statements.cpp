#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {

Interpreter::Flow Interpreter::execute(const Statement& statement) {
    spend(statement.span);
    return std::visit([&](const auto& node) { return execute_node(node, statement.span); }, statement.node);
}

Interpreter::Flow Interpreter::execute_all(std::span<const Statement* const> list) {
    for (const Statement* statement : list) {
        if (const Flow flow = execute(*statement); flow != Flow::Next) {
            return flow;
        }
    }
    return Flow::Next;
}

void Interpreter::require_no_jump(Flow flow) const {
    if (flow == Flow::Break || flow == Flow::Continue) {
        throw Rejection(frame_->jump, "'{}' stands outside any loop", flow == Flow::Break ? "break" : "continue");
    }
}

bool Interpreter::test(const Statement::Condition& condition) {
    if (condition.declaration) {
        execute(*condition.declaration);
    }
    return !condition.test || truth(evaluate(*condition.test));
}

Interpreter::Flow Interpreter::execute_node(const Statement::Block& node, Span) {
    const Inner inner(*this);
    const Flow flow = execute_all(node.body);
    builder_.end_block(frame_->self);
    return flow;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Evaluate& node, Span) {
    evaluate(*node.expression);
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::If& node, Span) {
    const Inner inner(*this);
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
    for (int turn = 0;; turn++) {
        const Inner inner(*this);
        if ((node.tests_first || turn > 0) && !test(node.condition)) {
            return Flow::Next;
        }
        builder_.enter(node.header, turn);
        const Flow flow = execute(*node.body);
        builder_.leave();
        if (flow == Flow::Break || flow == Flow::Return) {
            return flow == Flow::Break ? Flow::Next : flow;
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
    if (!range->type->is_sequence()) {
        throw unsupported(range.span, fmt::format("a loop over '{}'", range->type->name));
    }
    const DeclaredType type = resolve_type(*node.variable.type);
    const int count = static_cast<int>(range->parts.size());
    for (int turn = 0; turn < count; turn++) {
        const Inner inner(*this);
        builder_.enter(node.header, turn);
        declare_variable(node.variable, bind(type, element(range, turn, range.span)));
        const Flow flow = execute(*node.body);
        builder_.leave();
        if (flow == Flow::Break || flow == Flow::Return) {
            return flow == Flow::Break ? Flow::Next : flow;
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
    frame_->jump = span;
    return Flow::Break;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Continue&, Span span) {
    frame_->jump = span;
    return Flow::Continue;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Return& node, Span) {
    if (node.value) {
        Value value = evaluate(*node.value);
        if (value.kind() != Kind::Void) {
            frame_->returned = bind(frame_->result, std::move(value));
            frame_->returned.is_lvalue = frame_->result.is_reference;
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
