#include "app/confirm/native_build.h"

#include "app/confirm/native_sources.h"
#include "engine/live/system/files.h"
#include "runner_text.h"

#include <fmt/ranges.h>
#include <xxhash.h>

namespace lw {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void append_words(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

class NativeBuilder {
public:
    NativeBuilder(const LoweredResult& version, const fs::path& folder, const NativeSteps& steps)
        : folder_(folder), steps_(steps), toolchain_(steps.toolchain),
          sources_(write_native_sources(version, folder / "sources")) {}

    fs::path build() {
        objects_.push_back(runner_object());
        write_atomically(folder_ / "prelude.h", {prelude_source}, Durability::Unsynced);
        compile_units(false);
        if (!sources_.stubs.empty()) {
            const fs::path generators = link("generators");
            for (const std::string& name : sources_.stubs) {
                steps_.take("Making the stub of " + name,
                            {{generators, "-g", name, "-e", "cpp_stub", "-o", folder_}, folder_});
            }
            compile_units(true);
        }
        return link("pipeline");
    }

private:
    Words compiler_words() const {
        Words words = toolchain_.compiler;
        append_words(words, {"-std=c++17", "-w", "-I", toolchain_.header.parent_path()});
        append_words(words, toolchain_.flags);
        return words;
    }

    void run_compiler(const std::string& step, Words words) const {
        // A compiler that is stopped leaves its temporary files, and these go with the folder.
        steps_.take(step, {std::move(words), folder_, {{"TMPDIR", folder_}}});
    }

    /// It takes as long to compile as the user's file, and changes only with Halide, the compiler and us.
    fs::path runner_object() const {
        Words words = compiler_words();
        const std::string key = fmt::format("{} {} {} {}", fmt::join(words, " "), version_of_file(words[0]),
                                            version_of_file(toolchain_.header), runner_source);
        const fs::path cache = own_folder("XDG_CACHE_HOME", ".cache");
        fs::path kept = cache / "confirm" / fmt::format("{:016x}.o", XXH3_64bits(key.data(), key.size()));
        std::error_code error;
        if (!cache.empty() && fs::exists(kept, error)) {
            return kept;
        }
        fs::path object = folder_ / "runner.o";
        write_atomically(folder_ / "runner.cpp", {runner_source}, Durability::Unsynced);
        append_words(words, {"-c", "runner.cpp", "-o", object});
        run_compiler("Compiling the runner", words);
        try {
            if (!cache.empty()) {
                fs::create_directories(kept.parent_path(), error);
                write_atomically(kept, {read_file(object)});
            }
        } catch (const DataError&) {
            return object; // A cache that cannot be written only costs time.
        }
        return object;
    }

    void compile_units(bool with_stubs) {
        for (const NativeSources::Unit& unit : sources_.units) {
            if (unit.includes_stubs == with_stubs) {
                compile(unit);
            }
        }
    }

    void compile(const NativeSources::Unit& unit) {
        Words words = compiler_words();
        append_words(words, sources_.flags);
        for (const char* tools : {"share/tools", "share/Halide/tools", "tools"}) {
            append_words(words, {"-I", toolchain_.root / tools});
        }
        if (sources_.kind != NativeSources::Kind::Generator) {
            append_words(words, {"-include", folder_ / "prelude.h"});
        }
        objects_.push_back(folder_ / fmt::format("unit{}.o", objects_.size()));
        append_words(words, {"-I", folder_, "-x", "c++", "-c", unit.file, "-o", objects_.back()});
        try {
            run_compiler("Compiling " + unit.name, words);
        } catch (const NativeFailure& failure) {
            constexpr const char* hint =
                ". A sketch is compiled as the body of main(), where a function must be a lambda";
            throw NativeFailure(std::string(failure.what()) +
                                    (sources_.kind == NativeSources::Kind::Sketch ? hint : ""),
                                failure.printed);
        }
    }

    fs::path link(const char* name) const {
        Words words = compiler_words();
        append_words(words, objects_);
        append_words(words, {toolchain_.library, "-Xlinker", "-rpath", "-Xlinker", toolchain_.library.parent_path(),
                             "-Wl,--wrap=main", "-pthread", "-ldl", "-o", folder_ / name});
        if (sources_.uses_image_files) {
            append_words(words, {"-lpng", "-ljpeg"});
        }
        run_compiler("Linking", words);
        return folder_ / name;
    }

    fs::path folder_;
    const NativeSteps& steps_;
    const Toolchain& toolchain_;
    NativeSources sources_;
    Words objects_;
};

} // namespace

std::string NativeSteps::take(const std::string& step, const ChildCommand& command) const {
    progress(step);
    ChildOutcome outcome = run_child(command, time_limit, stop);
    if (!outcome.failure.empty()) {
        throw NativeFailure(fmt::format("{} {}", step, outcome.failure), std::move(outcome.printed));
    }
    return std::move(outcome.printed);
}

fs::path build_natively(const LoweredResult& version, const fs::path& folder, const NativeSteps& steps) {
    return NativeBuilder(version, folder, steps).build();
}

} // namespace lw
