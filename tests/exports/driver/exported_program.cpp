#include "tests/exports/driver/exported_program.h"

#include <fmt/core.h>

namespace lw {

ExportedProgram::ExportedProgram(const Scratch& scratch, const std::string& source, std::string_view form,
                                 bool is_sanitized, std::vector<std::string> words)
    : scratch_(scratch), path_(scratch.path("program")) {
    words.insert(words.begin(), {"export", source, "--to", "c", "--form", std::string(form), "--output", "exported"});
    const Outcome exported = run_loopwright(scratch, words);
    EXPECT_EQ(exported.status, 0) << exported.err;
    must_run(scratch, fmt::format("gcc -std=c11 {} {} exported/*.c -pthread -lm -o program", strict_warnings,
                                  is_sanitized ? sanitizers : ""));
}

Outcome ExportedProgram::run(std::vector<std::string> words) const {
    Process process(scratch_, std::move(words), path_);
    const int status = process.wait();
    return {status, process.out(), process.err()};
}

Outcome ExportedProgram::serve(std::string_view input, const std::string& words) const {
    scratch_.write("commands", input);
    return run_shell(scratch_, fmt::format("./program {} < commands", words));
}

} // namespace lw
