#include "engine/live/kernels/kernel_folders.h"

#include "engine/backend/vulkan/kernel_file.h"
#include "engine/live/system/files.h"

#include <fmt/format.h>

#include <set>

namespace lw {
namespace {

namespace fs = std::filesystem;

std::string file_of(const NamedKernel& kernel) {
    return kernel.name + std::string(kernel_file_extension);
}

void dump_kernels(const fs::path& folder, std::span<const NamedKernel> kernels, Program& program) {
    std::error_code error;
    if (fs::create_directories(folder, error); error) {
        throw DataError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
    }
    std::vector<std::string> written;
    for (const NamedKernel& kernel : kernels) {
        const fs::path path = folder / file_of(kernel);
        const std::string text = kernel_file_text(*program.pipeline().ir, kernel);
        const std::optional<std::string> old = fs::exists(path, error) ? std::optional(read_file(path)) : std::nullopt;
        if (old && !is_as_dumped(*old)) {
            program.front.diagnostics.warning(
                {}, "'{}' has been edited, so it is not dumped again: move it away for that", path.string());
            continue;
        }
        // Writing the same again would look like a save to `watch`.
        if (old != text) {
            write_atomically(path, {text});
        }
        written.push_back(file_of(kernel));
    }
    if (!written.empty()) {
        program.front.diagnostics.notice({}, "dumped to '{}': {}", folder.string(), fmt::join(written, ", "));
    }
}

std::set<std::string> kernel_files_in(const fs::path& folder) {
    std::error_code error;
    std::set<std::string> files;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        // Editors keep hidden files beside those that are open.
        if (entry->path().extension() == kernel_file_extension && !entry->path().filename().string().starts_with('.')) {
            files.insert(entry->path().filename());
        }
    }
    if (error) {
        throw DataError(fmt::format("cannot load kernels from '{}': {}", folder.string(), error.message()));
    }
    return files;
}

Span span_of_line(FileId id, const SourceFile& file, int number) {
    const int lines = file.position(static_cast<uint32_t>(file.text().size())).line;
    const std::string_view line = file.line(std::clamp(number, 1, lines));
    const auto begin = static_cast<uint32_t>(line.data() - file.text().data());
    const auto indent = static_cast<uint32_t>(std::min(line.find_first_not_of(" \t"), line.size()));
    return {id, begin + indent, begin + static_cast<uint32_t>(line.size())};
}

/// Gives the text to compile.
std::string load_kernel(const fs::path& path, const NamedKernel& kernel, Program& program) {
    const std::string text = read_file(path);
    const FileId file = program.front.sources.add(SourceFile(path, text));
    for (const KernelFileProblem& problem : check_kernel_file(*program.pipeline().ir, kernel, text)) {
        program.front.diagnostics.add({problem.is_error ? Severity::Error : Severity::Warning,
                                       span_of_line(file, program.front.sources[file], problem.line), problem.message});
    }
    return text;
}

void load_kernels(const fs::path& folder, std::span<const NamedKernel> kernels, Program& program, Recipe& recipe) {
    Diagnostics& diagnostics = program.front.diagnostics;
    std::set<std::string> unused = kernel_files_in(folder);
    std::vector<std::string> loaded;
    std::vector<std::string> generated;
    for (int index = 0; index < std::ssize(kernels); index++) {
        const std::string file = file_of(kernels[index]);
        if (unused.erase(file) == 0) {
            generated.push_back(file);
            continue;
        }
        recipe.kernels[index] = load_kernel(folder / file, kernels[index], program);
        loaded.push_back(file + (is_as_dumped(recipe.kernels[index]) ? " (not edited)" : ""));
    }
    if (loaded.empty()) {
        throw DataError(
            fmt::format("'{}' has no kernel of this pipeline, which would be {}; --dump-kernels writes them",
                        folder.string(), fmt::join(generated, ", ")));
    }
    for (const std::string& file : unused) {
        diagnostics.warning({}, "'{}' is not loaded: the pipeline has no such kernel", (folder / file).string());
    }
    if (diagnostics.has_errors()) {
        return;
    }
    Diagnostic& notice = diagnostics.notice({}, "loaded from '{}': {}", folder.string(), fmt::join(loaded, ", "));
    if (!generated.empty()) {
        notice.note({}, "the others are generated: {}", fmt::join(generated, ", "));
    }
}

} // namespace

bool exchange_kernels(const SessionOptions& options, Program& program, Recipe& recipe, const std::stop_token& stop) {
    if (!options.exchanges_kernels()) {
        return true;
    }
    const std::vector<NamedKernel> kernels = named_kernels(program.pipeline(), *program.lowered, program.target, stop);
    if (kernels.empty()) {
        throw DataError("the pipeline has no kernel to dump or load: nothing in its schedule runs on the GPU");
    }
    if (!options.dump_kernels.empty()) {
        dump_kernels(options.dump_kernels, kernels, program);
    }
    if (!options.load_kernels.empty()) {
        load_kernels(options.load_kernels, kernels, program, recipe);
    }
    return !program.front.diagnostics.has_errors();
}

} // namespace lw
