#include "engine/front/host/recovery/advice.h"

#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

bool orders(const Expression& e) {
    return e.kind == Expression::Kind::Binary && (e.text == "<" || e.text == "<=" || e.text == ">" || e.text == ">=");
}

/// Halide's name for a function of <cmath> or <algorithm>, or nothing.
std::string_view halide_twin(std::string_view name) {
    constexpr std::string_view halide[] = {""};
    const std::string_view plain = name.ends_with('f') ? name.substr(0, name.size() - 1) : name;
    for (const std::string_view candidate : {name, plain, plain.starts_with('f') ? plain.substr(1) : plain}) {
        if (const ApiName* api = find_api(halide, candidate); api && !api->overloads.empty()) {
            return candidate;
        }
    }
    return {};
}

} // namespace

std::string_view Advice::text(Span span) const {
    return span ? std::string_view(sources_[span.file].text()).substr(span.begin, span.end - span.begin) : "";
}

Span Advice::between(Span first, Span second) const {
    const bool follow = first && first.file == second.file && first.end <= second.begin;
    return follow ? Span{first.file, first.end, second.begin} : Span{};
}

Rejection Advice::host_cast(Span whole, const Value& operand, const HostType* to) const {
    const std::string type = cpp_name(to->number);
    Rejection rejection(whole, "a C++ cast cannot convert '{}', which has no value until the pipeline runs",
                        operand->type->name);
    rejection.diagnostic.note({}, "Halide's is cast<{}>(...)", type);
    if (operand.span.file == whole.file && operand.span.begin > whole.begin && operand.span.end <= whole.end) {
        rejection.diagnostic.fix(whole, fmt::format("cast<{}>({})", type, text(operand.span)));
    }
    return rejection;
}

Rejection Advice::host_choice(const Expression& choice, const Value& condition) const {
    Rejection rejection = mismatch(condition, number_type(Type::boolean()));
    const Span colon = between(choice.operands[1]->span, choice.operands[2]->span);
    const Span question = between(choice.operands[0]->span, choice.operands[1]->span);
    if (!colon || !question) {
        return rejection;
    }
    const Span whole = join(choice.operands[0]->span, choice.operands[2]->span);
    std::string call(text(whole));
    for (const auto& [gap, sign] : {std::pair(colon, ':'), {question, '?'}}) {
        const size_t at = call.find(sign, gap.begin - whole.begin);
        if (at == std::string::npos) {
            return rejection;
        }
        const size_t from = call.find_last_not_of(' ', at - 1) + 1;
        call.replace(from, at + 1 - from, 1, ',');
    }
    return std::move(rejection).fix(whole, fmt::format("select({})", call));
}

std::optional<Rejection> Advice::host_function(const Name& name, const Values& args) const {
    const std::string_view twin = halide_twin(name.last().text);
    const bool is_meant = name.parts.size() == 1 && twin == name.last().text;
    if (twin.empty() || is_meant || std::ranges::none_of(args, [](const Value& v) { return is_symbolic(v->type); })) {
        return std::nullopt;
    }
    return Rejection(name.span, "'{}' works on C++ numbers, but an Expr has no value until the pipeline runs",
                     text(name.span))
        .note({}, fmt::format("use Halide's '{}'", twin))
        .fix(name.span, std::string(twin));
}

Rejection Advice::host_loop(const Value& condition) {
    return Rejection(condition.span, "a C++ loop cannot depend on '{}', which has no value until the pipeline runs",
                     condition->type->name)
        .note({}, "run over such a range with an RDom, or make its bound a GeneratorParam");
}

Rejection Advice::host_index(const Value& index) {
    return Rejection(index.span, "a C++ array cannot be indexed by '{}', which has no value until the pipeline runs",
                     index->type->name)
        .note({}, "choose among a few Exprs with mux(index, {a, b, c}), or keep a table in a Buffer or a Func");
}

Rejection Advice::wrong_declaration(const Value& value, const HostType* to, Span written) {
    Rejection rejection = mismatch(value, to);
    if (is_symbolic(value->type) ? to->is(Kind::Number) : value.kind() == Kind::Func || value.kind() == Kind::Tuple) {
        rejection.diagnostic.fix(written, is_symbolic(value->type) ? "Expr" : value->type->name);
    }
    return rejection;
}

Rejection Advice::type_as_template_argument(const Expression& argument, Type type) {
    Rejection rejection(argument.span, "angle brackets take a C++ type, such as '{}', but this is a Halide 'Type'",
                        cpp_name(type));
    const bool is_spelt_out = argument.kind == Expression::Kind::Call && argument.operands.size() == 2 &&
                              argument.operands[1]->kind == Expression::Kind::Number;
    return is_spelt_out ? std::move(rejection).fix(argument.span, cpp_name(type))
                        : std::move(rejection).note({}, "a 'Type' is an ordinary argument, as in cast(type, value)");
}

Rejection Advice::wrong_brackets(Rejection rejection, const Expression& e) const {
    const Span first = between(e.operands[0]->span, e.operands[1]->span);
    const Span last = e.operands.back()->span;
    const bool is_square = e.kind == Expression::Kind::Index;
    if (first && last.end < e.span.end && text(first) == (is_square ? "[" : "(") &&
        text({last.file, last.end, last.end + 1}) == (is_square ? "]" : ")") &&
        text({last.file, last.end + 1, last.end + 2}) != "[") {
        const std::string_view inside = text({last.file, first.end, last.end});
        rejection.diagnostic.fix({last.file, first.begin, last.end + 1},
                                 is_square ? fmt::format("({})", inside) : fmt::format("[{}]", inside));
    }
    return rejection;
}

Rejection Advice::wrong_separator(Rejection rejection, const Expression& member, std::string_view right) const {
    if (const Span gap = between(member.operands[0]->span, member.name.span); text(gap) == member.text) {
        rejection.diagnostic.fix(gap, std::string(right));
    }
    return rejection;
}

Rejection Advice::swapped(Rejection rejection, Span first, Span second) const {
    if (const Span gap = between(first, second)) {
        rejection.diagnostic.note({}, "'{}' and '{}' seem to have changed places", text(first), text(second))
            .fix(join(first, second), fmt::format("{}{}{}", text(second), text(gap), text(first)));
    }
    return rejection;
}

Rejection Advice::comparison_as_definition(const Expression& e) const {
    Rejection rejection(e.span, "'==' only compares, so this defines nothing; a Func is defined with '='");
    const Span gap = between(e.operands[0]->span, e.operands[1]->span);
    if (const size_t at = text(gap).find("=="); at != std::string_view::npos) {
        const uint32_t begin = gap.begin + static_cast<uint32_t>(at);
        rejection.diagnostic.fix({gap.file, begin, begin + 2}, "=");
    }
    return rejection;
}

std::optional<Diagnostic> Advice::vanishing_quotient(const Expression& e) const {
    const auto is_spelt_integer = [&](const Expression* operand) {
        return operand->kind == Expression::Kind::Number && operand->span &&
               text(operand->span).find_first_not_of("0123456789") == std::string_view::npos;
    };
    if (!std::ranges::all_of(e.operands, is_spelt_integer) || e.operands[0]->number.integer == 0 ||
        e.operands[0]->number.integer >= e.operands[1]->number.integer) {
        return std::nullopt;
    }
    return Diagnostic{Severity::Warning, e.span, "both sides of this '/' are integers, so it gives 0"}.fix(
        e.operands[0]->span, fmt::format("{}.0f", text(e.operands[0]->span)));
}

std::optional<Diagnostic> Advice::chained_comparison(const Expression& e) const {
    const Expression& left = *e.operands[0];
    if (!orders(e) || !orders(left) || text(between(left.span, e.operands[1]->span)).find(')') != std::string::npos ||
        left.span.end != left.operands[1]->span.end) {
        return std::nullopt;
    }
    Diagnostic warning{Severity::Warning, e.span,
                       fmt::format("this '{}' compares the bool that the '{}' before it gives; to test a range, join "
                                   "two comparisons with '&&'",
                                   e.text, left.text)};
    if (const Span middle = left.operands[1]->span; between(middle, e.operands[1]->span)) {
        warning.fix(middle, fmt::format("{0} && {0}", text(middle)));
    }
    return warning;
}

} // namespace lw::front
