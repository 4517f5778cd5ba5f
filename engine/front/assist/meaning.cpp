#include "engine/front/assist/meaning.h"

#include <algorithm>
#include <charconv>

namespace lw::assist {
namespace {

/// Chains and aliases are followed by recursion, and a text may hold any number of them.
constexpr int longest_chain = 200;

/// The last token of what is called by the bracket at `open`, before any template arguments.
int callee_before(const Tokens& tokens, int open) {
    if (!tokens[open - 1].is(">")) {
        return open - 1;
    }
    int at = open - 2;
    while (tokens.is_word(at) || tokens.is_among(at, ":: ,") || tokens[at].kind == Token::Kind::Number) {
        at--;
    }
    return tokens[at].is("<") ? at - 1 : -1;
}

class Reader {
public:
    explicit Reader(const Outline& outline) : outline_(outline), tokens_(outline.tokens()) {}

    Meaning read(int last) {
        if (++steps_ > longest_chain) {
            return {};
        }
        if (tokens_.is_word(last)) {
            return read_name(last);
        }
        const int open = tokens_.is_among(last, ") ]") ? tokens_.start_of(last) : -1;
        if (open < 0) {
            return {};
        }
        return tokens_[last].is(")") ? read_call(open, last) : read_element(open, last);
    }

private:
    Meaning read_name(int at) {
        const std::string_view name = tokens_[at].text;
        if (tokens_[at - 1].is("::")) {
            return member(tokens_[at - 2].text, owners_after(tokens_[at - 2].text), name, {});
        }
        if (tokens_.is_among(at - 1, ". ->") && !tokens_[at - 2].is("this")) {
            const Meaning object = read(at - 2);
            return object.type ? member(object.type->name, object.type->owners, name, object) : Meaning();
        }
        const Symbol* symbol = outline_.find(name, at);
        return symbol ? of_symbol(*symbol) : of_rows(rows_named(outline_.libraries_at(at), name), {});
    }

    Meaning member(std::string_view owner, const Owners& owners, std::string_view name, const Meaning& object) {
        for (const Symbol* symbol : outline_.members_of(owner)) {
            if (symbol->name == name && !owner.empty()) {
                return of_symbol(*symbol);
            }
        }
        return of_rows(rows_named(owners, name), object);
    }

    static Meaning of_rows(Rows rows, const Meaning& object) {
        if (rows.empty()) {
            return {};
        }
        const ApiEntry& row = *rows[0];
        const HostType* type = is_called(row) ? object.type : row.make_type ? nullptr : result_of(row, object.type);
        return {.type = type, .stage = object.stage, .rows = std::move(rows)};
    }

    Meaning of_symbol(const Symbol& symbol) {
        Meaning meaning{.stage = {std::string(symbol.name)}, .symbol = &symbol};
        if (symbol.kind != Symbol::Kind::Variable) {
            return meaning;
        }
        meaning.type = symbol.type;
        const bool needs_initializer = !symbol.type || symbol.type->is(HostType::Kind::Stage) ||
                                       (is_func(symbol.type) && symbol.is_element_of_initializer);
        if (needs_initializer && symbol.initializer.last >= 0) {
            const Meaning source = read_initializer(symbol);
            meaning.type = symbol.type ? symbol.type : source.type;
            meaning.stage = source.stage.func.empty() ? meaning.stage : source.stage;
        }
        return meaning;
    }

    /// The variable of a loop over a list stands for the first of the list.
    Meaning read_initializer(const Symbol& symbol) {
        const auto [first, last] = symbol.initializer;
        if (!symbol.is_element_of_initializer) {
            return read(last);
        }
        if (tokens_[first].is("{")) {
            return read(tokens_.arguments(first, last)[0].last);
        }
        return {element_of(read(last).type)};
    }

    Meaning read_element(int open, int close) {
        const Meaning whole = read(open - 1);
        if (!whole.type) {
            return {};
        }
        const StageName stage{whole.stage.func + tokens_.text_of({open, close})};
        if (whole.type->is(HostType::Kind::RDom)) {
            return {front::type_named("RVar")};
        }
        const HostType* element = element_of(whole.type);
        if (whole.type->is(HostType::Kind::Map) && element->is(HostType::Kind::Pair)) {
            return {element->arguments.back(), stage};
        }
        return {element ? element : front::type_named("Expr"), stage};
    }

    Meaning read_call(int open, int close) {
        const int last = callee_before(tokens_, open);
        if ((!tokens_.is_word(last) && !tokens_.is_among(last, ") ]")) || tokens_[last].is("return")) {
            return read(close - 1);
        }
        const Meaning callee = read(last);
        if (callee.symbol && callee.symbol->kind != Symbol::Kind::Variable) {
            return {callee.symbol->type};
        }
        if (callee.rows.empty()) {
            return {callee.type ? front::type_named("Expr") : nullptr};
        }
        const ApiEntry& row = *callee.rows[0];
        if (row.make_type) {
            return {front::type_named(row.name), row.name == "Func" ? read(close - 1).stage : StageName()};
        }
        return {result_of(row, callee.type), stage_after(row.name, callee.stage, open, close)};
    }

    StageName stage_after(std::string_view call, StageName stage, int open, int close) const {
        const std::string arguments = tokens_.text_of({open + 1, close - 1});
        if (call == "update") {
            int index = arguments.empty() ? 0 : -2;
            std::from_chars(arguments.data(), arguments.data() + arguments.size(), index);
            stage.number = std::min(index, longest_chain) + 1;
        } else if (call == "specialize") {
            stage.variant += arguments + ";";
        } else if (call == "in" || call == "clone_in") {
            stage.func += "." + std::string(call) + "(" + arguments + ")";
        } else if (call == "rfactor") {
            return {};
        }
        return stage;
    }

    const Outline& outline_;
    const Tokens& tokens_;
    int steps_ = 0;
};

/// Marks the parameter that the last argument is for. False if there is none, or if an argument cannot be its own.
bool fit(Usage& usage, const std::vector<Stretch>& arguments, const Outline& outline) {
    const int count = static_cast<int>(usage.parameters.size());
    const bool is_variadic = count > 0 && usage.parameters.back().find("...") != std::string::npos;
    const int given = static_cast<int>(arguments.size());
    usage.active = std::min(given, count) - 1;
    for (int index = 0; index < std::min(given, count); index++) {
        const auto [first, last] = arguments[index];
        const std::string_view type = element_type_in(usage.parameters[index]);
        const HostType* actual = index < given - 1 ? meaning_at(outline, last).type : nullptr;
        const bool is_list = usage.parameters[index].starts_with("vector<");
        const bool wants_var = is_listed(type, "Var RVar VarOrRVar") && !is_list;
        const bool is_no_name = first <= last && !outline.tokens().is_word(first);
        const bool is_no_level = actual && std::ranges::count(actual->owners, "Stage") > 0;
        if ((wants_var && is_no_name) || (is_list && is_var(actual)) || (type == "LoopLevel" && is_no_level)) {
            return false;
        }
    }
    return given <= std::max(count, 1) || is_variadic;
}

std::vector<Usage> usages_of_callee(const Outline& outline, const Meaning& callee, int name) {
    const Symbol* symbol = callee.symbol;
    if (symbol && symbol->kind == Symbol::Kind::Function) {
        return symbol->token == name ? std::vector<Usage>() : std::vector{usage_of(outline, *symbol)};
    }
    Rows rows = callee.rows;
    const HostType* made = symbol && symbol->token == name ? symbol->type : nullptr;
    if (!rows.empty() && rows[0]->make_type) {
        made = front::type_named(rows[0]->name);
    }
    std::vector<Usage> usages;
    for (const ApiEntry* row : made ? constructors_of(*made) : rows) {
        if (is_called(*row)) {
            usages.push_back(usage_of(*row));
            usages.back().head = made ? made->name : usages.back().head;
        }
    }
    return usages;
}

} // namespace

Meaning meaning_at(const Outline& outline, int last) {
    return Reader(outline).read(last);
}

bool is_func(const HostType* type) {
    return type && std::ranges::count(type->owners, "Func") > 0;
}

bool is_var(const HostType* type) {
    return type && is_listed(type->name, "Var RVar VarOrRVar");
}

Owners owners_after(std::string_view qualifier) {
    if (qualifier == "std") {
        return {"std", "C"};
    }
    return {qualifier == "Halide" ? "" : qualifier};
}

Usage usage_of(const Outline& outline, const Symbol& symbol) {
    const Tokens& tokens = outline.tokens();
    const std::string type = tokens.text_of(symbol.written_type);
    Usage usage{.head = type + (type.empty() || type.ends_with(" &") ? "" : " ") + std::string(symbol.name)};
    if (symbol.kind == Symbol::Kind::Function && symbol.bracket >= 0) {
        usage.is_called = true;
        for (const Stretch parameter : tokens.arguments(symbol.bracket, tokens.end_of(symbol.bracket))) {
            if (parameter.first <= parameter.last) {
                usage.parameters.push_back(tokens.text_of(parameter));
            }
        }
        return usage;
    }
    constexpr int longest_shown = 24;
    const int last = symbol.bracket >= 0 ? tokens.skip(symbol.bracket) - 1 : symbol.initializer.last;
    if (last > symbol.token && last - symbol.token <= longest_shown) {
        usage.head += (tokens[symbol.token + 1].follows_space ? " " : "") + tokens.text_of({symbol.token + 1, last});
    }
    return usage;
}

std::optional<OpenCall> call_after(const Outline& outline, int token) {
    const Tokens& tokens = outline.tokens();
    int open = tokens.open_after(token);
    while (tokens.opens_list(open) || tokens[open].is("[")) {
        open = tokens.open_after(open - 1);
    }
    const int name = open < 0 ? -1 : callee_before(tokens, open);
    if (!tokens.is_word(name) || (tokens[open].is("{") && !outline.is_being_named(name))) {
        return std::nullopt;
    }
    OpenCall call{name, meaning_at(outline, name), tokens.arguments(open, token + 1)};
    const std::vector<Usage> all = usages_of_callee(outline, call.callee, name);
    for (Usage usage : all) {
        if (fit(usage, call.arguments, outline)) {
            call.usages.push_back(std::move(usage));
        }
    }
    // Whoever has typed too much needs the help most.
    call.usages = call.usages.empty() ? all : call.usages;
    std::ranges::stable_partition(call.usages, [](const Usage& usage) { return usage.active >= 0; });
    return call;
}

} // namespace lw::assist
