#include "engine/front/host/interpreter.h"

#include "engine/base/cancel.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int64_t first_budget = 10'000'000;
constexpr int most_objects = 1'000'000;
/// Measured, not counted in calls, because one call takes more or less stack with the depth of its expressions.
constexpr ptrdiff_t most_stack_bytes = 1'500'000;

const char* stack_position() {
    return static_cast<const char*>(__builtin_frame_address(0));
}

/// The functions that C has too come to mean those of namespace `std`.
void use_standard_overloads(Scope& library) {
    for (const ApiEntry* row : api_rows()) {
        if (row->owner == "std" && row->run && find_api(library.libraries, row->name)) {
            library.names[row->name] = {.is = Entity::Is::Library, .api = find_api({&row->owner, 1}, row->name)};
        }
    }
}

} // namespace

Interpreter::Interpreter(Builder& builder, std::stop_token stop)
    : builder_(builder), stop_(std::move(stop)), stack_base_(stack_position()), most_steps_(first_budget) {
    builder.scope = &scope_;
    standard_ = &scopes_.emplace_back(Scope{.is_local = false, .libraries = {"std", "C"}});
    // The suffixes of strings always work.
    for (const std::string_view name : {"literals", "string_literals", "string_view_literals"}) {
        add_namespace(*standard_, name);
    }
}

Scope* Interpreter::add_namespace(Scope& parent, std::string_view name, std::vector<std::string_view> libraries) {
    Scope* scope = &scopes_.emplace_back(Scope{&parent, false, {}, {}, std::move(libraries)});
    parent.declare({name}, {.is = Entity::Is::Namespace, .scope = scope});
    if (parent.unit >= 0) {
        scope->unit = parent.unit;
        scope->path = units_[parent.unit]
                          .namespaces.insert_or_assign(fmt::format("{}{}::", parent.path, name), scope)
                          .first->first;
    }
    return scope;
}

Scope* Interpreter::add_unit(const Unit& unit, bool is_sought) {
    // The library's names lie in a scope around the user's, so that the user may declare them again.
    Scope& library = scopes_.emplace_back(Scope{.is_local = false, .libraries = {"C"}});
    Scope* global = &scopes_.emplace_back(
        Scope{.parent = &library, .is_local = false, .path = "::", .unit = static_cast<int>(units_.size())});
    units_.push_back({&unit, {{"::", global}}, is_sought});
    Scope* halide = add_namespace(*global, "Halide", {""});
    for (const std::string_view name : {"BoundaryConditions", "ConciseCasts", "Internal", "Tools", "Trace"}) {
        add_namespace(*halide, name, {name});
    }
    add_namespace(*halide, "Runtime", {""});
    library.names = std::exchange(global->names, {});
    library.declare({"std"}, {.is = Entity::Is::Namespace, .scope = standard_});
    library.used.push_back(halide);
    if (unit.includes_math_h) {
        use_standard_overloads(library);
    }
    return global;
}

void Interpreter::run_declarations(const Statements& list) {
    for (const Statement* const& statement : list) {
        if (statement->is_declaration()) {
            execute_all({&statement, 1});
        } else {
            attempt(statement->span,
                    [&] { throw Rejection(statement->span, "this statement stands outside any function"); });
            contain(*statement);
        }
    }
}

void Interpreter::run_needed(const Unit& unit, Scope& global) {
    for (const Unit* needed : unit.needs) {
        run_unit(*needed);
        if (needed == &unit) {
            continue;
        }
        // The names of the namespaces that are opened here are views of these paths.
        const RunningUnit& other = *std::ranges::find(units_, needed, &RunningUnit::syntax);
        for (const auto& [path, scope] : other.namespaces) {
            for (const auto& [name, entity] : scope->names) {
                // A stub is the only type in the user's namespaces that has no place in the text.
                if (entity.is == Entity::Is::Type && !entity.span) {
                    open_path(global, path)->names.emplace(name, entity);
                }
            }
        }
    }
}

Scope* Interpreter::open_path(Scope& global, std::string_view path) {
    Scope* scope = &global;
    for (size_t at = 2; at < path.size(); at = path.find("::", at) + 2) {
        const size_t end = path.find("::", at);
        const auto& known = units_[global.unit].namespaces;
        const auto found = known.find(path.substr(0, end + 2));
        scope = found != known.end() ? found->second : add_namespace(*scope, path.substr(at, end - at));
    }
    return scope;
}

void Interpreter::run_unit(const Unit& unit, bool is_sought) {
    if (std::ranges::count(units_, &unit, &RunningUnit::syntax) != 0) {
        return;
    }
    Scope* global = add_unit(unit, is_sought);
    run_needed(unit, *global);
    const Temporarily in_unit(scope_, global);
    const Temporarily as_unit(unit_, global->unit);
    const Temporarily at_top(frame_, &top_frame_);
    const Temporarily named(in_unnamed_namespace_, false);
    const Temporarily untried(open_tries_, 0);
    run_declarations(unit.top);
}

void Interpreter::run(const Syntax& syntax) {
    syntax_ = &syntax;
    global_ = scope_ = add_unit(syntax, false);
    global_->is_local = !syntax.is_program;
    // The parts of the library that are written in C++ may name Halide's.
    standard_->parent = global_->parent;
    const size_t given = syntax.further.size();
    run_needed(syntax, *global_);
    const ptrdiff_t foreign = std::ssize(generators_);
    if (syntax.is_program) {
        run_declarations(syntax.top);
    } else {
        require_no_jump(execute_all(syntax.top));
    }
    std::ranges::rotate(generators_, generators_.begin() + foreign);
    for (size_t i = 0; i < given; i++) {
        run_unit(syntax.further[i]);
    }
}

Entity Interpreter::find_main() const {
    const std::vector<const Entity*> others = declared_elsewhere(*global_, "main");
    return global_->names.contains("main") || others.empty() ? global_->find("main") : *others[0];
}

std::optional<NamePart> Interpreter::main_arguments() const {
    const Entity main = find_main();
    if (main.is != Entity::Is::Functions || main.functions[0]->declaration->parameters.size() < 2) {
        return std::nullopt;
    }
    const Name& name = main.functions[0]->declaration->parameters[1].name;
    return name.parts.empty() ? std::nullopt : std::optional(name.last());
}

bool Interpreter::run_main(const std::vector<std::string>& arguments) {
    const Entity main = find_main();
    if (main.is != Entity::Is::Functions) {
        return false;
    }
    Values args;
    if (!main.functions[0]->declaration->parameters.empty()) {
        Values words{make_text(Kind::Text, "main", main.span)};
        for (const std::string& argument : arguments) {
            words.push_back(make_text(Kind::Text, argument, main.span));
        }
        const Inner inner(*this, main.functions[0]->scope);
        const HostType* list = concrete_type(*main.functions[0]->declaration->parameters.back().type);
        const HostType* word = list->is(Kind::Pointer) ? list->element() : plain_type(Kind::Text);
        args = {make_number(int_type(), Scalar::from_int(Type::index(), std::ssize(words)), main.span),
                fill_aggregate(types_.array_of(word, std::ssize(words) + 1, false), words, main.span)};
    }
    call_best({.name = {"main", main.span}, .functions = main.functions}, args, {});
    return true;
}

void Interpreter::allow_more_steps(int64_t steps) {
    constexpr int64_t most_ever = INT64_MAX / 4;
    most_steps_ = std::min(most_steps_ + std::clamp<int64_t>(steps, 0, most_ever), most_ever);
}

void Interpreter::spend(Span span, int64_t steps) {
    // Steps also pay for memory, so however high the budget is, no single operation may take more than the first one.
    steps_ += steps < first_budget ? steps : most_steps_;
    if (steps_ >= next_look_ || live_objects_ > most_objects || stack_base_ - stack_position() > most_stack_bytes) {
        check_limits(span);
    }
}

void Interpreter::check_limits(Span span) {
    constexpr int64_t between_looks = 1024;
    next_look_ = std::min(steps_ + between_looks, most_steps_ + 1);
    throw_if_stopped(stop_);
    if (steps_ > most_steps_) {
        throw Fatal(placed(span), "the host code is still running after {} million steps; does a loop never end?",
                    most_steps_ / 1'000'000);
    }
    if (live_objects_ + closures_.size() + scopes_.size() + classes_.size() > most_objects) {
        throw Fatal(placed(span), "the host code holds more than {} objects", most_objects);
    }
    if (stack_base_ - stack_position() > most_stack_bytes) {
        throw Fatal(placed(span), "the host code is nested too deeply; does a function call itself without end?");
    }
}

} // namespace lw::front
