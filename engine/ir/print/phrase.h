#pragma once

#include "engine/base/listing.h"

namespace lw {

/// How tightly a phrase holds together, loosest first.
enum class Binding : uint8_t { Lanes, Or, And, Compare, Bits, Sum, Product, Unary, Atom };

/// A piece of highlighted code.
struct Phrase {
    struct Styled {
        std::string_view text;
        Listing::Style style;
        VarId var;
    };

    std::string text;
    std::vector<Listing::Token> tokens;
    Binding binding = Binding::Atom;

    Phrase& operator<<(std::string_view plain) {
        text += plain;
        return *this;
    }
    Phrase& operator<<(Styled word) {
        const auto begin = static_cast<uint32_t>(text.size());
        text += word.text;
        tokens.push_back({begin, static_cast<uint32_t>(text.size()), word.style, word.var});
        return *this;
    }
    Phrase& operator<<(const Phrase& more) {
        const auto offset = static_cast<uint32_t>(text.size());
        for (const Listing::Token& token : more.tokens) {
            tokens.push_back({token.begin + offset, token.end + offset, token.style, token.var});
        }
        text += more.text;
        return *this;
    }
    /// Appends `more`, in parentheses unless it binds at least as tightly as `needed`.
    Phrase& operand(const Phrase& more, Binding needed) {
        return more.binding >= needed ? *this << more : *this << "(" << more << ")";
    }

    static Styled keyword(std::string_view word) { return {word, Listing::Style::Keyword}; }
    static Styled call(std::string_view word) { return {word, Listing::Style::Call}; }
    static Styled number(std::string_view word) { return {word, Listing::Style::Number}; }
    static Styled type(std::string_view word) { return {word, Listing::Style::Type}; }
    static Styled stage(std::string_view word) { return {word, Listing::Style::Stage}; }
    static Styled comment(std::string_view word) { return {word, Listing::Style::Comment}; }
    /// A name that is only the listing's own has no variable.
    static Styled variable(std::string_view word, VarId var = {}) { return {word, Listing::Style::Variable, var}; }
};

} // namespace lw
