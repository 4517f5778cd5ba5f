#include "app/commands/export/export_options.h"

#include "app/commands/commands.h"
#include "engine/export/code/words/code_words.h"

#include <CLI/App.hpp>

namespace lw {
namespace {

std::vector<std::string> words_in(const auto& table, std::initializer_list<std::string_view> others = {}) {
    std::vector<std::string> words;
    words.reserve(table.size() + others.size());
    for (const auto& row : table) {
        words.emplace_back(row.word);
    }
    words.insert(words.end(), others.begin(), others.end());
    return words;
}

void refuse_idle_code_options(const Invocation& invocation) {
    const ExportOptions& options = invocation.exported;
    const std::optional<CodeFormat> format = code_format_named(options.format);
    if (options.form && (!format || (format == CodeFormat::Spirv && options.form != "library"))) {
        throw UsageError("--form needs a format with host code: --to c, cpp, object, cuda, hip or opencl");
    }
    if (options.name && !format) {
        throw UsageError("--name needs --to c, cpp, object, cuda, hip, opencl or spirv");
    }
    if (const std::optional<std::string> fault = options.name ? fault_in_function_name(*options.name) : std::nullopt) {
        throw UsageError("--name: " + *fault);
    }
    if (format && invocation.request.size.kind != SizeChoice::Kind::Automatic) {
        throw UsageError("--extents needs --to html, gif or svg: exported code takes its sizes when it is called");
    }
    if (format && !invocation.device.empty()) {
        throw UsageError("--device needs --to html, gif or svg: exported code chooses its device when it runs");
    }
}

} // namespace

void add_export_options(CLI::App& app, ExportOptions& options) {
    const auto add_choice = [&](const char* name, auto& value, const char* type, const char* help,
                                const std::vector<std::string>& choices) {
        return app.add_option(name, value, help)->type_name(type)->check(CLI::IsMember(choices));
    };
    add_choice("--to", options.format, "FORMAT",
               "Code: c, cpp, object, cuda, hip, opencl or spirv. Else html (a report), gif (the playback) or svg",
               words_in(code_formats, {"html", "gif", "svg"}))
        ->required();
    add_choice("--form", options.form, "FORM", "With code: library, executable or server; by default library",
               words_in(code_forms));
    app.add_option("--name", options.name, "With code: of the function and the files; by default the generator's")
        ->type_name("[NS::]NAME");
    add_choice("--theme", options.theme, "THEME", "With gif and svg: light or dark; by default light",
               {"light", "dark"});
    add_choice("--factors", options.factors, "WHICH",
               "With gif and svg: written, or by default visible, which scales down tiles too big to see",
               {"visible", "written"});
    app.add_option("--threads", options.threads, "With gif and svg: how many share a parallel loop; by default 4")
        ->type_name("N")
        ->check(CLI::Range(1, 64));
    add_choice("--overlay", options.overlay, "OVERLAY", "With gif: state, order, recomputation, thread or reuse",
               {"state", "order", "recomputation", "thread", "reuse"});
    app.add_option("--width", options.width, "With gif: from 480 to 3840; by default 1280")
        ->type_name("PIXELS")
        ->check(CLI::Range(480, 3840));
    app.add_option("--seconds", options.seconds, "With gif: how long it plays; by default to suit the run, at most 20")
        ->type_name("N");
    app.add_option("--race", options.race, "With gif: play this file's schedule beside it")->type_name("FILE");
}

void refuse_idle_options(const Invocation& invocation) {
    refuse_idle_code_options(invocation);
    const ExportOptions& options = invocation.exported;
    const auto refuse = [&](bool is_given, const char* name, bool suits_svg) {
        if (is_given && options.format != "gif" && !(suits_svg && options.format == "svg")) {
            throw UsageError(fmt::format("{} needs --to gif{}", name, suits_svg ? " or --to svg" : ""));
        }
    };
    refuse(options.theme.has_value(), "--theme", true);
    refuse(options.factors.has_value(), "--factors", true);
    refuse(options.threads.has_value(), "--threads", true);
    refuse(options.overlay.has_value(), "--overlay", false);
    refuse(options.width.has_value(), "--width", false);
    refuse(options.seconds.has_value(), "--seconds", false);
    refuse(options.race.has_value(), "--race", false);
    if (options.seconds && !(*options.seconds >= 1 && *options.seconds <= 600)) {
        throw UsageError("--seconds: write a number from 1 to 600");
    }
}

} // namespace lw
