#include "engine/front/assist/help.h"

#include "engine/front/assist/loops.h"

#include <algorithm>

namespace lw::assist {

std::vector<Usage> describe(const Outline& outline, const Symbol& symbol, const Facts& facts) {
    std::vector<Usage> usages;
    const HostType* type = element_of(symbol.type) ? element_of(symbol.type) : symbol.type;
    if (symbol.kind == Symbol::Kind::Variable && (!type || is_func(type))) {
        for (const FuncFacts* func : funcs_called(facts, symbol.name)) {
            usages.push_back({.head = func->signature, .help = func->schedule});
        }
    }
    return usages.empty() ? std::vector{usage_of(outline, symbol)} : usages;
}

std::optional<Help> help_with_call(std::string_view text, uint32_t offset) {
    const Outline outline(text);
    std::optional<OpenCall> call = call_after(outline, outline.tokens().before(offset));
    if (!call || call->usages.empty()) {
        return std::nullopt;
    }
    const Span name = outline.tokens()[call->name].span;
    return Help{name.begin, name.end, std::move(call->usages)};
}

std::optional<Help> help_with_name(std::string_view text, uint32_t offset, const Facts& facts) {
    const Outline outline(text);
    const int at = outline.tokens().before(offset + 1);
    const Span name = outline.tokens()[at].span;
    if (!outline.tokens().is_word(at) || offset >= name.end) {
        return std::nullopt;
    }
    const Meaning meaning = meaning_at(outline, at);
    Help help{name.begin, name.end};
    if (meaning.symbol && meaning.symbol->written_type.last >= 0) {
        help.usages = describe(outline, *meaning.symbol, facts);
    }
    for (const ApiEntry* row : meaning.rows) {
        help.usages.push_back(usage_of(*row));
    }
    return help.usages.empty() ? std::nullopt : std::optional(std::move(help));
}

} // namespace lw::assist
