#include "engine/export/code/object/object_code.h"

#include "engine/backend/llvm/library/static_library.h"
#include "engine/export/code/library/metadata.h"
#include "engine/ir/rewrite.h"
#include "engine/target/registry.h"

#include <map>

namespace lw {

namespace {

std::string_view runtime_bitcode(std::string_view variant) {
    using namespace std::string_view_literals;
    static const std::map<std::string_view, std::string_view> variants{
#include "object_runtimes.inc"
    };
    return variants.at(variant);
}

/// Reports what stands in the way of a library.
bool can_have_library(Program& program) {
    Diagnostics& diagnostics = program.front.diagnostics;
    if (const std::optional<std::string> reason = why_cannot_list(program.target)) {
        diagnostics.error({}, "{}", *reason);
        return false;
    }
    const Pipeline& pipeline = program.pipeline();
    bool forks = false;
    for_each_stmt(*pipeline.ir, program.lowered->program,
                  [&](StmtId stmt) { forks = forks || (*pipeline.ir)[stmt].as<Fork>(); });
    if (!forks || has_threads(program.target)) {
        return true;
    }
    for (const FuncId id : program.lowered->order) {
        if (const Func& func = pipeline.funcs[id]; func.async_by) {
            diagnostics.error(pipeline.span_of(func.async_by), "'{}' cannot be async, as the target has no threads{}",
                              func.name, program.target.arch == "wasm" ? " without the feature 'wasm_threads'" : "");
        }
    }
    return false;
}

std::vector<std::string> cmake_lines(const Subject& subject, const std::string& archive) {
    const Target& target = subject.program.target;
    std::vector<std::string> lines{
        fmt::format("add_library({} INTERFACE)", subject.library_target),
        fmt::format("target_include_directories({} INTERFACE ${{CMAKE_CURRENT_SOURCE_DIR}})", subject.library_target)};
    std::string libraries = target.os == "windows" ? "" : " m";
    if (has_threads(target)) {
        lines.emplace_back("find_package(Threads REQUIRED)");
        libraries += " Threads::Threads";
    }
    lines.push_back(fmt::format("target_link_libraries({} INTERFACE ${{CMAKE_CURRENT_SOURCE_DIR}}/{}{})",
                                subject.library_target, archive, libraries));
    return lines;
}

} // namespace

void add_object_code(const Subject& subject, Package& package, const std::stop_token& stop) {
    Program& program = subject.program;
    if (!can_have_library(program)) {
        return;
    }
    const std::string archive = subject.name + (program.target.os == "windows" ? ".lib" : ".a");
    package.files.push_back({archive, write_static_library({.pipeline = program.pipeline(),
                                                            .lowered = *program.lowered,
                                                            .sources = program.front.sources,
                                                            .target = program.target,
                                                            .parameters = subject.parameters,
                                                            .query = subject.query,
                                                            .symbol = subject.name,
                                                            .facts = facts_of(subject),
                                                            .mark = std::string(export_mark),
                                                            .runtime = runtime_bitcode,
                                                            .stop = stop})});
    std::ranges::copy(cmake_lines(subject, archive), std::back_inserter(package.cmake));
}

} // namespace lw
