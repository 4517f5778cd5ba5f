#include "engine/live/program.h"

#include "engine/live/programs/loaded_files.h"

#include <xxhash.h>

#include <mutex>

namespace lw {
namespace {

uint64_t fingerprint_of(const Ir& ir) {
    std::vector<int64_t> words{ir.var_count(), ir.buffers.size(), ir.origins.size()};
    words.reserve(size_t{4} * ir.expr_count() + size_t{2} * ir.stmt_count());
    for (ExprId id{0}; id.index < ir.expr_count(); id.index++) {
        const Expr e = ir[id];
        words.push_back(static_cast<int64_t>(e->op) << 48 | int64_t{e->type.bits} << 32 | e->type.lanes);
        words.push_back(e->payload);
        for (const Expr arg : e->args) {
            words.push_back(arg->id.index);
        }
    }
    for (StmtId id{0}; id.index < ir.stmt_count(); id.index++) {
        const Stmt& stmt = ir[id];
        words.push_back(static_cast<int64_t>(stmt.node.index()));
        words.push_back(int64_t{stmt.site.place.index} << 32 ^ stmt.site.stage.index);
    }
    return XXH3_64bits(words.data(), words.size() * sizeof(int64_t));
}

} // namespace

FrontRequest front_request_of(const Recipe& recipe, const Target& target, const std::stop_token& stop) {
    const auto read_file = [&recipe](const std::string& path) {
        const auto found = recipe.files.find(path);
        return found == recipe.files.end() ? std::nullopt : std::optional(found->second);
    };
    const auto read_data = [&recipe](const std::string& path) {
        const auto found = recipe.data.find(path);
        return as_loaded_data(found == recipe.data.end() ? nullptr : found->second);
    };
    return {.path = recipe.path,
            .text = recipe.text,
            .target = target,
            .bindings = recipe.bindings,
            .generator = recipe.generator,
            .pipeline = recipe.pipeline,
            .read_file = read_file,
            .project = recipe.project,
            .stop = stop,
            .read_data = read_data};
}

std::shared_ptr<Program> read_program(const Recipe& recipe, const FileReader& read_file, const std::stop_token& stop,
                                      const DirectiveFilter& amend, const DataReader& read_data) {
    auto program = std::make_shared<Program>();
    const ParsedTarget parsed = parse_target(recipe.target);
    if (!parsed.target) {
        program->front.sources.add(SourceFile(recipe.path, recipe.text));
        program->front.diagnostics.error({}, "{}", parsed.error);
        return program;
    }
    program->target = *parsed.target;
    FrontRequest request = front_request_of(recipe, program->target, stop);
    request.read_file = read_file ? read_file : request.read_file;
    request.read_data = read_data ? read_data : request.read_data;
    request.amend = amend;
    program->front = read_document(request);
    return program;
}

bool lower_program(Program& program, const std::stop_token& stop) {
    const LowerOptions options{.stop = stop,
                               .asserts = !program.target.has("no_asserts"),
                               .group_size = static_cast<int>(program.target.number("default-group-size")),
                               .witnesses = program.is_for_trace};
    program.lowered = lower(*program.front.pipeline, program.front.diagnostics, options);
    program.fingerprint = fingerprint_of(*program.pipeline().ir);
    return program.lowered.has_value();
}

void warm_up_lowering() {
    static std::once_flag once;
    std::call_once(once, [] {
        const auto program = read_program({.text = "Var x; Func f; f(x) = x;", .target = "host"}, {}, {});
        if (program->front.pipeline) {
            lower_program(*program, {});
        }
    });
}

} // namespace lw
