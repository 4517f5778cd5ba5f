// Going on after a statement has failed, so that errors which do not follow from it are found too.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/host/recovery/damage.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Each costs an exception and a walk of its statement.
constexpr int most_failures = 1000;

/// One mistake is met again in each turn of a loop and each call of a helper, and a missing name at each use.
bool repeats(const Diagnostic& error, const Diagnostic& earlier) {
    return earlier.severity == Severity::Error &&
           (earlier.span == error.span ||
            (earlier.message == error.message && error.message.find("' is not declared") != std::string::npos));
}

std::optional<FuncId> func_behind(Builder& builder, const Value& value) {
    if (value.kind() == Kind::Stage) {
        return builder.pipeline.stages[StageId{value->index}].func;
    }
    return value.kind() == Kind::Func || value.kind() == Kind::Output ? std::optional(builder.func_of(value))
                                                                      : std::nullopt;
}

} // namespace

Advice Interpreter::advice() const {
    return Advice(builder_.result.sources);
}

void Interpreter::warn_if_dropped(const Expression& e, const Value& value) {
    if (!e.span || !is_symbolic(value->type) || (value.is_lvalue && e.kind != Expression::Kind::Name)) {
        return;
    }
    // The user's own functions may be called for what else they do.
    if (e.kind == Expression::Kind::Call && value.kind() != Kind::FuncRef &&
        (e.operands[0]->kind != Expression::Kind::Name || resolve(e.operands[0]->name).is != Entity::Is::Library)) {
        return;
    }
    builder_.warn(e.span, "this value is dropped, so it has no effect: an Expr counts only where a definition uses it");
}

void Interpreter::enter(Span span, int turn) {
    builder_.enter(span, span ? turn : -1);
    open_contexts_++;
}

void Interpreter::leave() {
    builder_.leave();
    open_contexts_--;
}

void Interpreter::recover(Rejection& rejection, Span span, int open_contexts) {
    Diagnostic& error = rejection.diagnostic;
    error.span = error.span ? error.span : span;
    builder_.add_call_chain(error);
    while (open_contexts_ > open_contexts) {
        leave();
    }
    Diagnostics& diagnostics = builder_.result.diagnostics;
    const bool is_unfinished =
        std::ranges::count(syntax_->errors, Span{span.file, span.end, span.end}, &Diagnostic::span) != 0;
    if (!dynamic_cast<const FollowOn*>(&rejection) && !is_unfinished &&
        std::ranges::none_of(diagnostics.all(), [&](const Diagnostic& earlier) { return repeats(error, earlier); })) {
        diagnostics.add(std::move(error));
    }
    const auto errors = std::ranges::count(diagnostics.all(), Severity::Error, &Diagnostic::severity);
    if (++failures_ > most_failures || static_cast<size_t>(errors) >= most_errors) {
        throw Fatal(span, "there are too many errors to go on");
    }
}

void Interpreter::declare_failed(const Statement& statement) {
    const Entity failed{.is = Entity::Is::Failed};
    if (const auto* variables = statement.as<Statement::Variables>()) {
        for (const Declarator& declarator : variables->declarators) {
            for (const NamePart& name :
                 declarator.name.parts.size() == 1 ? declarator.name.parts : declarator.bindings) {
                scope_->names[name.text] = failed;
            }
        }
    } else if (const auto* broken = statement.as<Statement::Broken>()) {
        for (const std::string_view name : broken->declared) {
            scope_->names[name] = failed;
        }
    } else if (const auto* function = statement.as<Statement::Function>()) {
        scope_->names[function->syntax->name.last().text] = failed;
    } else if (const auto* type = statement.as<Statement::Class>()) {
        scope_->names[type->name.text] = failed;
    } else if (const auto* pattern = statement.as<Statement::Template>()) {
        scope_->names[pattern->name.text] = failed;
    } else if (const auto* alias = statement.as<Statement::Alias>()) {
        scope_->names[alias->name.text] = failed;
    } else if (const auto* choices = statement.as<Statement::Enum>()) {
        scope_->names[choices->name.text] = failed;
        for (const auto& [name, value] : choices->enumerators) {
            scope_->names.try_emplace(name.text, failed);
        }
    } else if (const auto* use = statement.as<Statement::Using>()) {
        scope_->names[use->as.text] = failed;
        lacks_namespace_ = lacks_namespace_ || use->as.text.empty();
    }
}

void Interpreter::poison(Object& object, bool whole) {
    object.is_poisoned = object.is_poisoned || whole;
    const auto* pointee = std::any_cast<Pointee>(&object.extra);
    const Ref target = pointee ? pointee->target.lock() : nullptr;
    std::vector<Object*> waiting{target ? target.get() : &object};
    waiting[0]->is_poisoned = waiting[0]->is_poisoned || whole;
    // Fields that are references can form a ring.
    std::unordered_set<const Object*> seen;
    while (!waiting.empty()) {
        Object* next = waiting.back();
        waiting.pop_back();
        spend({});
        if (const std::optional<FuncId> func = func_behind(builder_, {Ref(Ref(), next)})) {
            failed_funcs_.insert(func->index);
        }
        for (const Ref& part : next->parts) {
            if (!part->type->is(Kind::Number) && seen.insert(part.get()).second) {
                waiting.push_back(part.get());
            }
        }
    }
}

bool Interpreter::contain(const Statement& statement) {
    const Damage damage(statement, *scope_, frame_->self);
    const bool is_inside_block = scope_->is_local && scope_ != global_;
    if (damage.reaches_pipeline && scope_->is_local) {
        throw Fatal(statement.span, "the host code would end here");
    }
    for (const Ref& object : damage.changed) {
        poison(*object, true);
    }
    for (const Ref& object : damage.handled) {
        poison(*object, false);
    }
    declare_failed(statement);
    return !damage.jumps || !is_inside_block;
}

std::optional<int32_t> Interpreter::failed_func(const Value& value) const {
    const std::optional<FuncId> func = value.object ? func_behind(builder_, value) : std::nullopt;
    return func && failed_funcs_.contains(func->index) ? std::optional(func->index) : std::nullopt;
}

/// A Func whose definition failed cannot be used. One that merely missed an update or a directive can be read, but
/// what its schedule is refused may well be due to that.
Value Interpreter::run_library(const ApiOverload& overload, Call& call) {
    bool is_in_doubt = false;
    for (size_t i = 0; !failed_funcs_.empty() && i <= call.args.size(); i++) {
        if (const std::optional<int32_t> func = failed_func(call.has(i) ? call.args[i] : call.self)) {
            if (builder_.pipeline.funcs[FuncId{*func}].stages.empty()) {
                throw FollowOn();
            }
            is_in_doubt = overload.entry->name != "operator()";
        }
    }
    if (!is_in_doubt) {
        return overload.entry->run(call);
    }
    try {
        return overload.entry->run(call);
    } catch (const Fatal&) {
        throw;
    } catch (const Rejection&) {
        throw FollowOn();
    }
}

} // namespace lw::front
