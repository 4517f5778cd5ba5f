#include "engine/front/assist/tokens.h"
#include "engine/live/project/pasted/build_settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace lw::build {
namespace {

using assist::is_listed;

bool is_in_capitals(const std::string& word) {
    const std::string name = word.substr(0, word.find('['));
    const auto is_capital = [](unsigned char c) { return std::isupper(c) != 0 || c == '_'; };
    return name.size() > 1 && std::ranges::all_of(name, is_capital);
}

/// Reads calls of CMake.
class CMakeReader {
public:
    explicit CMakeReader(Settings& settings) : settings_(settings) {
        for (const char* name : {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"}) {
            variables_[name] = {settings.folder()};
        }
    }

    void read(const std::vector<Words>& calls) {
        std::vector<Words> rest;
        for (const Words& written : calls) {
            const Words call = expanded(written, variables_);
            if (call.size() > 1 && call[0] == "set") {
                variables_[call[1]] = after(call, 2);
            } else if (call.size() > 2 && call[0] == "list" && call[1] == "APPEND") {
                std::ranges::copy(after(call, 3), std::back_inserter(variables_[call[2]]));
            } else if (call.size() > 1) {
                rest.push_back(call);
            }
        }
        for (const Words& call : rest) {
            if (builds_program(call) && settings_.names_document(call)) {
                programs_.insert(call[1]);
            }
        }
        // A library of the document's own generator comes before any other.
        std::ranges::stable_partition(rest, [&](const Words& call) { return is_library(call) && is_ours(call); });
        for (const Words& call : rest) {
            read_call(call);
        }
    }

    /// `PARAMS a=1 FEATURES b`, without the call round it.
    void read_library(const Words& arguments) {
        std::string keyword;
        for (const std::string& word : arguments) {
            if (!is_in_capitals(word)) {
                read_argument(keyword, word);
                continue;
            }
            keyword = word;
            if (keyword == "GRADIENT_DESCENT") {
                settings_.leave_out(keyword, "the derivative is not built");
            }
        }
        settings_.take_targets(targets_);
    }

private:
    static bool is_library(const Words& call) {
        return is_listed(call[0], "add_halide_library halide_library halide_library_from_generator");
    }
    static bool builds_program(const Words& call) {
        return is_listed(call[0], "add_halide_generator add_executable halide_generator");
    }
    bool is_ours(const Words& call) const {
        return programs_.empty() ||
               std::ranges::any_of(after(call, 1), [&](const auto& word) { return programs_.contains(word); });
    }

    void read_call(const Words& call) {
        const std::string& name = call[0];
        const bool is_for_target = name.starts_with("target_");
        Words values = after(call, is_for_target ? 2 : 1);
        std::erase_if(values,
                      [](const auto& word) { return is_listed(word, "PRIVATE PUBLIC INTERFACE SYSTEM BEFORE AFTER"); });
        if (is_library(call) && std::exchange(has_library_, true)) {
            settings_.leave_out(fmt::format("{}({})", name, call[1]), second_generator);
        } else if (is_library(call)) {
            if (name == "add_halide_library" && std::ranges::count(call, "GENERATOR") == 0) {
                settings_.take_generator(call[1].substr(call[1].rfind(':') + 1));
            }
            has_old_keywords_ = name != "add_halide_library";
            read_library(after(call, 2));
        } else if ((builds_program(call) || is_for_target) && !programs_.empty() && !programs_.contains(call[1])) {
            settings_.leave_out(fmt::format("{}({})", name, call[1]), "this is for another program");
        } else if (builds_program(call) || is_listed(name, "target_sources add_definitions target_compile_options")) {
            settings_.take_compiler_words(values);
        } else if (name.ends_with("include_directories")) {
            std::ranges::for_each(values, [&](const auto& path) { settings_.take_include_folder(path); });
        } else if (name.ends_with("compile_definitions")) {
            std::ranges::for_each(
                values, [&](const auto& word) { settings_.take_define(word.substr(word.starts_with("-D") ? 2 : 0)); });
        }
    }

    void read_argument(const std::string& keyword, const std::string& word) {
        if (is_listed(keyword, "PARAMS GENERATOR_ARGS") || keyword.empty()) {
            settings_.take_parameter(word);
        } else if (keyword == (has_old_keywords_ ? "GENERATOR_NAME" : "GENERATOR")) {
            settings_.take_generator(word);
        } else if (is_listed(keyword, "TARGETS HALIDE_TARGET")) {
            targets_.push_back(word);
        } else if (is_listed(keyword, "FEATURES HALIDE_TARGET_FEATURES")) {
            settings_.take_feature(word);
        } else if (keyword.starts_with("FEATURES[")) {
            settings_.leave_out(fmt::format("{} {}", keyword, word), "these are for one platform only");
        } else if (is_listed(keyword, "AUTOSCHEDULER PLUGINS")) {
            settings_.leave_out(fmt::format("{} {}", keyword, word), no_autoscheduler);
        } else if (keyword == "SRCS") {
            settings_.take_compiler_words({word});
        } else if (!is_listed(keyword, "FROM GENERATOR")) {
            settings_.leave_out(fmt::format("{} {}", keyword, word), only_output);
        }
    }

    Settings& settings_;
    Variables variables_;
    /// The targets that compile the document.
    std::set<std::string> programs_;
    Words targets_;
    bool has_library_ = false;
    bool has_old_keywords_ = false;
};

} // namespace

void read_cmake(const std::vector<Words>& calls, Settings& settings) {
    CMakeReader(settings).read(calls);
}

void read_library_arguments(const Words& arguments, Settings& settings) {
    CMakeReader(settings).read_library(arguments);
}

} // namespace lw::build
