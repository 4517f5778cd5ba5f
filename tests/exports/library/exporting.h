#pragma once

#include "tests/exports/toolchain.h"

namespace lw::library {

/// Saves the text as `source/document.cpp`, and exports it to the scratch folder with these further words.
Outcome try_export(const Scratch& scratch, std::string_view text, std::vector<std::string> words = {},
                   const std::string& format = "c");
/// It fails the test if the export does. Gives the messages.
std::string must_export(const Scratch& scratch, std::string_view text, std::vector<std::string> words = {},
                        const std::string& format = "c");

/// Compiles the caller with all the C that was exported, and gives what it prints. `compiler` may have flags.
std::string output_of_caller(const Scratch& scratch, std::string_view caller,
                             const std::string& compiler = "gcc -std=c11");

/// For callers in C: `make`, `show`, and `note_error`, a handler that keeps the message in `last_error`.
extern const std::string_view caller_helpers;

bool has_text(std::string_view text, std::string_view part);

} // namespace lw::library
