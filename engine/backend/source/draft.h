#pragma once

#include "engine/ir/print/phrase.h"
#include "engine/ir/type.h"

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace lw::source {

using Value = Id<struct SourceValueTag>;

/// The body of a function before it is text: lines in nested scopes, over a graph of scalar values in which equal ones
/// are one. Which values get a name, and where, is left to the Printer.
///
/// In a pattern, `$12` is operand 12, and `@12` is the same in parentheses where it needs them.
class Draft {
public:
    /// Before a line of a scope.
    struct Position {
        int scope = 0;
        int line = 0;

        auto operator<=>(const Position&) const = default;
    };

    struct Node {
        /// Empty for a symbol, which is a name that some line declares.
        std::string pattern;
        std::vector<Value> operands;
        Type type;
        Binding binding = Binding::Atom;
        /// What to call it, if it gets a name.
        std::string name;
        /// What to put before that if it is taken.
        std::string qualifier;
        /// What stands before its name if it is declared, where the dialect's spelling of its type will not do.
        std::string declaration;
        bool must_be_named = false;
        /// It is written out at each use, inside loops too, for the compiler to share and hoist. Only its length can
        /// give it a name.
        bool is_repeated = false;
        bool is_exact = false;
        bool is_buffer = false;
        /// Of a symbol: it names storage, of which no copy would do.
        bool is_storage = false;
        /// It cannot be computed outside this scope.
        int scope = 0;
        /// Of a read of what may change: it cannot be computed later than this.
        std::optional<Position> pin;
        StmtId stmt;
        OriginId origin;
    };

    struct Line {
        std::string pattern;
        std::vector<Value> operands;
        StmtId stmt;
        /// In the user's words.
        std::string comment;
        /// The scope that follows it, or zero.
        int opens = 0;
        /// Which line of its pattern gets a `firstprivate` clause, with the values from outside that this scope uses.
        std::optional<int> copies_values;
    };

    enum class Nesting : uint8_t { Branch, Loop, NonEmptyLoop };

    struct Scope {
        Position parent;
        int depth = 0;
        Nesting nesting = Nesting::Branch;
        std::vector<Line> lines;
    };

    /// What new values and lines come from.
    StmtId stmt;
    OriginId origin;

    Node& operator[](Value value) { return nodes_[value]; }
    const Node& operator[](Value value) const { return nodes_[value]; }
    int size() const { return nodes_.size(); }
    const std::vector<Scope>& scopes() const { return scopes_; }

    /// A name that holds in the whole function.
    Value symbol(std::string name, Type type = {});
    /// One that the next line declares, and that holds to the end of the current scope.
    Value local(std::string name, Type type = {});
    Value pure(Type type, Binding binding, std::string pattern, std::vector<Value> operands = {});
    /// A value from memory. It stays under its guards. Reads with one `version` see the same contents, and those
    /// without any see contents that never change.
    Value read(Type type, Binding binding, std::string pattern, std::vector<Value> operands,
               std::optional<int> version);
    /// Says what to call a value, unless something has already.
    void suggest(Value value, std::string_view name);
    /// The same, and it gets that name even if it is used only once.
    void name(Value value, std::string_view name);

    /// Nothing is declared between the lines of a pattern that has several.
    void line(std::string pattern, std::vector<Value> operands = {});
    void comment(std::string text);
    /// A line that ends in a brace. `variable` is a symbol that changes from one turn to the next.
    void open(std::string pattern, std::vector<Value> operands, Nesting nesting = Nesting::Branch, Value variable = {});
    /// Sets `Line::copies_values` for the scope that was just opened.
    void copy_outer_values(int line_of_pattern);
    void open_else();
    void close();

    /// The ancestor of a position that lies directly in the scope at this depth.
    Position lifted(Position position, int depth) const;

private:
    using Key = std::tuple<std::string, std::vector<Value>, int>;

    Value add(Type type, Binding binding, std::string pattern, std::vector<Value> operands);
    Position here() const { return {current_, static_cast<int>(scopes_[current_].lines.size())}; }
    void enter(std::string pattern, std::vector<Value> operands, Position parent, Nesting nesting);

    Table<Value, Node> nodes_;
    std::vector<Scope> scopes_{1};
    int current_ = 0;
    std::map<Key, Value> known_;
};

} // namespace lw::source
