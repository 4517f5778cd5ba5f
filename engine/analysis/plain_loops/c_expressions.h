#pragma once

#include "engine/analysis/plain_loops/c_names.h"
#include "engine/ir/print/phrase.h"

#include <unordered_map>

namespace lw::plain {

/// `uint8_t`, `int`, `float`.
std::string c_type(Type type);

/// What the statements of one listing share.
struct Vocabulary {
    Names names;
    /// The Func whose definition each of these origins is, if it is inlined.
    std::map<OriginId, std::string> inlined;
    /// The functions that were called and that C lacks.
    std::set<std::string_view> helpers;
};

/// Spells the expressions of one statement so that C gives them the values that they have in the IR.
class CExpressions {
public:
    /// A part that gets a line of its own, before the statement's.
    struct Definition {
        std::string name;
        Phrase value;
        Expr part;
        /// It is the value of this inlined Func, if any.
        std::string func;
    };

    /// Parts that are repeated or very long always get names. With `names_freely`, so do the values of inlined Funcs
    /// and those that the user named.
    CExpressions(Vocabulary& vocabulary, std::span<const Expr> roots, bool names_freely);

    Phrase exact(Expr e);
    /// For an assignment to its own type, which wraps by itself.
    Phrase assigned(Expr e) { return spelt(e).phrase; }
    Phrase element(BufferId buffer, std::span<const Expr> subscripts);
    Phrase helper(std::string_view name, const std::vector<Phrase>& arguments);
    const std::vector<Definition>& definitions() const { return definitions_; }

private:
    struct Spelt {
        Phrase phrase;
        /// C works on narrow integers as `int`, so the phrase may be off by a multiple of their range.
        bool may_overflow = false;
    };

    void count_uses(Expr e);
    const Spelt& spelt(Expr e);
    Spelt named_if_needed(Expr e, Spelt value);
    Spelt spell(Expr e);
    Phrase sum(Expr e);
    Spelt ring_operation(Expr e);
    Phrase division(Expr e);
    Spelt shift(Expr e);
    Phrase comparison(Expr e);
    Phrase conversion(Expr e);
    Phrase reinterpretation(Expr e);
    Phrase extreme(Expr e);
    Phrase magnitude(Expr e);
    Phrase choice(Expr e);
    std::vector<Phrase> all_exact(std::span<const Expr> list);

    Vocabulary& vocabulary_;
    std::span<const Expr> roots_;
    bool names_freely_;
    std::unordered_map<Expr, int> uses_;
    std::unordered_map<Expr, Spelt> spelt_;
    std::vector<Definition> definitions_;
    std::map<std::string, int> copies_;
};

} // namespace lw::plain
