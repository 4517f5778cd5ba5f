#pragma once

#include "engine/ir/print.h"

#include <unordered_map>
#include <unordered_set>

namespace lw {

/// What things are called in one listing. Variables that are in scope together never share a name.
class PrintedNames {
public:
    PrintedNames(const Ir& ir, const PrintOptions& options);

    const std::string& of(VarId var) const;
    std::string of(FuncId func) const;
    /// The name of the Func whose value an origin is, or nothing.
    std::string_view of_value(OriginId origin) const;
    bool in_scope(const std::string& name) const { return taken_.contains(name); }

    /// Brings a variable into scope, qualified by its Func if it would hide another.
    const std::string& bind(VarId var, std::string_view wanted = {});
    size_t scope() const { return bound_.size(); }
    /// Forgets all that was bound since `scope()` gave this value.
    void leave(size_t scope);

private:
    const Ir& ir_;
    const PrintOptions& options_;
    std::unordered_map<VarId, std::string> chosen_;
    std::unordered_set<std::string> taken_;
    std::vector<VarId> bound_;
};

} // namespace lw
