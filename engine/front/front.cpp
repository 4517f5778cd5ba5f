#include "engine/front/front.h"

#include "engine/front/edit/script/transcript.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/host/untaken.h"
#include "engine/front/library/api.h"
#include "engine/front/library/generators/registration.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/syntax/project_syntax.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace lw {
namespace {

using front::Builder;
using front::Interpreter;

/// A program often works out in plain C++ what its pipelines should give.
constexpr int64_t further_steps_for_main = 40'000'000;

/// For errors of the document as a whole.
constexpr Span start_of_document{FileId{0}, 0, 0};

Rejection no_such_pipeline(int wanted, size_t count) {
    return {{}, "there is no pipeline {}: the document has {}", wanted, count};
}

Interpreter::Registered chosen_generator(const Interpreter& interpreter, const Builder& builder) {
    const FrontRequest& request = builder.request;
    const std::vector<std::string>& names = builder.result.generators;
    const size_t index = request.generator.empty() ? std::max(request.pipeline, 1) - 1
                                                   : std::ranges::find(names, request.generator) - names.begin();
    if (index < names.size()) {
        return front::registered_generators(interpreter, builder)[index];
    }
    std::string list;
    for (const std::string& name : names) {
        list.append(list.empty() ? "" : ", ").append(name);
    }
    throw Rejection({}, "no generator is registered as '{}'; the document has {}", request.generator,
                    list.empty() ? "none" : list);
}

void run_generator(Interpreter& interpreter, Builder& builder) {
    builder.program.is_in_generator = true;
    const auto& [type, name] = chosen_generator(interpreter, builder);
    front::build_generator(interpreter, builder, type, std::string(name.text), name.span);
}

/// Offers their binding if the program looks at them. A word may stand in double quotes.
std::vector<std::string> program_arguments(const Interpreter& interpreter, Builder& builder) {
    const std::optional<front::NamePart> parameter = interpreter.main_arguments();
    if (!parameter || !parameter->span) {
        return {};
    }
    const auto bound = builder.request.bindings.find(std::string(program_arguments_name));
    const std::string line = bound == builder.request.bindings.end() ? "" : bound->second;
    const std::string& text = builder.result.sources[parameter->span.file].text();
    if (!line.empty() || text.find(parameter->text, parameter->span.end) != std::string::npos) {
        builder.result.generator_params.push_back({.name = std::string(program_arguments_name),
                                                   .kind = GeneratorParamInfo::Kind::Text,
                                                   .value = line,
                                                   .span = parameter->span});
    }
    std::vector<std::string> words;
    std::istringstream rest(line);
    for (std::string word; rest >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

/// For a sketch or a `main` that ran to its end.
void take_last_func(const Interpreter& interpreter, Builder& builder) {
    const int wanted = std::max(builder.request.pipeline, 1);
    if (builder.program.pipelines_passed() > 0 || wanted > 1) {
        throw no_such_pipeline(wanted, std::max(builder.program.pipelines_passed(), 1));
    }
    if (const FuncId func = builder.last_unconsumed()) {
        builder.program.stop_at({func});
    }
    if (const front::NamePart* generator = interpreter.first_generator_class()) {
        throw Rejection(generator->span, "the generator '{}' is never registered", generator->text)
            .note({}, fmt::format("add HALIDE_REGISTER_GENERATOR({}, name) after its class", generator->text));
    }
    if (!builder.result.generator_params.empty()) {
        const GeneratorParamInfo& arguments = builder.result.generator_params.front();
        throw Rejection(arguments.span, "there is no pipeline here: the program ends before it reaches one")
            .note({}, fmt::format("if it needs arguments, bind them as {}=\"FIRST SECOND\"", arguments.name));
    }
    throw Rejection(start_of_document, "there is no pipeline here yet: define a Func, or register a generator");
}

void interpret(const front::Syntax& syntax, Builder& builder) {
    Interpreter interpreter(builder, builder.request.stop);
    const front::HostLifetime lifetime(builder.interface());
    try {
        interpreter.run(syntax);
        for (const Interpreter::Registered& generator : front::registered_generators(interpreter, builder)) {
            builder.result.generators.emplace_back(generator.name.text);
        }
        if (std::max(builder.request.pipeline, 1) <= std::ssize(builder.result.generators) ||
            !builder.request.generator.empty()) {
            run_generator(interpreter, builder);
            return;
        }
        interpreter.allow_more_steps(syntax.is_program ? further_steps_for_main : 0);
        interpreter.run_main(program_arguments(interpreter, builder));
        builder.result.has_ended = !builder.result.diagnostics.has_errors();
        take_last_func(interpreter, builder);
    } catch (const front::PipelineReached&) {
        return;
    } catch (Rejection& rejection) {
        // After an error, whatever ends the run may follow from it.
        if (!builder.result.diagnostics.has_errors()) {
            builder.add_call_chain(rejection.diagnostic);
            throw;
        }
    }
}

/// In the order of the text, whichever step found them.
void sort_diagnostics(Diagnostics& diagnostics) {
    std::vector<Diagnostic> all = diagnostics.all();
    std::ranges::stable_sort(all, {}, [](const Diagnostic& d) { return std::pair(d.span.file.index, d.span.begin); });
    diagnostics = {};
    for (Diagnostic& diagnostic : all) {
        diagnostics.add(std::move(diagnostic));
    }
}

} // namespace

FrontResult read_document(const FrontRequest& request) {
    FrontResult result;
    try {
        front::Syntax own_syntax;
        front::Syntax& syntax = request.transcript ? request.transcript->syntax : own_syntax;
        front::read_syntax(request, front::is_library_type, result.sources, syntax);
        for (const Diagnostic& error : syntax.errors) {
            result.diagnostics.add(error);
        }
        if (syntax.can_run) {
            Builder builder(request, result);
            interpret(syntax, builder);
        }
        if (result.pipeline) {
            result.pipeline->untaken_branches = front::untaken_branches(syntax);
        }
    } catch (const Rejection& rejection) {
        result.diagnostics.add(rejection.diagnostic);
    }
    if (result.diagnostics.has_errors()) {
        result.pipeline.reset();
        sort_diagnostics(result.diagnostics);
    }
    return result;
}

} // namespace lw
