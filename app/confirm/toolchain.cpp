#include "app/confirm/toolchain.h"

#include "app/confirm/child.h"
#include "engine/live/array.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <regex>

namespace lw {
namespace {

namespace fs = std::filesystem;

constexpr int choice_version = 1;

std::string variable_text(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<std::string> words_of_variable(const char* name) {
    const std::string text = variable_text(name);
    std::vector<std::string> words;
    for (const std::string_view word : split_at(text, " ")) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

/// The last in the order of their names, which for numbered releases is the newest.
std::optional<fs::path> entry_like(const fs::path& folder, const char* pattern) {
    const std::regex name(pattern);
    std::optional<fs::path> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (std::regex_match(entry.path().filename().string(), name)) {
            found = std::max(found.value_or(entry.path()), entry.path());
        }
    }
    return found;
}

std::string version_in(const fs::path& header) {
    const std::string text = read_file(header);
    std::string version;
    for (const char* part : {"MAJOR", "MINOR", "PATCH"}) {
        const std::string lead = fmt::format("#define HALIDE_VERSION_{} ", part);
        if (const size_t at = text.find(lead); at != std::string::npos) {
            version +=
                fmt::format("{}{}", version.empty() ? "" : ".", std::strtol(&text[at + lead.size()], nullptr, 10));
        }
    }
    return version;
}

/// Knows the layouts of a release, a wheel, a build folder and Debian's packages.
std::optional<Toolchain> halide_at(const fs::path& root) {
    const fs::path include = root / "include";
    const auto header = entry_like(include, "Halide\\.h");
    const fs::path packaged = entry_like(include, "halide[0-9]*").value_or(include) / "Halide.h";
    const fs::path triplet = entry_like(root / "lib", "(x86_64|aarch64)-linux-gnu").value_or(root);
    std::error_code error;
    for (const fs::path& folder : {root / "lib64", root / "lib", triplet, root / "bin", root / "src", root}) {
        const auto library = entry_like(folder, R"(libHalide[0-9]*\.so[.0-9]*)");
        if (library && fs::is_regular_file(header.value_or(packaged), error)) {
            return Toolchain{root, header.value_or(packaged), *library, version_in(header.value_or(packaged))};
        }
    }
    return std::nullopt;
}

/// People also point at the folder of the header, or at the one that pip installed into.
std::optional<Toolchain> halide_near(const std::string& folder) {
    const fs::path root = (fs::absolute(folder) / "").lexically_normal().parent_path();
    for (const fs::path& candidate :
         {root, root / "halide", root.filename() == "include" ? root.parent_path() : root}) {
        if (std::optional<Toolchain> found = halide_at(candidate)) {
            return found;
        }
    }
    return std::nullopt;
}

fs::path choice_file() {
    const fs::path folder = own_folder("XDG_CONFIG_HOME", ".config");
    return folder.empty() ? folder : folder / "halide.json";
}

nlohmann::json stored_choice() {
    std::ifstream file(choice_file());
    const nlohmann::json stored = nlohmann::json::parse(file, nullptr, false);
    return stored.is_object() ? stored : nlohmann::json::object();
}

std::string remembered_folder() {
    nlohmann::json stored = stored_choice();
    return stored["version"] == choice_version && stored["folder"].is_string() ? stored["folder"] : "";
}

std::string folder_of_wheel() {
    // Finding a package runs none of its code. The current folder is left out of the search, as it may be anyone's.
    constexpr const char* script =
        "import importlib.util as u; print(u.find_spec('halide').submodule_search_locations[0], end='')";
    const ChildOutcome outcome = run_child({{"python3", "-c", script}, "/"}, std::chrono::seconds(10), {});
    return outcome.failure.empty() ? outcome.printed : "";
}

Toolchain find_halide(const std::string& chosen) {
    if (const std::string stated = chosen.empty() ? variable_text("HALIDE_ROOT") : chosen; !stated.empty()) {
        if (std::optional<Toolchain> found = halide_near(stated)) {
            return *found;
        }
        throw DataError(fmt::format("there is no Halide in '{}'{}: that folder should hold include/Halide.h, and "
                                    "libHalide.so in lib or lib64",
                                    stated, chosen.empty() ? ", which HALIDE_ROOT names" : ""));
    }
    for (const std::string& folder : {remembered_folder(), std::string("/usr/local"), std::string("/usr")}) {
        if (std::optional<Toolchain> found = folder.empty() ? std::nullopt : halide_near(folder)) {
            return *found;
        }
    }
    const std::string wheel = folder_of_wheel();
    if (std::optional<Toolchain> found = wheel.empty() ? std::nullopt : halide_near(wheel)) {
        return *found;
    }
    throw DataError("Halide was not found: install it with 'pip install halide', or set HALIDE_ROOT to a folder that "
                    "holds include/Halide.h and lib/libHalide.so");
}

/// In full, since it is started in another folder.
std::optional<fs::path> program_named(const std::string& name) {
    const std::string path = name.find('/') == std::string::npos ? variable_text("PATH") : ".";
    for (const std::string_view folder : split_at(path, ":")) {
        if (const fs::path program = fs::absolute(fs::path(folder) / name); access(program.c_str(), X_OK) == 0) {
            return program.lexically_normal();
        }
    }
    return std::nullopt;
}

std::vector<std::string> find_compiler() {
    std::vector<std::string> words = words_of_variable("CXX");
    const bool is_stated = !words.empty();
    words.resize(std::max<size_t>(words.size(), 1), "c++");
    const std::optional<fs::path> program = program_named(words[0]);
    if (!program) {
        throw DataError(is_stated ? fmt::format("there is no program '{}', which CXX names as the compiler", words[0])
                                  : "no C++ compiler was found: install g++ or clang, or name one in CXX");
    }
    words[0] = *program;
    return words;
}

} // namespace

std::string Toolchain::title() const {
    return version.empty() ? "Halide" : "Halide " + version;
}

Toolchain find_toolchain(const std::string& folder) {
    Toolchain toolchain = find_halide(folder);
    toolchain.compiler = find_compiler();
    toolchain.flags = words_of_variable("CXXFLAGS");
    return toolchain;
}

void remember_halide_folder(const std::string& folder) {
    const nlohmann::json version = stored_choice()["version"];
    if (choice_file().empty() || (version.is_number() && version > choice_version)) {
        return;
    }
    std::error_code error;
    fs::create_directories(choice_file().parent_path(), error);
    const nlohmann::json choice{{"version", choice_version}, {"folder", folder}};
    write_atomically(choice_file(), {choice.dump(4, ' ', false, nlohmann::json::error_handler_t::replace), "\n"});
}

} // namespace lw
