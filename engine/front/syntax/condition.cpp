// The integer arithmetic of `#if`.

#include "engine/front/syntax/preprocessor.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::front {
namespace {

constexpr size_t longest_condition = 1000;

int64_t apply_in_condition(std::string_view op, int64_t a, int64_t b) {
    const auto left = static_cast<uint64_t>(a);
    const auto right = static_cast<uint64_t>(b);
    // A zero divisor is no error, since it may stand in a branch that `&&` or `?:` discards.
    const bool divides = b != 0 && b != -1;
    const std::pair<std::string_view, uint64_t> results[] = {
        {"||", a != 0 || b != 0},
        {"&&", a != 0 && b != 0},
        {"|", left | right},
        {"^", left ^ right},
        {"&", left & right},
        {"==", a == b},
        {"!=", a != b},
        {"<", a < b},
        {">", a > b},
        {"<=", a <= b},
        {">=", a >= b},
        {"<<", left << (right & 63)},
        {">>", a >> (right & 63)},
        {"+", left + right},
        {"-", left - right},
        {"*", left * right},
        {"/", divides ? static_cast<uint64_t>(a / b) : left * right},
        {"%", divides ? a % b : 0}};
    for (const auto& [spelling, result] : results) {
        if (spelling == op) {
            return static_cast<int64_t>(result);
        }
    }
    throw InternalError("an operator without a meaning in #if");
}

class Condition {
public:
    Condition(std::span<const Token> tokens, Span directive) : rest_(tokens), directive_(directive) {}

    int64_t whole() {
        const int64_t value = choice();
        if (!rest_.empty()) {
            throw malformed();
        }
        return value;
    }

private:
    Rejection malformed() const { return {rest_.empty() ? directive_ : rest_[0].span, "this condition is malformed"}; }

    const Token& take() {
        if (rest_.empty()) {
            throw malformed();
        }
        return std::exchange(rest_, rest_.subspan(1))[0];
    }

    void expect(std::string_view spelling) {
        if (!take().is(spelling)) {
            throw malformed();
        }
    }

    int64_t choice() {
        const int64_t condition = binary(1);
        if (rest_.empty() || !rest_[0].is("?")) {
            return condition;
        }
        take();
        const int64_t then = choice();
        expect(":");
        const int64_t otherwise = choice();
        return condition != 0 ? then : otherwise;
    }

    int64_t binary(int loosest) {
        int64_t value = unary();
        while (!rest_.empty() && precedence(rest_[0]) >= loosest) {
            const Token& op = take();
            value = apply_in_condition(op.text, value, binary(precedence(op) + 1));
        }
        return value;
    }

    int64_t unary() {
        const Token& token = take();
        if (token.is("(")) {
            const int64_t value = choice();
            expect(")");
            return value;
        }
        if (token.is("!") || token.is("-") || token.is("+")) {
            return apply_in_condition(token.is("!") ? "==" : token.text, 0, unary());
        }
        if (token.is("~")) {
            return ~unary();
        }
        if (token.kind == Token::Kind::Word) {
            return token.is("true") ? 1 : 0;
        }
        if (token.kind != Token::Kind::Number || read_number(token).kind >= NumberLiteral::Kind::Float) {
            throw Rejection(token.span, "expected an integer in this condition");
        }
        return static_cast<int64_t>(read_number(token).integer);
    }

    std::span<const Token> rest_;
    Span directive_;
};

} // namespace

int precedence(const Token& token) {
    if (token.kind != Token::Kind::Punctuation) {
        return 0;
    }
    const std::string_view op = token.text;
    const bool single = op.size() == 1;
    switch (op[0]) {
    case '|':
        return op == "||" ? 1 : single ? 3 : 0;
    case '&':
        return op == "&&" ? 2 : single ? 5 : 0;
    case '^':
        return single ? 4 : 0;
    case '=':
    case '!':
        return single ? 0 : 6;
    case '<':
    case '>':
        return op.size() == 3 ? 0 : single || op[1] == '=' ? 7 : 8;
    case '+':
    case '-':
        return single ? 9 : 0;
    case '*':
    case '/':
    case '%':
        return single ? 10 : 0;
    default:
        return 0;
    }
}

bool evaluate_condition(std::span<const Token> tokens, Span directive) {
    if (tokens.size() > longest_condition) {
        throw Rejection(directive, "this condition is longer than {} tokens", longest_condition);
    }
    return Condition(tokens, directive).whole() != 0;
}

} // namespace lw::front
