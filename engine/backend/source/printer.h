#pragma once

#include "engine/backend/source/draft.h"
#include "engine/backend/source/language.h"
#include "engine/ir/ir.h"

#include <set>
#include <utility>

namespace lw::source {

/// Turns a finished Draft into text. A value is computed as late as its uses allow but outside the loops that do not
/// change it, and gets a name if it is used twice, or far from there, or would make a long line.
class Printer {
public:
    /// An anonymous text has numbers for names and no comments, so it is equal for kernels that are alike.
    Printer(const Ir& ir, const Draft& draft, const Language& language, bool is_anonymous);

    bool is_used(Value value) const { return uses_[value.index].count > 0; }
    /// The functions that the body calls.
    const std::set<std::string, std::less<>>& called() const { return called_; }

    /// Adds a line around the body. A symbol that it is the first to mention keeps its name to the end. No symbol takes
    /// the name of a function that an earlier line or the body calls.
    Listing::Line& line(int depth, StmtId stmt, std::string_view pattern, const std::vector<Value>& operands = {});
    Listing::Line& comment(int depth, StmtId stmt, std::string_view text);
    void body(int depth) { print_scope(0, depth); }
    Listing take() { return std::exchange(listing_, {}); }
    const std::string& name_of(Value value);

private:
    struct Uses {
        int count = 0;
        Draft::Position first;
        bool is_named = false;
    };

    void note_uses(std::string_view pattern, const std::vector<Value>& operands, Draft::Position at, int times);
    Draft::Position earlier(Draft::Position a, Draft::Position b) const;
    void place(Value value);
    void choose_named();

    void print_scope(int scope, int depth);
    void print_line(const Draft::Line& next, int depth);
    void add_copied_values(size_t pragma, size_t first_mention);
    void declare(Value value, int depth);
    Listing::Line& add(int depth, StmtId stmt, Phrase phrase);
    Phrase expand(std::string_view pattern, const std::vector<Value>& operands, Binding binding);
    Phrase phrase_of(Value value);

    const Ir& ir_;
    const Draft& draft_;
    const Language& language_;
    bool is_anonymous_;
    std::vector<Uses> uses_;
    std::map<Draft::Position, std::vector<Value>> declared_at_;
    std::set<std::string, std::less<>> called_;
    std::set<std::string, std::less<>> functions_;
    std::vector<std::string> names_;
    /// The names in scope, with the number to try next for each stem.
    std::map<std::string, int> taken_;
    std::vector<Value> in_scope_;
    /// Each time that a name was printed.
    std::vector<Value> mentions_;
    Listing listing_;
};

/// The names in a text that a parenthesis follows.
std::vector<std::string_view> calls_in(std::string_view text);

/// Of one of C's infix operators.
Binding binding_of(std::string_view symbol);

/// Letters and digits, with one underscore for each run of anything else.
std::string identifier_from(std::string_view wanted);

/// Words of the user's, safe on one line after `//`.
std::string as_comment(std::string_view text);

} // namespace lw::source
