#include "engine/front/host/interpreter.h"

#include "engine/base/cancel.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

namespace lw::front {
namespace {

constexpr int64_t most_steps = 10'000'000;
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
    : builder_(builder), stop_(std::move(stop)), stack_base_(stack_position()) {
    builder.scope = &scope_;
    const auto add_namespace = [&](Scope& parent, std::string_view name, std::vector<std::string_view> libraries) {
        Scope* scope = &scopes_.emplace_back(Scope{&parent, false, {}, {}, std::move(libraries)});
        parent.declare({name}, {.is = Entity::Is::Namespace, .scope = scope});
        return scope;
    };
    // The library's names lie in a scope around the user's, so that the user may declare them again.
    Scope& library = scopes_.emplace_back(Scope{.is_local = false, .libraries = {"C"}});
    standard_ = add_namespace(library, "std", {"std", "C"});
    // The suffixes of strings always work.
    for (const std::string_view name : {"literals", "string_literals", "string_view_literals"}) {
        add_namespace(*standard_, name, {});
    }
    Scope* halide = add_namespace(library, "Halide", {""});
    add_namespace(*halide, "BoundaryConditions", {"BoundaryConditions"});
    add_namespace(*halide, "ConciseCasts", {"ConciseCasts"});
    add_namespace(*halide, "Internal", {"Internal"});
    add_namespace(*halide, "Tools", {"Tools"});
    add_namespace(*halide, "Trace", {"Trace"});
    add_namespace(*halide, "Runtime", {""});
    library.used.push_back(halide);
    global_ = scope_ = &scopes_.emplace_back(Scope{&library, false});
}

void Interpreter::run(const Syntax& syntax) {
    global_->is_local = !syntax.is_program;
    syntax_ = &syntax;
    if (syntax.includes_math_h) {
        use_standard_overloads(*global_->parent);
    }
    if (!syntax.is_program) {
        require_no_jump(execute_all(syntax.top));
        return;
    }
    for (const Statement* const& statement : syntax.top) {
        if (statement->is_declaration()) {
            execute_all({&statement, 1});
        } else {
            attempt(statement->span,
                    [&] { throw Rejection(statement->span, "this statement stands outside any function"); });
            contain(*statement);
        }
    }
}

std::optional<NamePart> Interpreter::main_arguments() const {
    const Entity main = global_->find("main");
    if (main.is != Entity::Is::Functions || main.functions[0]->declaration->parameters.size() < 2) {
        return std::nullopt;
    }
    const Name& name = main.functions[0]->declaration->parameters[1].name;
    return name.parts.empty() ? std::nullopt : std::optional(name.last());
}

bool Interpreter::run_main(const std::vector<std::string>& arguments) {
    const Entity main = global_->find("main");
    if (main.is != Entity::Is::Functions) {
        return false;
    }
    Values args;
    if (!main.functions[0]->declaration->parameters.empty()) {
        const int64_t count = std::ssize(arguments) + 1;
        const Value words = make(types_.array_of(plain_type(Kind::Text), count, false), main.span);
        words->parts.push_back(make_text(Kind::Text, "main", main.span).object);
        for (const std::string& argument : arguments) {
            words->parts.push_back(make_text(Kind::Text, argument, main.span).object);
        }
        args = {make_number(int_type(), Scalar::from_int(Type::index(), count), main.span), words};
    }
    call_best({.name = {"main", main.span}, .functions = main.functions}, args, {});
    return true;
}

void Interpreter::spend(Span span, int64_t steps) {
    constexpr int64_t between_looks = 1024;
    const int64_t before = std::exchange(steps_, steps_ + std::min(steps, most_steps));
    if (before / between_looks != steps_ / between_looks || before == 0) {
        throw_if_stopped(stop_);
    }
    if (steps_ > most_steps) {
        throw Fatal(placed(span), "the host code is still running after {} million steps; does a loop never end?",
                    most_steps / 1'000'000);
    }
    if (live_objects_ > most_objects) {
        throw Fatal(placed(span), "the host code holds more than {} objects", most_objects);
    }
    if (stack_base_ - stack_position() > most_stack_bytes) {
        throw Fatal(placed(span), "the host code is nested too deeply; does a function call itself without end?");
    }
}

} // namespace lw::front
