#pragma once

#include "engine/front/assist/catalogue.h"
#include "engine/front/assist/tokens.h"

#include <map>
#include <set>

namespace lw::assist {

/// A name that the document declares.
struct Symbol {
    enum class Kind : uint8_t { Variable, Function, Type, Namespace, Constant };

    Kind kind = Kind::Variable;
    std::string_view name;
    int token = 0;
    /// Of a function, that of its result. Absent for `auto`.
    const HostType* type = nullptr;
    Stretch written_type;
    /// The class, enum or namespace that it is a member of.
    std::string_view owner;
    Stretch scope;
    /// The bracket with a function's parameters or a constructor's arguments, or -1.
    int bracket = -1;
    /// What follows its `=`, or its `:` in a loop.
    Stretch initializer;
    bool is_element_of_initializer = false;
};

/// The declarations of a text, found by their look alone.
class Outline {
public:
    explicit Outline(std::string_view text);

    const Tokens& tokens() const { return tokens_; }
    /// What a name means at a token.
    const Symbol* find(std::string_view name, int at) const;
    /// The nearest first, without those that are hidden.
    std::vector<const Symbol*> visible_at(int at) const;
    /// Those of its bases too.
    std::vector<const Symbol*> members_of(std::string_view owner) const;
    /// The owners in the table of the API whose names need no qualifier at a token.
    Owners libraries_at(int at) const;
    /// Whether a word stands where something is given its name.
    bool is_being_named(int token) const { return names_given_.contains(token); }

private:
    /// Tokens in which the members of a class need no qualifier.
    struct Reach {
        std::string_view owner;
        Stretch tokens;
    };
    struct ReadType {
        const HostType* type = nullptr;
        int next = 0;
    };

    /// Each of these gives the token to go on from.
    int read_declaration(int at);
    int read_class(int at);
    int read_enum(int at);
    int read_alias(int at);
    void read_declarators(Stretch written_type, const HostType* type);
    void read_function(Symbol& symbol);
    std::optional<ReadType> read_type(int at, int depth = 0);
    std::optional<ReadType> read_library_type(const ApiEntry& row, int at, int depth);
    const HostType* add_arrays(const HostType* element, int& at);

    Symbol& declare(Symbol::Kind kind, int token);
    void reach(std::string_view owner, Stretch tokens);
    /// The tokens in which what is declared at a token can be used.
    Stretch scope_from(int token) const;
    bool is_visible(const Symbol& symbol, int at) const;
    bool is_reached(std::string_view owner, int at) const;
    Owners lineage_of(std::string_view owner) const;

    Tokens tokens_;
    front::TypeTable types_;
    std::deque<Symbol> symbols_;
    std::multimap<std::string_view, const Symbol*> by_name_;
    /// The class or namespace that a `{` opens.
    std::map<int, const Symbol*> bodies_;
    std::map<std::string_view, Owners> bases_;
    std::vector<Reach> reaches_;
    Owners libraries_{"", "C"};
    std::set<int> names_given_;
};

} // namespace lw::assist
