#include "app/confirm/native_sources.h"

#include "engine/live/project/request_files.h"
#include "engine/live/system/files.h"
#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/source/source_names.h"

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

namespace lw {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stub_ending = ".stub.h";

std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(std::move(line));
    }
    return lines;
}

/// Empty unless the line is an `#include`.
std::string included_by(const std::string& line) {
    static const std::regex directive(R"(\s{0,80}#\s{0,80}include\s{0,80}["<]([^">]{1,999}))");
    std::smatch found;
    return std::regex_search(line, found, directive, std::regex_constants::match_continuous) ? found[1].str() : "";
}

bool defines_main(const std::string& text) {
    static const std::regex definition(R"((^|[\n;}])[ \t]{0,80}(int|auto|void)\s{1,80}main\s{0,80}\()");
    return std::regex_search(text, definition);
}

std::string line_mark(const std::string& path) {
    return fmt::format("#line 1 \"{}\"\n", std::regex_replace(path, std::regex(R"(["\\])"), R"(\$&)"));
}

/// What reaches the pipeline of a sketch that realizes none.
std::string sketch_ending(const LoweredResult& version) {
    const Pipeline& pipeline = *version.pipeline;
    const Output& output = pipeline.outputs.front();
    const auto name = pipeline.source_names->funcs.find(output.func);
    const bool compiles = version.request.text.find("compile_to") != std::string::npos;
    if (!output.realized.empty() || compiles) {
        return {};
    }
    if (name == pipeline.source_names->funcs.end()) {
        throw DataError(fmt::format("no variable holds '{}' at the end of the sketch, so Halide cannot be given it; "
                                    "call realize on it",
                                    pipeline.funcs[output.func].name));
    }
    return fmt::format("::loopwright::reach({});\n", name->second);
}

/// Its `#include`s move in front, and leave empty lines.
std::string as_program(const LoweredResult& version, const std::string& text) {
    std::string includes;
    std::string body;
    for (const std::string& line : lines_in(text)) {
        (included_by(line).empty() ? body : includes) += line + '\n';
        body += included_by(line).empty() ? "" : "\n";
    }
    return fmt::format("using namespace Halide;\n{}int main() {{\n{}{}\n{}}}\n", includes,
                       line_mark(version.request.path), body, sketch_ending(version));
}

class SourceWriter {
public:
    SourceWriter(const LoweredResult& version, fs::path folder)
        : version_(version), request_(version.request), folder_(std::move(folder)), texts_(request_.files) {
        texts_[request_.path] = request_.text;
    }

    NativeSources write() {
        survey();
        std::set<fs::path> written{copy_of(request_.path)};
        add_file(request_.path, true);
        for (const auto& [path, text] : texts_) {
            if (written.insert(copy_of(path)).second) {
                // One that nothing includes was given as a further source, or found beside its header.
                add_file(path, is_source_file(path) && !included_.contains(fs::path(path).filename()));
            }
        }
        for (const std::string& include : request_.project.include_folders) {
            sources_.flags.insert(sources_.flags.end(), {"-I", copy_of(include), "-I", fs::absolute(include)});
        }
        // A compiler may take a branch of the preprocessor that we passed by, and want a file that we did not read.
        sources_.flags.insert(sources_.flags.end(), {"-iquote", fs::absolute(request_.path).parent_path()});
        for (const std::string& define : request_.project.defines) {
            sources_.flags.push_back("-D" + define);
        }
        return std::move(sources_);
    }

private:
    /// The copies stand to each other as the files do, so that `#include "../a.h"` finds its own.
    fs::path copy_of(const fs::path& path) const {
        return folder_ / fs::absolute(path).lexically_normal().relative_path();
    }

    void survey() {
        bool has_main = false;
        for (const auto& [path, text] : texts_) {
            has_main = has_main || defines_main(text);
            for (const std::string& line : lines_in(text)) {
                included_.insert(fs::path(included_by(line)).filename());
            }
        }
        for (const std::string& name : included_) {
            if (name.ends_with(stub_ending)) {
                sources_.stubs.push_back(name.substr(0, name.size() - stub_ending.size()));
            }
        }
        sources_.uses_image_files = included_.contains("halide_image_io.h");
        sources_.kind = version_.pipeline->source_names->is_generator ? NativeSources::Kind::Generator
                        : has_main                                    ? NativeSources::Kind::Program
                                                                      : NativeSources::Kind::Sketch;
    }

    void add_file(const std::string& path, bool is_unit) {
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        std::string text = texts_.at(path);
        text.erase(0, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        const bool is_sketch = sources_.kind == NativeSources::Kind::Sketch && path == request_.path;
        const fs::path copy = copy_of(path);
        fs::create_directories(copy.parent_path());
        write_atomically(copy, {is_sketch ? as_program(version_, text) : line_mark(path) + text, "\n"},
                         Durability::Unsynced);
        if (is_unit) {
            const bool includes_stubs =
                !sources_.stubs.empty() && (path == request_.path || text.find(stub_ending) != std::string::npos);
            sources_.units.push_back({fs::path(path).filename(), copy, includes_stubs});
        }
    }

    const LoweredResult& version_;
    const Request& request_;
    fs::path folder_;
    std::map<std::string, std::string> texts_;
    /// Without their folders.
    std::set<std::string> included_;
    NativeSources sources_;
};

} // namespace

NativeSources write_native_sources(const LoweredResult& version, const std::filesystem::path& folder) {
    return SourceWriter(version, folder).write();
}

} // namespace lw
