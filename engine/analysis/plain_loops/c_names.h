#pragma once

#include "engine/ir/ir.h"

#include <map>
#include <set>

namespace lw::plain {

/// The user's names as C allows them. No name hides another.
class Names {
public:
    explicit Names(const Ir& ir);

    /// The first of these that is free, or else the last with a number. It is taken until its scope is left.
    std::string take(std::initializer_list<std::string_view> wishes);
    /// `owner` goes before the variable's name if that alone is taken.
    const std::string& bind(VarId var, std::string_view owner);
    const std::string& bind(BufferId buffer);
    const std::string& of(VarId var) const { return variables_.at(var); }
    const std::string& of(BufferId buffer) const { return buffers_.at(buffer); }

    size_t scope() const { return in_order_.size(); }
    void leave(size_t scope);

private:
    const Ir& ir_;
    std::set<std::string> taken_;
    std::vector<std::string> in_order_;
    /// Kept from all but the buffers themselves.
    std::set<std::string> buffer_names_;
    std::map<VarId, std::string> variables_;
    std::map<BufferId, std::string> buffers_;
};

} // namespace lw::plain
