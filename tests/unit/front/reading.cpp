#include "tests/unit/front/reading.h"

namespace lw {
namespace {

std::string listed(const FrontResult& result, Severity severity) {
    std::string list;
    for (const Diagnostic& diagnostic : result.diagnostics.all()) {
        if (diagnostic.severity == severity) {
            const Span span = diagnostic.span;
            const Position at = span ? result.sources[span.file].position(span.begin) : Position{};
            list += fmt::format("{}:{}: {}", at.line, at.column, diagnostic.message);
        }
    }
    return list;
}

} // namespace

FrontResult read(const std::string& text, FrontRequest request) {
    request.path = "folder/test.cpp";
    request.text = text;
    request.target = *parse_target("x86-64-linux-avx2").target;
    FrontResult result = read_document(request);
    EXPECT_NE(result.pipeline.has_value(), result.diagnostics.has_errors()) << text;
    return result;
}

std::string errors_in(const std::string& text, const FrontRequest& request) {
    return listed(read(text, request), Severity::Error);
}

std::string printed_by(const std::string& code) {
    const FrontResult result = read(code + "\nFunc last_func; last_func() = 0;");
    return result.pipeline ? result.printed + listed(result, Severity::Warning) : listed(result, Severity::Error);
}

std::string generator_with(const std::string& members, const std::string& body) {
    return "class G : public Halide::Generator<G> { public: Input<Buffer<float, 2>> input{\"input\"}; "
           "Output<Buffer<float, 2>> output{\"output\"}; Var x, y; " +
           members + " void generate() {\n" + body + "\n} };\nHALIDE_REGISTER_GENERATOR(G, g)\n";
}

std::string text_at(const FrontResult& result, Span span) {
    return result.sources[span.file].text().substr(span.begin, span.end - span.begin);
}

const Func& func_named(const FrontResult& result, std::string_view name) {
    if (!result.pipeline) {
        throw std::runtime_error(listed(result, Severity::Error));
    }
    for (const Func& func : result.pipeline->funcs) {
        if (func.name == name) {
            return func;
        }
    }
    throw std::runtime_error(fmt::format("no Func is named {}", name));
}

Expr definition_of(const FrontResult& result, std::string_view name, int stage) {
    const StageId id = func_named(result, name).stages.at(stage);
    return result.pipeline->stages[id].values[0];
}

void expect_refused(const std::string& prelude, const std::vector<Example>& examples) {
    for (const auto& [text, expected] : examples) {
        EXPECT_THAT(errors_in(prelude + text), testing::HasSubstr(expected)) << text;
    }
}

} // namespace lw
