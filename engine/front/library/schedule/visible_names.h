#pragma once

#include "engine/front/host/value.h"
#include "engine/pipeline/schedule/source/source_names.h"

#include <set>

namespace lw::front {

class Builder;
struct Scope;

/// How C++ that stands in this scope, in a method of the generator `self` if there is one, can reach the parts of the
/// pipeline.
std::shared_ptr<const SourceNames> visible_names(const Builder& builder, const Scope& scope, const Ref& self);

/// All that a statement could name at one moment of the host code.
struct Sight {
    struct Variable {
        std::string name;
        Span declared;
        Kind kind = Kind::Void;
        /// What a Var, Func or Stage stands for.
        int32_t index = -1;
        /// The value of an integer, a bool or a string, as C++.
        std::string literal;
        bool is_const = false;
    };

    SourceNames names;
    /// Those of the innermost scope first.
    std::vector<Variable> variables;
    /// Of the few that edits write, those that need no `Halide::`.
    std::set<std::string, std::less<>> plain_library_names;
    bool in_generator = false;
    bool in_template = false;

    const Variable* find(std::string_view name) const;
    std::string library_name(std::string_view name) const;
};

Sight sight_from(const Builder& builder, const Scope& scope, const Ref& self);

} // namespace lw::front
