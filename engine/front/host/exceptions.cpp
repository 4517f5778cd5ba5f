// `throw`, `try` and `catch`.

#include "engine/front/host/interpreter.h"

namespace lw::front {

void Interpreter::evaluate_throw(const Expression& e) {
    if (e.operands.empty() && !exception_.object) {
        throw Fatal(e.span, "this 'throw' stands outside any 'catch', so it has nothing to throw again");
    }
    const Value value = e.operands.empty() ? exception_ : bind({}, decay_array(evaluate(*e.operands[0])));
    const Value message = has_method(value, "what") ? call_method(value, {"what", e.span}, {}, e.span) : value;
    std::string_view text = message->text;
    text = text.substr(0, text.find_last_not_of(" \n") + 1);
    // Halide's streamed assertions throw their stream.
    const std::string_view event = value.kind() == Kind::Stream ? "stops with an error" : "throws an exception";
    const Thrown thrown = e.span ? Thrown(e.span, "the host code {} here{}{}", event, text.empty() ? "" : ": ", text)
                                 : Thrown(library_call_, "{}", text);
    if (open_tries_ == 0 || value.kind() == Kind::Stream) {
        throw Fatal(thrown);
    }
    exception_ = value;
    throw Thrown(thrown);
}

void Interpreter::throw_standard(std::string_view name, Rejection error) {
    if (open_tries_ == 0) {
        throw std::move(error);
    }
    const Span span = error.diagnostic.span;
    exception_ =
        construct(usable(standard_->find(name)).type.type, {make_text(Kind::String, error.what(), span)}, span);
    throw Thrown(error.diagnostic);
}

Interpreter::Flow Interpreter::execute_try(const Statement::Block& node) {
    const int open_contexts = open_contexts_;
    const size_t abandoned = abandoned_.size();
    Value outer_exception = exception_;
    try {
        const Temporarily in_try(open_tries_, open_tries_ + 1);
        return execute(*node.body[0]);
    } catch (const Thrown&) {
        for (const auto& [caught, body] : node.handlers) {
            DeclaredType type;
            try {
                type = caught.type ? resolve_type(*caught.type) : type;
            } catch (const Rejection& rejection) {
                // Nothing can have thrown a type that we lack.
                if (is_about_unsupported(rejection)) {
                    continue;
                }
                throw;
            }
            const bool are_pointers = type.type && type.type->is(Kind::Pointer) && exception_.kind() == Kind::Pointer;
            if (type.type && distance_to_base(exception_->type, type.type) < 0 &&
                !(are_pointers && rank(exception_, type.type) != Rank::None)) {
                continue;
            }
            while (open_contexts_ > open_contexts) {
                leave();
            }
            destroy_abandoned(abandoned, body->span);
            const Inner inner(*this);
            if (!caught.name.parts.empty()) {
                declare_variable(caught, bind(type, {exception_.object, caught.span, true}));
            }
            const Flow flow = execute(*body);
            exception_ = std::move(outer_exception);
            return flow;
        }
        throw;
    }
}

} // namespace lw::front
