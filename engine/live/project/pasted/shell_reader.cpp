#include "engine/front/assist/tokens.h"
#include "engine/live/project/pasted/build_settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace lw::build {
namespace {

using assist::is_listed;

std::string in_short(const Words& words) {
    constexpr size_t most = 3;
    const std::span<const std::string> first(words.data(), std::min(words.size(), most));
    return fmt::format("{}{}", fmt::join(first, " "), words.size() > most ? " …" : "");
}

/// Reads commands of a shell or of make.
class ShellReader {
public:
    explicit ShellReader(Settings& settings) : settings_(settings) {}

    void read(std::vector<Words> commands) {
        const std::vector<Words> all = commands;
        std::erase_if(commands, [&](const Words& command) { return take_assignment(command, all); });
        for (Words& command : commands) {
            command = expanded(command, variables_);
            compiles_document_ |= settings_.names_document(command);
        }
        for (const Words& command : commands) {
            read_command(command);
        }
        for (const auto& [name, value] : variables_) {
            if (!is_used(name, all)) {
                read_unused(name, expanded(value, variables_));
            }
        }
    }

private:
    static bool is_used(const std::string& name, const std::vector<Words>& all) {
        const auto uses = [&](const std::string& word) { return expanded({word}, {{name, {}}}) != Words{word}; };
        return std::ranges::any_of(all, [&](const Words& command) { return std::ranges::any_of(command, uses); });
    }

    /// `NAME := a b` of make, and a shell's `NAME=a` if something uses it. Otherwise that is a parameter.
    bool take_assignment(Words command, const std::vector<Words>& all) {
        command = after(command, command.front() == "export" ? 1 : 0);
        if (command.size() > 1 && is_listed(command[1], "= := ?= +=")) {
            Words& value = variables_[command[0]];
            value.resize(command[1] == "+=" ? value.size() : 0);
            std::ranges::copy(after(command, 2), std::back_inserter(value));
            return true;
        }
        const std::string name =
            command.size() == 1 && is_parameter(command[0]) ? command[0].substr(0, command[0].find('=')) : "";
        if (name.empty() || (!is_used(name, all) && name != "HL_TARGET")) {
            return false;
        }
        const std::vector<Words> value = shell_commands(command[0].substr(name.size() + 1));
        variables_[name] = value.empty() ? Words() : value.front();
        return true;
    }

    void read_unused(const std::string& name, const Words& value) {
        if (name == "HL_TARGET" && !has_target_) {
            settings_.take_targets(value);
        } else if (name.ends_with("FLAGS")) {
            settings_.take_compiler_words(value);
        } else if (!value.empty() && std::ranges::all_of(value, is_parameter)) {
            read_generator_words(value);
        } else {
            settings_.leave_out(name, "nothing here uses this variable");
        }
    }

    static bool compiles(const Words& command) {
        const std::string program = std::filesystem::path(command.front()).filename();
        const auto is_compiler_word = [](const std::string& word) {
            return word.starts_with("-I") || word.starts_with("-D") || (is_source_name(word) && !is_parameter(word));
        };
        return program.find("++") != std::string::npos || program.find("CXX") != std::string::npos ||
               std::ranges::any_of(command, is_compiler_word);
    }

    void read_command(Words command) {
        // What stands before a program's name is its environment.
        const auto program = std::ranges::find_if_not(command, is_parameter);
        if (program != command.end() && !program->starts_with('-') && variable_in(*program) != *program) {
            for (const std::string& word : Words(command.begin(), program)) {
                word.starts_with("HL_TARGET=") ? settings_.take_parameter("target" + word.substr(word.find('=')))
                                               : settings_.leave_out(word, "this is the environment of a command");
            }
            command.erase(command.begin(), program);
        }
        if (command.empty() || is_listed(command.front(), "mkdir cd rm echo cp mv ifeq ifneq else endif include")) {
            return;
        }
        const bool has_program = !command.front().starts_with('-') && !is_parameter(command.front());
        if (compiles(command)) {
            read_compilation(command, has_program && !is_source_name(command.front()));
        } else if (command.front().ends_with(':')) {
            return;
        } else if (!has_program) {
            read_generator_words(command);
        } else if (std::ranges::count(command, "-g") + std::ranges::count(command, "-o") == 0 &&
                   std::ranges::none_of(command, is_parameter)) {
            settings_.leave_out(in_short(command), "this is neither a generator's nor a compiler's command");
        } else if (std::ranges::count(command, "-r") > 0 && std::ranges::count(command, "-g") == 0) {
            settings_.leave_out(in_short(command), "this builds only Halide's runtime");
        } else if (std::exchange(has_generator_, true)) {
            settings_.leave_out(in_short(command), second_generator);
        } else {
            read_generator_words(after(command, 1));
        }
    }

    void read_compilation(const Words& command, bool has_program) {
        const bool has_sources = std::ranges::any_of(command, is_source_name);
        if (compiles_document_ && has_sources && !settings_.names_document(command) &&
            std::ranges::count(command, "-c") == 0) {
            settings_.leave_out(in_short(command), "this is for another program");
        } else {
            settings_.take_compiler_words(after(command, has_program ? 1 : 0));
        }
    }

    void read_generator_words(const Words& words) {
        for (size_t index = 0; index < words.size(); index++) {
            const std::string& word = words[index];
            if (!word.starts_with('-')) {
                has_target_ |= word.starts_with("target=");
                settings_.take_parameter(word);
                continue;
            }
            const bool has_value = word.size() == 2 && index + 1 < words.size() && !is_parameter(words[index + 1]);
            const std::string value = has_value ? words[++index] : "";
            if (word == "-g" && has_value) {
                settings_.take_generator(value);
            } else {
                settings_.leave_out(has_value ? fmt::format("{} {}", word, value) : word,
                                    is_listed(word, "-p -s")                     ? no_autoscheduler
                                    : is_listed(word, "-o -e -f -n -r -d -t -v") ? only_output
                                                                                 : "a generator has no such option");
            }
        }
    }

    Settings& settings_;
    Variables variables_;
    bool compiles_document_ = false;
    bool has_generator_ = false;
    bool has_target_ = false;
};

} // namespace

void read_shell(const std::vector<Words>& commands, Settings& settings) {
    ShellReader(settings).read(commands);
}

} // namespace lw::build
