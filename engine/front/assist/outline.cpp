#include "engine/front/assist/outline.h"

#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>

namespace lw::assist {
namespace {

constexpr int deepest_type = 8;
constexpr std::string_view qualifiers = "const constexpr static inline virtual typename mutable";
constexpr std::string_view fundamentals = "unsigned signed long short int char";

bool holds(Stretch stretch, int token) {
    return stretch.first <= token && token <= stretch.last;
}

} // namespace

Outline::Outline(std::string_view text) : tokens_(text) {
    for (int at = 0; at < tokens_.size();) {
        at = tokens_.is_word(at) && !tokens_.is_among(at - 1, ". ->") ? read_declaration(at) : at + 1;
    }
}

int Outline::read_declaration(int at) {
    if (tokens_[at - 1].is("#")) {
        if (tokens_[at].is("define") && tokens_.is_word(at + 1)) {
            declare(Symbol::Kind::Constant, at + 1).scope = {at + 1, tokens_.size()};
        }
        return at + 1;
    }
    if (tokens_.is_among(at, "class struct namespace typename") && tokens_.is_word(at + 1) &&
        !tokens_[at + 2].is("::")) {
        return read_class(at);
    }
    if (tokens_[at].is("enum")) {
        return read_enum(at);
    }
    if (tokens_[at].is("using")) {
        return read_alias(at);
    }
    const std::optional<ReadType> read = read_type(at);
    if (!read) {
        return at + 1;
    }
    read_declarators({at, read->next - 1}, read->type);
    return read->next;
}

int Outline::read_class(int at) {
    const bool is_namespace = tokens_[at].is("namespace");
    Symbol& symbol = declare(is_namespace ? Symbol::Kind::Namespace : Symbol::Kind::Type, at + 1);
    symbol.type = types_.add({.kind = HostType::Kind::Class, .name = std::string(symbol.name)});
    if (tokens_.is_among(at - 1, "< ,")) {
        // A template's parameter. As a number it suits `Buffer<T>` as well as `vector<T>`.
        symbol.type = front::int_type();
        return at + 2;
    }
    int open = at + 2;
    for (; open < tokens_.size() && !tokens_.is_among(open, "{ ;"); open++) {
        if (tokens_.is_word(open) && tokens_[open].text != symbol.name) {
            bases_[symbol.name].push_back(tokens_[open].text);
        }
    }
    if (tokens_[open].is("{")) {
        bodies_[open] = &symbol;
        reach(symbol.name, {open, tokens_.end_of(open)});
    }
    return open;
}

int Outline::read_enum(int at) {
    const bool is_scoped = tokens_.is_among(at + 1, "class struct");
    int open = at + (is_scoped ? 2 : 1);
    const std::string_view name = tokens_.is_word(open) ? declare(Symbol::Kind::Type, open).name : "";
    while (open < tokens_.size() && !tokens_.is_among(open, "{ ;")) {
        open++;
    }
    if (!tokens_[open].is("{")) {
        return open;
    }
    for (const Stretch enumerator : tokens_.arguments(open, tokens_.end_of(open))) {
        if (tokens_.is_word(enumerator.first)) {
            Symbol& symbol = declare(Symbol::Kind::Constant, enumerator.first);
            symbol.owner = name;
            symbol.scope = is_scoped ? Stretch() : scope_from(at);
        }
    }
    return tokens_.skip(open);
}

int Outline::read_alias(int at) {
    if (tokens_[at + 1].is("namespace")) {
        int last = at + 2;
        while (tokens_[last + 1].is("::")) {
            last += 2;
        }
        libraries_.push_back(tokens_[last].text);
        return last + 1;
    }
    if (tokens_.is_word(at + 1) && tokens_[at + 2].is("=")) {
        const std::optional<ReadType> read = read_type(at + 3);
        declare(Symbol::Kind::Type, at + 1).type = read ? read->type : nullptr;
    }
    return at + 2;
}

void Outline::read_declarators(Stretch written_type, const HostType* type) {
    const bool is_parameter = tokens_[tokens_.open_after(written_type.first)].is("(");
    int at = written_type.last + 1;
    if (tokens_.is_word(at) && tokens_[at + 1].is("::") && tokens_[at + 3].is("(")) {
        // A method that is defined outside its class.
        reach(tokens_[at].text, {at, scope_from(at + 3).last});
        return;
    }
    if (!type && tokens_[at].is("[")) {
        for (const Stretch bound : tokens_.arguments(at, tokens_.end_of(at))) {
            if (tokens_.is_word(bound.first)) {
                Symbol& symbol = declare(Symbol::Kind::Variable, bound.first);
                symbol.written_type = written_type;
                symbol.scope = scope_from(written_type.first);
            }
        }
    }
    for (; tokens_.is_word(at); at++) {
        names_given_.insert(at);
        if (!tokens_.is_among(at + 1, "( { = , ; : ) [")) {
            return;
        }
        Symbol& symbol = declare(Symbol::Kind::Variable, at++);
        symbol.written_type = written_type;
        symbol.type = add_arrays(type, at);
        symbol.bracket = tokens_.is_among(at, "( {") ? at : -1;
        const int start = at;
        while (at < tokens_.size() && !tokens_.is_among(at, ", ; ) }") && (at == start || symbol.bracket < 0)) {
            at = tokens_.skip(at);
        }
        if (tokens_.is_among(start, "= :")) {
            symbol.initializer = {start + 1, at - 1};
            symbol.is_element_of_initializer = tokens_[start].is(":");
        }
        read_function(symbol);
        if (is_parameter || !tokens_[at].is(",")) {
            return;
        }
    }
}

/// Makes it a function if it is a lambda, or if a body follows its parentheses.
void Outline::read_function(Symbol& symbol) {
    if (const int first = symbol.initializer.first; first > 0 && tokens_[first].is("[")) {
        symbol.kind = Symbol::Kind::Function;
        symbol.bracket = tokens_[tokens_.skip(first)].is("(") ? tokens_.skip(first) : -1;
        symbol.initializer = {};
        const int arrow = tokens_.skip(symbol.bracket);
        const std::optional<ReadType> result = tokens_[arrow].is("->") ? read_type(arrow + 1) : std::nullopt;
        symbol.type = result ? result->type : nullptr;
    } else if (tokens_[symbol.bracket].is("(") &&
               (tokens_.is_among(tokens_.skip(symbol.bracket), "{ const override ->") ||
                (symbol.type && symbol.type->is(HostType::Kind::Void)))) {
        symbol.kind = Symbol::Kind::Function;
    }
}

std::optional<Outline::ReadType> Outline::read_type(int at, int depth) {
    while (tokens_.is_among(at, qualifiers)) {
        at++;
    }
    while (tokens_.is_word(at + 2) && tokens_[at + 1].is("::")) {
        at += 2;
    }
    const std::string_view name = tokens_[at].text;
    const Symbol* own = find(name, at);
    const Rows rows = rows_named({"", "std", "C", "Target"}, name);
    std::optional<ReadType> read;
    if (own) {
        read = own->kind == Symbol::Kind::Type ? std::optional(ReadType{own->type, at + 1}) : std::nullopt;
    } else if (is_listed(name, fundamentals)) {
        read = {front::int_type(), at + 1};
        while (tokens_.is_among(read->next, fundamentals)) {
            read->next++;
        }
    } else if (!rows.empty() && rows[0]->make_type && depth < deepest_type) {
        read = read_library_type(*rows[0], at + 1, depth);
    } else if (name == "auto") {
        read = {nullptr, at + 1};
    }
    while (read && tokens_.is_among(read->next, "const & && *")) {
        read->next++;
    }
    return read;
}

std::optional<Outline::ReadType> Outline::read_library_type(const ApiEntry& row, int at, int depth) {
    front::TemplateArguments arguments;
    if (tokens_[at].is("<")) {
        const int open = at;
        for (int level = 0; at == open || level > 0; at = tokens_.skip(at)) {
            if (at >= tokens_.size() || tokens_.is_among(at, "; }")) {
                return std::nullopt;
            }
            level += tokens_[at].is("<") ? 1 : tokens_[at].is(">") ? -1 : tokens_[at].is(">>") ? -2 : 0;
            if (level == 1 && tokens_.is_among(at, "< ,") && !tokens_[at + 1].text.starts_with('>')) {
                std::optional<ReadType> argument = read_type(at + 1, depth + 1);
                // No member depends on a number among the arguments, or on a first one that cannot be read.
                const HostType* otherwise = arguments.empty() ? front::int_type() : nullptr;
                arguments.push_back({argument ? add_arrays(argument->type, argument->next) : otherwise, 1});
            }
        }
    }
    try {
        return ReadType{front::make_library_type(row, types_, arguments, {}), at};
    } catch (const Rejection&) {
        // The arguments are a template's own, or half typed. Its members may still be those of the usual kind.
        return ReadType{front::type_named(row.name), at};
    }
}

const HostType* Outline::add_arrays(const HostType* element, int& at) {
    for (; tokens_[at].is("["); at = tokens_.skip(at)) {
        element = element ? types_.array_of(element, 1, false) : nullptr;
    }
    return element;
}

Symbol& Outline::declare(Symbol::Kind kind, int token) {
    Symbol& symbol = symbols_.emplace_back(Symbol{.kind = kind, .name = tokens_[token].text, .token = token});
    symbol.scope = scope_from(token);
    if (const auto body = bodies_.find(tokens_.open_after(token)); body != bodies_.end()) {
        symbol.owner = body->second->name;
        symbol.scope.last = body->second->kind == Symbol::Kind::Namespace ? tokens_.size() : symbol.scope.last;
    }
    by_name_.emplace(symbol.name, &symbol);
    names_given_.insert(token);
    return symbol;
}

Stretch Outline::scope_from(int token) const {
    const int open = tokens_.open_after(token);
    if (open < 0 || !tokens_[open].is("(")) {
        return {token, open < 0 ? tokens_.size() : tokens_.end_of(open)};
    }
    // A parameter, or the variable of a loop, lasts through the block or statement that follows.
    int end = tokens_.end_of(open);
    while (end < tokens_.size() && !tokens_.is_among(end, "{ ;")) {
        end = tokens_.skip(end);
    }
    return {token, tokens_[end].is("{") ? tokens_.end_of(end) : end};
}

Owners Outline::lineage_of(std::string_view owner) const {
    Owners lineage{owner};
    for (size_t next = 0; next < lineage.size(); next++) {
        if (const auto bases = bases_.find(lineage[next]); bases != bases_.end()) {
            std::ranges::copy_if(bases->second, std::back_inserter(lineage),
                                 [&](std::string_view base) { return std::ranges::count(lineage, base) == 0; });
        }
    }
    return lineage;
}

void Outline::reach(std::string_view owner, Stretch tokens) {
    for (const std::string_view each : lineage_of(owner)) {
        reaches_.push_back({each, tokens});
    }
}

bool Outline::is_reached(std::string_view owner, int at) const {
    return std::ranges::any_of(reaches_, [&](const Reach& r) { return r.owner == owner && holds(r.tokens, at); });
}

bool Outline::is_visible(const Symbol& symbol, int at) const {
    return holds(symbol.scope, at) || (!symbol.owner.empty() && is_reached(symbol.owner, at));
}

const Symbol* Outline::find(std::string_view name, int at) const {
    const Symbol* found = nullptr;
    const auto [first, end] = by_name_.equal_range(name);
    for (auto entry = first; entry != end; ++entry) {
        // A member that is declared further down hides nothing.
        if (is_visible(*entry->second, at) && (!found || entry->second->token <= at)) {
            found = entry->second;
        }
    }
    return found;
}

std::vector<const Symbol*> Outline::visible_at(int at) const {
    std::vector<const Symbol*> visible;
    for (const Symbol& symbol : symbols_) {
        if (is_visible(symbol, at) && find(symbol.name, at) == &symbol) {
            visible.push_back(&symbol);
        }
    }
    // Those of one scope stay in the order in which they were written.
    std::ranges::stable_sort(visible, {}, [](const Symbol* symbol) { return symbol->scope.last; });
    return visible;
}

std::vector<const Symbol*> Outline::members_of(std::string_view owner) const {
    const Owners lineage = lineage_of(owner);
    std::vector<const Symbol*> members;
    for (const Symbol& symbol : symbols_) {
        if (std::ranges::count(lineage, symbol.owner) > 0) {
            members.push_back(&symbol);
        }
    }
    return members;
}

Owners Outline::libraries_at(int at) const {
    Owners libraries = libraries_;
    if (is_reached("Generator", at)) {
        libraries.insert(libraries.begin(), "Generator");
    }
    return libraries;
}

} // namespace lw::assist
