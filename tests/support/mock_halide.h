#pragma once

#include "engine/live/system/files.h"

#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace lw {

/// Its output is the bytes 0, 1, 2, 3.
constexpr const char* counting_sketch = "Var x; Func f(\"f\"); f(x) = cast<uint8_t>(x); f.realize({4});\n";

/// A folder that looks like Halide's, and a compiler that compiles nothing. While it lives, HALIDE_ROOT and CXX name
/// them. The compiler notes its words and sources, and what it links is a script that plays the runner.
class MockHalide {
public:
    explicit MockHalide(const std::string& folder) : folder_(folder + "/mock") {
        std::filesystem::create_directories(root() + "/include");
        std::filesystem::create_directories(root() + "/lib");
        write_atomically(root() + "/include/Halide.h",
                         {"#define HALIDE_VERSION_MAJOR 99\n#define HALIDE_VERSION_MINOR 1\n"});
        write_atomically(root() + "/lib/libHalide.so", {});
        set("HALIDE_ROOT", root());
        set("CXX", folder_ + "/compiler");
        set("CXXFLAGS", std::nullopt);
        set("XDG_CONFIG_HOME", folder_ + "/config");
        on_compiling("");
        on_running(R"(printf '\0\1\2\3' > "$LOOPWRIGHT_PLAN/output0")");
    }
    MockHalide(const MockHalide&) = delete;
    MockHalide& operator=(const MockHalide&) = delete;
    ~MockHalide() {
        for (const auto& [name, value] : earlier_) {
            assign(name, value);
        }
    }

    std::string root() const { return folder_ + "/halide"; }
    /// All that the compiler and the runner were given. Empty if neither has run.
    std::string log() const { return std::filesystem::exists(folder_ + "/log") ? read_file(folder_ + "/log") : ""; }

    /// Until this object goes.
    void set(const std::string& name, const std::optional<std::string>& value) {
        const char* earlier = std::getenv(name.c_str());
        earlier_.emplace(name, earlier != nullptr ? std::optional<std::string>(earlier) : std::nullopt);
        assign(name, value);
    }

    // Each takes shell commands.

    void on_compiling(const std::string& commands) const {
        write_script("compiler", R"(echo "$@" >> "$here/log"
for word; do
    case $word in /*.cpp) cat "$word" >> "$here/log" ;; esac
    [ "$before" = -o ] && cp "$here/runner" "$word"
    before=$word
done
)" + commands);
    }

    void on_running(const std::string& commands) const {
        write_script("runner", R"(cat "$LOOPWRIGHT_PLAN/plan" >> "$here/log"
echo 70 2.5 2.4 2.6 9 > "$LOOPWRIGHT_PLAN/answer"
)" + commands);
    }

private:
    static void assign(const std::string& name, const std::optional<std::string>& value) {
        value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }

    void write_script(const std::string& name, const std::string& body) const {
        write_atomically(folder_ + "/" + name, {"#!/bin/sh\nhere='", folder_, "'\n", body, "\n"});
        std::filesystem::permissions(folder_ + "/" + name, std::filesystem::perms::owner_all);
    }

    std::string folder_;
    std::map<std::string, std::optional<std::string>> earlier_;
};

} // namespace lw
