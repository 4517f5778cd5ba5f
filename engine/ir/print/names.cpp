#include "engine/ir/print/names.h"

#include <fmt/core.h>

namespace lw {

PrintedNames::PrintedNames(const Ir& ir, const PrintOptions& options) : ir_(ir), options_(options) {
    for (const BufferInfo& buffer : ir.buffers) {
        taken_.insert(buffer.name);
        for (size_t dimension = 0; options.shorthand && dimension < std::min<size_t>(buffer.dimensions.size(), 2);
             dimension++) {
            if (const Expr extent = buffer.dimensions[dimension].extent; extent->op == Op::Var) {
                chosen_.emplace(extent->var(), buffer.name + (dimension == 0 ? ".width" : ".height"));
            }
        }
    }
    // A scalar input is in scope everywhere.
    for (VarId var{0}; options.shorthand && var.index < ir.var_count(); var.index++) {
        if (ir[var].role == VarRole::Scalar) {
            taken_.insert(ir[var].name);
        }
    }
}

const std::string& PrintedNames::of(VarId var) const {
    const auto found = chosen_.find(var);
    return found != chosen_.end() ? found->second : ir_[var].name;
}

std::string PrintedNames::of(FuncId func) const {
    if (static_cast<size_t>(func.index) < options_.func_names.size()) {
        return options_.func_names[func.index];
    }
    for (const BufferInfo& buffer : ir_.buffers) {
        if (buffer.func == func) {
            return buffer.name;
        }
    }
    return fmt::format("func{}", func.index);
}

std::string_view PrintedNames::of_value(OriginId origin) const {
    const auto found = options_.value_names.find(origin);
    return found != options_.value_names.end() ? std::string_view(found->second) : std::string_view();
}

const std::string& PrintedNames::bind(VarId var, std::string_view wanted) {
    // Unrolled copies of a statement bind the same variable again.
    if (const auto found = chosen_.find(var); found != chosen_.end()) {
        return found->second;
    }
    const Variable& variable = ir_[var];
    std::string stem(wanted.empty() ? variable.name : wanted);
    if (in_scope(stem) && variable.func && !stem.starts_with(of(variable.func) + ".")) {
        stem = of(variable.func) + "." + stem;
    }
    std::string name = stem;
    for (int copy = 2; in_scope(name); copy++) {
        name = fmt::format("{}_{}", stem, copy);
    }
    taken_.insert(name);
    bound_.push_back(var);
    return chosen_[var] = std::move(name);
}

void PrintedNames::leave(size_t scope) {
    for (; bound_.size() > scope; bound_.pop_back()) {
        taken_.erase(chosen_.extract(bound_.back()).mapped());
    }
}

} // namespace lw
