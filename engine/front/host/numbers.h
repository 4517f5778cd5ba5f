#pragma once

#include <compare>
#include <string_view>

namespace lw::front {

inline bool compares(std::string_view op) {
    return op.size() == 1
               ? op[0] == '<' || op[0] == '>'
               : op.size() == 2 && op[1] == '=' && (op[0] == '<' || op[0] == '>' || op[0] == '=' || op[0] == '!');
}

/// Whether a binary operator evaluates both sides and assigns nothing.
inline bool is_plain_operator(std::string_view op) {
    return op.size() == 1 ? op[0] != '=' && op[0] != ',' : compares(op) || op == "<<" || op == ">>";
}

/// Of an operator that compares.
bool ordering_holds(std::string_view op, std::partial_ordering order);

} // namespace lw::front
