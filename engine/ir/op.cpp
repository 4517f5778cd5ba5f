#include "engine/ir/op.h"

#include <array>

namespace lw {

std::string_view spelling(Op op) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"constant", "var",    "cast", "reinterpret", "linear",      "+",    "-",        "*",    "/",
         "%",        "min",    "max",  "==",          "!=",          "<",    "<=",       "&&",   "||",
         "!",        "select", "&",    "|",           "^",           "~",    "<<",       ">>",   "abs",
         "absd",     "floor",  "ceil", "round",       "trunc",       "sqrt", "exp",      "log",  "pow",
         "sin",      "cos",    "tan",  "asin",        "acos",        "atan", "atan2",    "sinh", "cosh",
         "tanh",     "likely", "call", "load",        "masked_load", "ramp", "broadcast"});
    static_assert(names.size() == static_cast<size_t>(Op::Broadcast) + 1);
    return names[static_cast<size_t>(op)];
}

} // namespace lw
