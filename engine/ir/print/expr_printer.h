#pragma once

#include "engine/ir/print/phrase.h"
#include "engine/ir/print/shorthand.h"

namespace lw {

/// Prints the expressions of one statement. The text grows with the number of nodes, not of paths, because a part that
/// is shared and not short gets a name. So does a part that the user named, or that is too long to take in.
class ExprPrinter {
public:
    struct Definition {
        std::string name;
        Phrase value;
        Expr expr;
    };

    /// Only `roots` and their parts may be printed.
    ExprPrinter(const PrintedNames& names, const Shorthand& shorthand, std::span<const Expr> roots);

    const Phrase& operator()(Expr e);
    Phrase operator()(const PrintedSum& sum);
    /// Separated by commas.
    Phrase list(std::span<const Expr> items);
    /// `buffer[x :8, y]`.
    Phrase access(std::string_view buffer, std::span<const Expr> coordinates);
    /// The message of a Check or a Print, in quotes and with each value in its place: `"row {y + 1}"`.
    Phrase message(std::string_view text, std::span<const Expr> values);

    /// The names that the phrases so far have used, each after those that it uses itself.
    const std::vector<Definition>& definitions() const { return definitions_; }

private:
    struct Use {
        int count = 0;
        bool is_root = false;
        /// It is on the way to a value that has the same name in the source.
        bool is_step = false;
    };

    /// The right side less the left, for a comparison of indices whose sides have terms in common.
    std::optional<PrintedSum> cancelled(Expr e) const;
    /// Whether it is printed as its PrintedSum, which then does not hold it as a term.
    bool is_sum(Expr e) const;
    /// The expressions that are printed as parts of one.
    std::vector<Expr> parts_of(Expr e) const;
    void count_uses(Expr e);
    bool deserves_name(Expr e, const Phrase& phrase) const;
    Phrase define(Expr e, Phrase value);
    Phrase spell(Expr e);
    Phrase infix(Expr left, std::string_view symbol, Expr right, Binding binding);
    Phrase call(Phrase::Styled function, std::span<const Expr> arguments);
    Phrase comparison(Expr e);
    Phrase division(Expr e);
    Phrase ramp(Expr e);
    Phrase side_effect(Expr e);

    const PrintedNames& names_;
    const Shorthand& shorthand_;
    std::unordered_map<Expr, Use> uses_;
    std::unordered_map<Expr, Phrase> phrases_;
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, int> copies_;
    std::vector<Definition> definitions_;
};

} // namespace lw
