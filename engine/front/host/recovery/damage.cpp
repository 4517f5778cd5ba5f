#include "engine/front/host/recovery/damage.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Deeper than this are only chains of operators, which change nothing.
constexpr int deepest_visit = 500;

bool only_asks(std::string_view method) {
    constexpr std::string_view questions[] = {"size",   "empty", "length", "count", "name",       "type",    "width",
                                              "height", "dim",   "args",   "c_str", "dimensions", "defined", "substr"};
    return std::ranges::count(questions, method) != 0;
}

bool runs_pipeline(std::string_view method) {
    return method == "realize" || method.starts_with("compile_to");
}

bool assigns(const Expression& e) {
    if (e.kind == Expression::Kind::Binary) {
        return e.text.ends_with("=") && e.text != "==" && e.text != "!=" && e.text != "<=" && e.text != ">=";
    }
    const bool is_unary = e.kind == Expression::Kind::Prefix || e.kind == Expression::Kind::Postfix;
    return is_unary && (e.text == "++" || e.text == "--" || e.text == "&");
}

bool may_change_argument(const std::vector<Function*>& functions, size_t index) {
    return std::ranges::any_of(functions, [&](const Function* function) {
        const std::vector<Declarator>& parameters = function->declaration->parameters;
        const TypeSyntax* type = index < parameters.size() ? parameters[index].type : nullptr;
        return type && (type->kind == TypeSyntax::Kind::Pointer ? !type->element->is_const
                                                                : type->is_reference && !type->is_const);
    });
}

/// The name itself, or if there is none such, the one that it is a misspelling of.
std::string name_meant(const Scope& scope, std::string_view name) {
    std::vector<std::string> names;
    if (name.size() > 2 && scope.look_up(name).is == Entity::Is::Nothing) {
        scope.list_names(names, true);
    }
    return nearest_name(name, names).value_or(std::string(name));
}

bool is_this(const Expression& e) {
    return e.kind == Expression::Kind::Keyword && e.text == "this";
}

} // namespace

Damage::Damage(const Statement& statement, const Scope& scope, Ref self) : scope_(&scope), self_(std::move(self)) {
    while (const Ref derived = self_ ? derived_part(*self_) : nullptr) {
        self_ = derived;
    }
    visit(&statement);
    std::erase(changed, nullptr);
    std::erase(handled, nullptr);
}

Ref Damage::object_named(std::string_view name) const {
    const Entity entity = scope_->look_up(name);
    if (entity.is != Entity::Is::Field) {
        return entity.is == Entity::Is::Variable ? entity.object : nullptr;
    }
    const Ref owner = base_part(self_, entity.scope->owner);
    return owner && entity.field < std::ssize(owner->parts) ? owner->parts[entity.field] : nullptr;
}

std::vector<Function*> Damage::functions_named(std::string_view name) const {
    const Ref object = object_named(name);
    const bool is_closure = object && object->type->is(Kind::Callable) && object->extra.has_value();
    std::vector<Function*> functions = is_closure ? object->as<Closure*>()->functions : scope_->look_up(name).functions;
    // What runs may be an overrider, or a method of the class that a base has been given as its template argument.
    const std::vector<Function*> own = self_ ? self_->type->definition->scope.find(name).functions : functions;
    functions.insert(functions.end(), own.begin(), own.end());
    return functions;
}

Ref Damage::root(const Expression& start) const {
    for (const Expression* e = &start;; e = e->operands[0]) {
        if (e->kind == Expression::Kind::Name || (e->kind == Expression::Kind::Member && is_this(*e->operands[0]))) {
            return object_named(name_meant(*scope_, e->name.last().text));
        }
        if (e->operands.empty() || e->kind == Expression::Kind::Binary) {
            return nullptr;
        }
    }
}

void Damage::touch(const Ref& object) {
    const auto has_state = [](const HostType* type) {
        return type->is_container() || type->is(Kind::Class) || type->is(Kind::Pair) || type->is(Kind::String) ||
               type->is(Kind::Pointer) || type->is(Kind::Buffer) || type->is(Kind::LoopLevel) || type->is(Kind::Stream);
    };
    const bool awaits_range = object && object->type->is(Kind::RDom) && object->index < 0;
    (awaits_range || (object && has_state(object->type)) ? changed : handled).push_back(object);
}

void Damage::touch(const Expression& e) {
    const Ref object = root(e);
    const HostType* type = object ? object->type : nullptr;
    for (const Expression* step = &e; type && !step->operands.empty(); step = step->operands[0]) {
        type = step->kind == Expression::Kind::Index && type->is_sequence() ? type->element() : type;
    }
    if (type && type->is(Kind::Func)) {
        handled.push_back(object);
    } else {
        touch(object);
    }
}

void Damage::visit_body(const FunctionSyntax& syntax, const Scope& scope) {
    if (!syntax.body || !syntax.body->span || !visited_.insert(&syntax).second) {
        return;
    }
    const Scope* outer = std::exchange(scope_, &scope);
    functions_++;
    visit(syntax.body);
    functions_--;
    scope_ = outer;
}

void Damage::visit_call(const Expression& e) {
    const Expression& callee = *e.operands[0];
    const std::string_view name = callee.name.parts.empty() ? "" : callee.name.last().text;
    std::vector<Function*> functions;
    if (callee.kind == Expression::Kind::Member && !is_this(*callee.operands[0])) {
        const Ref owner = root(callee);
        functions = owner && owner->type->definition ? owner->type->definition->scope.find(name).functions : functions;
        const auto is_const = [](const Function* function) { return function->declaration->is_const; };
        if (!only_asks(name) && (functions.empty() || !std::ranges::all_of(functions, is_const))) {
            touch(callee);
        }
        reaches_pipeline = reaches_pipeline || runs_pipeline(name);
    } else {
        functions = functions_named(name);
    }
    for (const Function* function : functions) {
        visit_body(function->definition ? *function->definition : *function->declaration, *function->scope);
    }
    // A function that is misspelt, or lies in a namespace, may be any.
    const Entity::Is meaning = callee.kind == Expression::Kind::Name ? scope_->look_up(name).is : Entity::Is::Library;
    const bool is_unknown = meaning == Entity::Is::Nothing || meaning == Entity::Is::Failed;
    for (size_t i = 1; i < e.operands.size(); i++) {
        const Ref argument = e.operands[i]->kind == Expression::Kind::Call ? nullptr : root(*e.operands[i]);
        if (name == "swap" || name == "tie" || may_change_argument(functions, i - 1)) {
            changed.push_back(argument);
        } else if (is_unknown) {
            touch(argument);
        } else if (!functions.empty()) {
            handled.push_back(argument);
        }
    }
}

void Damage::visit(const Expression* e) {
    if (!e || depth_ > deepest_visit) {
        return;
    }
    depth_++;
    if (e->kind == Expression::Kind::Call) {
        visit_call(*e);
    } else if (e->lambda) {
        visit_body(*e->lambda, *scope_);
    } else if (assigns(*e) && e->operands[0]->kind == Expression::Kind::Call) {
        touch(*e->operands[0]);
    } else if (assigns(*e)) {
        changed.push_back(root(*e->operands[0]));
    }
    for (const Expression* operand : e->operands) {
        visit(operand);
    }
    depth_--;
}

/// A variable inside the statement is not in scope here, so what is done through it is laid on its source.
void Damage::visit_declared(const Declarator& declarator, const Expression* source) {
    visit(source);
    const std::span<const Expression* const> origins = source->kind == Expression::Kind::Braces
                                                           ? std::span(source->operands)
                                                           : std::span<const Expression* const>(&source, 1);
    for (const Expression* origin : origins) {
        if (depth_ > 1 && origin->kind != Expression::Kind::Call) {
            (declarator.type->is_reference && !declarator.type->is_const ? changed : handled).push_back(root(*origin));
        }
    }
}

void Damage::visit_broken(const Statement::Broken& broken) {
    for (const std::string_view word : broken.words) {
        jumps =
            jumps || (functions_ == 0 && (word == "return" || word == "break" || word == "continue" || word == "goto"));
        reaches_pipeline = reaches_pipeline || runs_pipeline(word);
        const Ref object = object_named(word);
        if (object && (object->type->is(Kind::Number) || object->type->is(Kind::Expr))) {
            changed.push_back(scope_->look_up(word).type.is_const ? nullptr : object);
        }
        touch(object);
        for (const Function* function : functions_named(word)) {
            visit_body(function->definition ? *function->definition : *function->declaration, *function->scope);
        }
    }
}

void Damage::visit_all(const Statements& list) {
    for (const Statement* statement : list) {
        visit(statement);
    }
}

void Damage::visit(const Statement* statement) {
    if (!statement || depth_ > deepest_visit) {
        return;
    }
    depth_++;
    const auto visit_inside_loop = [&](const Statements& body) {
        loops_++;
        visit_all(body);
        loops_--;
    };
    if (const auto* block = statement->as<Statement::Block>()) {
        visit_all(block->body);
        for (const Statement::Handler& handler : block->handlers) {
            visit(handler.body);
        }
    } else if (const auto* evaluate = statement->as<Statement::Evaluate>()) {
        visit(evaluate->expression);
        // A statement `f(x) == value` or `r(0, 3)` was meant to define it.
        if (const Expression& e = *evaluate->expression;
            (e.kind == Expression::Kind::Binary && e.text == "==") ||
            (e.kind == Expression::Kind::Call && e.operands[0]->kind == Expression::Kind::Name)) {
            touch(root(*e.operands[0]));
        }
    } else if (const auto* branch = statement->as<Statement::If>()) {
        visit(branch->condition.test);
        visit_all({branch->init, branch->condition.declaration, branch->then, branch->otherwise});
    } else if (const auto* loop = statement->as<Statement::Loop>()) {
        visit(loop->condition.test);
        visit(loop->step);
        visit_inside_loop({loop->init, loop->condition.declaration, loop->body});
    } else if (const auto* range = statement->as<Statement::RangeLoop>()) {
        depth_++;
        visit_declared(range->variable, range->range);
        depth_--;
        visit_inside_loop({range->body});
    } else if (const auto* choice = statement->as<Statement::Switch>()) {
        visit(choice->value);
        visit_inside_loop(choice->body);
    } else if (const auto* variables = statement->as<Statement::Variables>()) {
        for (const Declarator& declarator : variables->declarators) {
            for (const Expression* argument : declarator.initializer.arguments) {
                visit_declared(declarator, argument);
            }
        }
    } else if (const auto* result = statement->as<Statement::Return>()) {
        visit(result->value);
        jumps = jumps || functions_ == 0;
    } else if (const auto* broken = statement->as<Statement::Broken>()) {
        visit_broken(*broken);
    } else if (statement->as<Statement::Goto>() ||
               (loops_ == 0 && (statement->as<Statement::Break>() || statement->as<Statement::Continue>()))) {
        jumps = jumps || functions_ == 0;
    }
    depth_--;
}

} // namespace lw::front
