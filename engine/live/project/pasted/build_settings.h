#pragma once

#include "engine/live/project/pasted/build_command.h"
#include "engine/live/project/pasted/build_words.h"

#include <filesystem>

namespace lw::build {

/// Judges each thing that a build says, in whichever language, and takes it or notes why not.
class Settings {
public:
    explicit Settings(const std::string& document);

    std::filesystem::path folder() const { return document_.parent_path(); }
    bool names_document(const Words& words) const;

    /// `NAME=VALUE`, as a generator takes it.
    void take_parameter(const std::string& word);
    void take_generator(const std::string& name);
    /// Of several, the first that can run here.
    void take_targets(const Words& targets);
    void take_feature(const std::string& feature);
    /// Sources, `-I` and `-D` among a compiler's arguments.
    void take_compiler_words(const Words& words);
    void take_include_folder(const std::string& path);
    void take_define(const std::string& definition);
    /// Words with the same reason are listed together.
    void leave_out(const std::string& words, const std::string& reason);

    BuildCommand finish();

private:
    void take_source(const std::string& path);
    /// Gives false, and leaves `words` out, if they have a variable.
    bool is_spelt_out(const std::string& words);
    /// Empty if there is none.
    std::filesystem::path find(const std::string& path) const;

    std::filesystem::path document_;
    Words features_;
    BuildCommand result_;
};

void read_shell(const std::vector<Words>& commands, Settings& settings);
void read_cmake(const std::vector<Words>& calls, Settings& settings);
/// Those of `add_halide_library` that follow its name.
void read_library_arguments(const Words& arguments, Settings& settings);

bool is_parameter(const std::string& word);
bool is_source_name(const std::string& word);

constexpr const char* only_output = "says what Halide is to write, which changes no schedule";
constexpr const char* no_autoscheduler = "no autoscheduler is run: the schedule is the one in the source";
constexpr const char* second_generator = "only the first generator is taken";

} // namespace lw::build
