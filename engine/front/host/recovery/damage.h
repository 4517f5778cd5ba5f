#pragma once

#include "engine/front/host/scope.h"

#include <unordered_set>

namespace lw::front {

/// What a statement that failed would have done, as far as its words tell. It errs towards too much.
class Damage {
public:
    Damage(const Statement& statement, const Scope& scope, Ref self);

    /// Variables that it would have changed.
    std::vector<Ref> changed;
    /// Those of which it could only have changed the Funcs, by defining or scheduling them.
    std::vector<Ref> handled;
    /// It might have left its block.
    bool jumps = false;
    /// It would have ended the host code at a pipeline.
    bool reaches_pipeline = false;

private:
    void visit(const Statement* statement);
    void visit_all(const Statements& list);
    void visit_declared(const Declarator& declarator, const Expression* source);
    void visit_broken(const Statement::Broken& broken);
    void visit(const Expression* e);
    void visit_call(const Expression& e);
    void visit_body(const FunctionSyntax& syntax, const Scope& scope);
    std::vector<Function*> functions_named(std::string_view name) const;
    Ref object_named(std::string_view name) const;
    /// The variable that an expression is a part of.
    Ref root(const Expression& e) const;
    /// A method is called on it, or an element defined.
    void touch(const Ref& object);
    /// The same for the root of an expression. Through `funcs[i]`, only the Funcs are touched and not their container.
    void touch(const Expression& e);

    const Scope* scope_;
    Ref self_;
    std::unordered_set<const FunctionSyntax*> visited_;
    int depth_ = 0;
    int loops_ = 0;
    int functions_ = 0;
};

} // namespace lw::front
