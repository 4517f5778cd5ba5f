#include "engine/front/assist/help.h"
#include "engine/front/assist/loops.h"

#include <algorithm>
#include <cctype>

namespace lw::assist {
namespace {

/// Fewer letters than this match too much to be worth an interruption.
constexpr size_t letters_to_offer = 2;
constexpr int worst_rank = 3;

bool same_letter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Whether each letter goes on from the last or starts a word of the name, as `cro` does in `compute_root`.
bool matches_by_words(std::string_view typed, std::string_view name, size_t from) {
    for (size_t at = from; !typed.empty() && at < name.size(); at++) {
        const bool starts_word = at == from || name[at - 1] == '_' || name[at - 1] == ':' ||
                                 std::isupper(static_cast<unsigned char>(name[at])) != 0;
        if (starts_word && same_letter(typed[0], name[at]) && matches_by_words(typed.substr(1), name, at + 1)) {
            return true;
        }
    }
    return typed.empty();
}

/// The lower the better.
std::optional<int> match_rank(std::string_view typed, std::string_view name) {
    if (name.starts_with(typed)) {
        return name.size() == typed.size() ? 0 : 1;
    }
    if (name.size() >= typed.size() && std::ranges::equal(typed, name.substr(0, typed.size()), same_letter)) {
        return 2;
    }
    // The search takes a time that grows fast with the length, and nobody abbreviates at length.
    constexpr size_t longest_abbreviation = 10;
    return typed.size() <= longest_abbreviation && matches_by_words(typed, name, 0) ? std::optional(worst_rank)
                                                                                    : std::nullopt;
}

/// Whether an argument of a directive names a loop that the directive makes.
bool names_new_loop(std::string_view directive, size_t argument, bool takes_lists) {
    if (directive == "fuse" || (directive == "tile" && !takes_lists)) {
        return argument >= 2;
    }
    return is_listed(directive, "split rename tile rfactor") && argument >= 1;
}

class Completer {
public:
    Completer(std::string_view text, uint32_t offset, const Facts& facts)
        : outline_(text), tokens_(outline_.tokens()), facts_(facts), offset_(offset), result_{offset, offset} {
        previous_ = tokens_.before(offset);
        if (const Token& word = tokens_[previous_]; word.kind == Token::Kind::Word && offset <= word.span.end) {
            result_ = {word.span.begin, word.span.end};
            typed_ = word.text.substr(0, offset - word.span.begin);
            previous_--;
        }
    }

    Completions run(Asked asked) {
        if (!tokens_.is_code(offset_) || (!typed_.empty() && outline_.is_being_named(previous_ + 1))) {
            return result_;
        }
        if (tokens_[previous_].is("::")) {
            offer_qualified(tokens_[previous_ - 1].text);
        } else if (tokens_.is_among(previous_, ". ->") && !tokens_[previous_ - 1].is("this")) {
            offer_members(meaning_at(outline_, previous_ - 1));
        } else {
            const bool only_loops = offer_for_argument() && !offers_.empty();
            // What the parameter takes comes before a name that merely matches better.
            for (Offer& expected : offers_) {
                expected.rank -= worst_rank + 1;
            }
            if (!only_loops && (asked == Asked::Expressly || typed_.size() >= letters_to_offer)) {
                offer_names_in_scope();
            }
        }
        std::ranges::stable_sort(offers_, {}, &Offer::rank);
        for (Offer& offer : offers_) {
            result_.items.push_back(std::move(offer.completion));
        }
        // A name that is complete needs no list.
        if (asked == Asked::ByTyping && !result_.items.empty() && result_.items[0].name == typed_ &&
            (result_.items.size() == 1 || !result_.items[1].name.starts_with(typed_))) {
            result_.items.clear();
        }
        return std::move(result_);
    }

private:
    struct Offer {
        int rank = 0;
        Completion completion;
    };

    /// Null if it does not match what has been typed, or is on offer already. The first offers come first.
    Completion* offer(Completion::Kind kind, std::string_view name) {
        const std::optional<int> rank = match_rank(typed_, name);
        if (!rank || !offered_.emplace(name).second) {
            return nullptr;
        }
        return &offers_.emplace_back(Offer{*rank, {.kind = kind, .name = std::string(name)}}).completion;
    }

    void offer_symbol(const Symbol& symbol) {
        using Kind = Completion::Kind;
        const bool is_variable = symbol.kind == Symbol::Kind::Variable;
        const Kind kind = is_variable && is_func(symbol.type)     ? Kind::Func
                          : is_variable && is_var(symbol.type)    ? Kind::Var
                          : is_variable                           ? Kind::Variable
                          : symbol.kind == Symbol::Kind::Function ? Kind::Function
                          : symbol.kind == Symbol::Kind::Constant ? Kind::Constant
                                                                  : Kind::Type;
        if (Completion* made = offer(kind, symbol.name)) {
            made->detail = tokens_.text_of(symbol.written_type);
            made->usages = describe(outline_, symbol, facts_);
            made->suffix = kind != Kind::Function ? "" : made->usages[0].parameters.empty() ? "()" : "(";
        }
    }

    void offer_row(const ApiEntry& row, const Owners& owners, const std::string& qualifier = {}) {
        using Kind = Completion::Kind;
        if (only_refuses(row) || row.name == row.owner || row.name.starts_with("operator") ||
            row.name.starts_with("__")) {
            return;
        }
        const Kind kind = is_directive(row)           ? Kind::Directive
                          : is_called(row)            ? Kind::Function
                          : row.make_type             ? Kind::Type
                          : row.parameters == "field" ? Kind::Variable
                                                      : Kind::Constant;
        Completion* made = offer(kind, qualifier + std::string(row.name));
        if (!made) {
            return;
        }
        for (const ApiEntry* overload : rows_named(owners, row.name)) {
            made->usages.push_back(usage_of(*overload));
        }
        if (is_called(row)) {
            const bool has_parameters =
                std::ranges::any_of(made->usages, [](const Usage& usage) { return !usage.parameters.empty(); });
            made->suffix = row.parameters.starts_with("<T>") ? "<" : has_parameters ? "(" : "()";
            made->detail = parameter_names(usage_of(row));
        }
    }

    /// `(old, outer, inner, factor)`, without those that have defaults.
    static std::string parameter_names(Usage usage) {
        std::erase_if(usage.parameters, [](const std::string& each) { return each.find('=') != std::string::npos; });
        for (std::string& parameter : usage.parameters) {
            parameter =
                parameter.substr(parameter.rfind(' ') + 1) + (parameter.find("...") < parameter.size() ? "…" : "");
        }
        usage.head.clear();
        return usage.text();
    }

    template <typename Predicate>
    void offer_rows(const Owners& owners, Predicate wanted, const std::string& qualifier = {}) {
        for (const ApiEntry* row : front::api_rows()) {
            if (std::ranges::count(owners, row->owner) > 0 && wanted(*row)) {
                offer_row(*row, owners, qualifier);
            }
        }
    }

    void offer_namespaces() {
        for (const std::string_view name : {"BoundaryConditions", "ConciseCasts"}) {
            if (Completion* made = offer(Completion::Kind::Type, name)) {
                made->suffix = "::";
                made->detail = "namespace";
            }
        }
    }

    void offer_members(const Meaning& object) {
        const bool ran_as_func = !object.type && object.symbol && !funcs_called(facts_, object.symbol->name).empty();
        const HostType* type = ran_as_func ? front::type_named("Func") : object.type;
        if (!type) {
            return;
        }
        for (const Symbol* member : outline_.members_of(type->name)) {
            offer_symbol(*member);
        }
        offer_rows(type->owners, [](const ApiEntry& row) { return is_directive(row) || row.parameters == "field"; });
        offer_rows(type->owners, [](const ApiEntry& row) { return !is_static(row); });
    }

    void offer_qualified(std::string_view qualifier) {
        if (qualifier.empty()) {
            return;
        }
        for (const Symbol* member : outline_.members_of(qualifier)) {
            offer_symbol(*member);
        }
        const bool is_class = front::type_named(qualifier) != nullptr;
        offer_rows(owners_after(qualifier), [&](const ApiEntry& row) { return !is_class || is_static(row); });
        if (qualifier == "Halide") {
            offer_namespaces();
        } else if (qualifier == "std") {
            for (const std::string& name : names_in(qualifier)) {
                offer(Completion::Kind::Function, name);
            }
        }
    }

    void offer_names_in_scope() {
        for (const Symbol* symbol : outline_.visible_at(previous_ + 1)) {
            offer_symbol(*symbol);
        }
        for (const std::string_view library : outline_.libraries_at(previous_)) {
            offer_rows({library}, [](const ApiEntry&) { return true; });
        }
        offer_namespaces();
        for (const std::string_view number : pieces_of("uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t "
                                                       "int64_t int float double bool",
                                                       " ")) {
            offer(Completion::Kind::Type, number);
        }
    }

    /// Offers what the parameter at the cursor takes. True if nothing else could stand there.
    bool offer_for_argument() {
        const std::optional<OpenCall> call = call_after(outline_, previous_);
        if (!call || !tokens_.is_among(previous_, "( , {")) {
            return false;
        }
        bool takes_only_loops = !call->usages.empty();
        for (const Usage& usage : call->usages) {
            const std::string_view type = usage.active < 0 ? "" : element_type_in(usage.parameters[usage.active]);
            const HostType* host_type = front::type_named(type);
            takes_only_loops = takes_only_loops && is_var(host_type) &&
                               (tokens_[previous_].is("{") || !usage.parameters[usage.active].starts_with("vector<"));
            if (is_var(host_type)) {
                offer_loops(*call, usage);
            } else if (type == "Func" || type == "Stage") {
                offer_funcs(call->callee.stage.func);
            } else if (host_type && host_type->is(HostType::Kind::Enum) && !host_type->owners.empty()) {
                const auto is_enumerator = [](const ApiEntry& row) { return is_static(row) && !is_called(row); };
                offer_rows(host_type->owners, is_enumerator, std::string(host_type->owners[0]) + "::");
            }
        }
        return takes_only_loops;
    }

    void offer_funcs(std::string_view except) {
        for (const Symbol* symbol : outline_.visible_at(previous_)) {
            if (symbol->kind == Symbol::Kind::Variable && is_func(symbol->type) && symbol->name != except) {
                offer_symbol(*symbol);
            }
        }
    }

    /// The loops among which an argument chooses: the stage's own, its Func's dimensions, or a level's.
    std::vector<NamedLoop> loops_for(const OpenCall& call, const Usage& usage) const {
        const std::string_view before = usage.active > 0 ? element_type_in(usage.parameters[usage.active - 1]) : "";
        if (!is_listed(before, "Func Stage") || tokens_[call.name].is("prefetch")) {
            const bool is_dimension =
                element_type_in(usage.parameters[usage.active]) == "Var" && is_func(call.callee.type);
            return loops_of(outline_, facts_, call.callee.stage, previous_,
                            is_dimension ? Directives::None : Directives::BeforeCursor);
        }
        StageName stage = meaning_at(outline_, call.arguments[usage.active - 1].last).stage;
        std::vector<NamedLoop> loops = loops_of(outline_, facts_, stage, previous_, Directives::All);
        // A level of a Func may be a loop of any of its definitions.
        for (size_t known = 0; before == "Func" && known < loops.size();) {
            known = loops.size();
            stage.number++;
            std::ranges::move(loops_of(outline_, facts_, stage, previous_, Directives::All), std::back_inserter(loops));
        }
        return loops;
    }

    void offer_loops(const OpenCall& call, const Usage& usage) {
        const std::vector<NamedLoop> loops = loops_for(call, usage);
        const std::string_view directive = tokens_[call.name].text;
        const bool is_new = names_new_loop(directive, usage.active, usage.parameters[0].starts_with("vector<"));
        std::set<std::string> taken = directive == "prefetch" ? std::set<std::string>() : names_given_to(call);
        for (const NamedLoop& loop : loops) {
            if (is_new) {
                taken.insert(loop.name);
            } else if (Completion* made =
                           taken.contains(loop.name) ? nullptr : offer(Completion::Kind::Loop, loop.name)) {
                made->detail = loop.origin;
            }
        }
        if (is_listed(directive, "compute_at store_at hoist_storage LoopLevel") && !loops.empty()) {
            if (Completion* made = offer(Completion::Kind::Loop, "Var::outermost()")) {
                made->detail = "round them all";
            }
        }
        if (is_new || loops.empty()) {
            for (const Symbol* symbol : outline_.visible_at(previous_)) {
                if (is_var(symbol->type) && !taken.contains(std::string(symbol->name))) {
                    offer_symbol(*symbol);
                }
            }
        }
        if (is_new && directive == "split") {
            const std::string old = tokens_.text_of(call.arguments[0]);
            if (Completion* made = offer(Completion::Kind::Loop, old)) {
                made->detail = "keeps its name";
            }
        }
    }

    std::set<std::string> names_given_to(const OpenCall& call) const {
        std::set<std::string> names;
        for (const Stretch argument : call.arguments) {
            const bool is_list = tokens_[argument.first].is("{") && argument.first <= argument.last;
            const int end = is_list ? std::min(tokens_.end_of(argument.first), previous_ + 1) : 0;
            for (const Stretch part : is_list ? tokens_.arguments(argument.first, end) : std::vector{argument}) {
                names.insert(tokens_.text_of(part));
            }
        }
        return names;
    }

    Outline outline_;
    const Tokens& tokens_;
    const Facts& facts_;
    uint32_t offset_;
    Completions result_;
    /// The token before the word at the cursor, and as much of that word as lies before the cursor.
    int previous_ = 0;
    std::string_view typed_;
    std::vector<Offer> offers_;
    std::set<std::string> offered_;
};

} // namespace

Completions complete(std::string_view text, uint32_t offset, const Facts& facts, Asked asked) {
    return Completer(text, offset, facts).run(asked);
}

} // namespace lw::assist
