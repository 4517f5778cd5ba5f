#include "engine/lower/standalone/messages.h"

namespace lw {

std::string typed_message(std::string_view message, std::span<const Expr> values) {
    std::string typed;
    while (!message.empty()) {
        const std::string_view pair = message.substr(0, 2);
        if (pair == "{}") {
            const Type type = values.front()->type;
            const char of_float = type.bits == 32 ? 'f' : 'd';
            typed += {'{', type.is_float() ? of_float : type.is_bool() ? 'b' : type.is_int() ? 'i' : 'u', '}'};
            values = values.subspan(1);
        } else {
            typed += pair == "{{" || pair == "}}" ? pair : pair.substr(0, 1);
        }
        message.remove_prefix(pair == "{}" || pair == "{{" || pair == "}}" ? 2 : 1);
    }
    return typed;
}

} // namespace lw
