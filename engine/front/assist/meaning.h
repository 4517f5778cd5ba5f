#pragma once

#include "engine/front/assist/outline.h"

namespace lw::assist {

/// One definition of a Func, as the source refers to it.
struct StageName {
    /// Such as `blur`, `pyramid[i]` or `blur.in(g)`. Empty if it is not known.
    std::string func;
    /// 0 for the pure definition, then 1 for `update(0)` and so on. Negative if it is not known.
    int number = 0;
    /// The conditions of the `specialize` calls that lead to it.
    std::string variant;
};

/// What a name or a chain of calls stands for. Whatever is not known is empty.
struct Meaning {
    /// Of a value. Of a member function, that of its object.
    const HostType* type = nullptr;
    StageName stage;
    /// These are set for a name, and not for its call.
    const Symbol* symbol = nullptr;
    Rows rows;
};

/// Of the expression that ends at a token.
Meaning meaning_at(const Outline& outline, int last);
/// Whether it has a Func's directives.
bool is_func(const HostType* type);
bool is_var(const HostType* type);
/// The owners in the table of the API that `qualifier::` leads to.
Owners owners_after(std::string_view qualifier);
Usage usage_of(const Outline& outline, const Symbol& symbol);

/// A call that is being typed.
struct OpenCall {
    int name = 0;
    Meaning callee;
    /// As far as the cursor, which is in the last.
    std::vector<Stretch> arguments;
    /// The overloads that can still fit, the likeliest first.
    std::vector<Usage> usages;
};

/// The innermost call that is open just after a token.
std::optional<OpenCall> call_after(const Outline& outline, int token);

} // namespace lw::assist
