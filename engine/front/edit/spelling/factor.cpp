#include "engine/front/edit/spelling/factor.h"

#include "engine/ir/evaluate.h"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace lw::edit {
namespace {

using assist::Stretch;
using assist::Tokens;

bool lies_in(Span inner, Span outer) {
    return inner.file == outer.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

std::optional<int64_t> whole_number(const front::Token& token) {
    int64_t value = 0;
    const char* begin = token.text.data();
    const char* end = begin + token.text.size();
    const bool is_whole = token.kind == front::Token::Kind::Number && std::from_chars(begin, end, value).ptr == end;
    return is_whole && value > 0 ? std::optional(value) : std::nullopt;
}

bool is_number(const Text& text, Span span) {
    const int token = text.token_starting(span.begin);
    return text.span_of(token) == span && text.tokens()[token].kind == front::Token::Kind::Number;
}

/// In every call that splits, the factors follow the inner loops in their order, one by one or as a list.
Span factor_argument(const Text& text, const Pipeline& pipeline, DirectiveId id) {
    const Directive& directive = pipeline.directives[id];
    size_t splits = 0;
    size_t position = 0;
    for (const Directive& other : pipeline.directives) {
        position = &other == &directive ? splits : position;
        splits += other.origin == directive.origin && is_one_of<Split>(other) ? 1 : 0;
    }
    const Span call = pipeline.span_of(id);
    const std::vector<Span> arguments = text.owns(call) ? text.arguments(call) : std::vector<Span>{};
    const Span inner = std::get<Split>(directive.action).inner.span;
    const auto at = static_cast<size_t>(
        std::ranges::find_if(arguments, [&](Span argument) { return lies_in(inner, argument); }) - arguments.begin());
    if (at + 1 < arguments.size() && text[arguments[at + 1]].starts_with('{')) {
        const std::vector<Span> list = text.arguments(arguments[at + 1]);
        return list.size() == splits ? list[position] : Span{};
    }
    const bool takes_lists = splits > 1 && arguments.size() < 3 * splits;
    return at + splits < arguments.size() && !takes_lists ? arguments[at + splits] : Span{};
}

bool only_splits_read(const Text& text, const Pipeline& pipeline, const std::vector<int>& uses) {
    return std::ranges::all_of(uses, [&](int use) {
        const Span span = text.span_of(use);
        return std::ranges::any_of(pipeline.directives, [&](const Directive& directive) {
            return is_one_of<Split>(directive) && lies_in(span, pipeline.ir->span(directive.origin));
        });
    });
}

/// The argument that the running call gave for the parameter at this token.
Span argument_for(const Text& text, const Pipeline& pipeline, DirectiveId split, int parameter) {
    const auto& origins = pipeline.ir->origins;
    OriginId caller = origins[pipeline.directives[split].origin].caller;
    while (caller && origins[caller].iteration >= 0) {
        caller = origins[caller].caller;
    }
    const Tokens& tokens = text.tokens();
    const size_t position = tokens.arguments(tokens.open_after(parameter), parameter).size() - 1;
    const std::vector<Span> given =
        caller && text.owns(origins[caller].span) ? text.arguments(origins[caller].span) : std::vector<Span>{};
    return position < given.size() ? given[position] : Span{};
}

/// Where the name that a factor is gets its value: `const int tile = 32`, `#define TILE 32` or `helper(f, 32)`.
Span value_behind(const Text& text, const Pipeline& pipeline, DirectiveId split, Span name) {
    const Tokens& tokens = text.tokens();
    const std::vector<int> earlier = text.uses(text[name], 0, name.begin);
    const auto declared = std::find_if(earlier.rbegin(), earlier.rend(), [&](int use) {
        return tokens.is_among(use - 1, "int auto define") || (tokens[use - 1].is(",") && tokens[use + 1].is("="));
    });
    if (declared == earlier.rend()) {
        return {};
    }
    const int open = tokens[*declared - 1].is("define") ? -1 : tokens.open_after(*declared);
    const bool is_parameter = tokens[open].is("(");
    int body = open;
    while (is_parameter && body < tokens.size() && !tokens[body].is("{")) {
        body = tokens.skip(body);
    }
    const bool is_bounded = body >= 0 && body < tokens.size() && tokens.is_closed(body);
    const uint32_t end = is_bounded ? tokens[tokens.end_of(body)].span.end : UINT32_MAX;
    if (end < name.begin || tokens[open - 1].is("for") ||
        !only_splits_read(text, pipeline, text.uses(text[name], tokens[*declared].span.end, end))) {
        return {};
    }
    if (is_parameter) {
        return argument_for(text, pipeline, split, *declared);
    }
    if (tokens[*declared - 1].is("define")) {
        return tokens[*declared + 2].starts_line ? text.span_of(*declared + 1) : Span{};
    }
    // A member may be read above its declaration too.
    const bool is_first = std::ranges::none_of(earlier, [&](int use) { return use < *declared && use > open; });
    return is_first && tokens[*declared + 1].is("=") && tokens.is_among(*declared + 3, "; ,")
               ? text.span_of(*declared + 2)
               : Span{};
}

/// Whether it binds more tightly than a product does.
bool is_term(const Tokens& tokens, Stretch stretch) {
    int angles = 0;
    for (int index = stretch.first; index <= stretch.last; index = tokens.skip(index)) {
        if (tokens[index].is("<") && tokens[index - 1].is("natural_vector_size")) {
            angles++;
        } else if (angles > 0) {
            angles -= tokens[index].is(">") ? 1 : 0;
        } else if (!tokens.is_word(index) && !tokens.is_among(index, ":: . -> ( [")) {
            return false;
        }
    }
    return stretch.first <= stretch.last;
}

void find_symbol(const Text& text, WrittenFactor& factor) {
    const Tokens& tokens = text.tokens();
    Stretch rest{text.token_starting(factor.span.begin), text.token_ending(factor.span.end)};
    int64_t multiple = 1;
    int64_t divisor = 1;
    if (tokens[rest.last - 1].is("/") && whole_number(tokens[rest.last])) {
        divisor = *whole_number(tokens[rest.last]);
        rest.last -= 2;
    }
    if (whole_number(tokens[rest.first]) && tokens[rest.first + 1].is("*")) {
        multiple = *whole_number(tokens[rest.first]);
        rest.first += 2;
    } else if (tokens[rest.last - 1].is("*") && whole_number(tokens[rest.last])) {
        multiple = *whole_number(tokens[rest.last]);
        rest.last -= 2;
        factor.symbol_comes_first = true;
    }
    const bool is_product = is_term(tokens, rest) && factor.value * divisor % multiple == 0;
    factor.symbol = is_product ? text.span_of(rest.first, rest.last) : factor.span;
    factor.symbol_value = is_product ? factor.value * divisor / multiple : factor.value;
}

} // namespace

DirectiveId split_behind(const Pipeline& pipeline, StageId stage, std::string_view loop) {
    for (const LoopOrder::Loop& candidate : pipeline.stages[stage].order.loops) {
        if ((*pipeline.ir)[candidate.var].name == loop && candidate.made_by &&
            is_one_of<Split>(pipeline.directives[candidate.made_by])) {
            return candidate.made_by;
        }
    }
    return {};
}

std::optional<WrittenFactor> written_factor(const Text& text, const Pipeline& pipeline, DirectiveId split) {
    const std::optional<int64_t> value =
        Evaluator(*pipeline.ir).integer(std::get<Split>(pipeline.directives[split].action).factor);
    const Span span = factor_argument(text, pipeline, split);
    if (!value || !span) {
        return std::nullopt;
    }
    WrittenFactor factor{span, *value};
    if (is_number(text, span)) {
        factor.number = span;
        return factor;
    }
    find_symbol(text, factor);
    const bool is_name = text.token_starting(span.begin) == text.token_ending(span.end);
    const Span given = is_name ? value_behind(text, pipeline, split, span) : Span{};
    factor.number = given && text[given] == std::to_string(*value) ? given : Span{};
    return factor;
}

std::string scaled(const Text& text, const WrittenFactor& factor, int64_t value) {
    if (!factor.symbol) {
        return std::to_string(value);
    }
    const int64_t common = std::gcd(value, factor.symbol_value);
    const int64_t multiple = value / common;
    const int64_t divisor = factor.symbol_value / common;
    std::string result(text[factor.symbol]);
    if (value != factor.symbol_value &&
        !is_term(text.tokens(), {text.token_starting(factor.symbol.begin), text.token_ending(factor.symbol.end)})) {
        result = fmt::format("({})", result);
    }
    if (multiple != 1) {
        result = factor.symbol_comes_first ? fmt::format("{} * {}", result, multiple)
                                           : fmt::format("{} * {}", multiple, result);
    }
    return divisor == 1 ? result : fmt::format("{} / {}", result, divisor);
}

} // namespace lw::edit
