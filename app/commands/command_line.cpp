#include "app/commands/command_line.h"

#include "app/commands/comparison_report.h"
#include "app/confirm/confirm.h"
#include "engine/live/project/request_files.h"
#include "engine/target/registry.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <filesystem>

namespace lw {
namespace {

constexpr std::string_view bindings_help = R"(Bindings:
  input=photo.png             An input from a .npy, PNG or JPEG file
  input=noise:640,480:0..99   Seeded noise of this size, and if given in this range
  input=picture:640,480,3     The test picture; as a size, fit stands for what is read
  input.layout=interleaved    Or planar, for a buffer whose strides are free
  taps=values:1,0,-1/2,0,-2   These values; a slash ends a row
  radius=3                    A scalar input or a GeneratorParam
  output=result.npy           The file that run writes an output to
)";

constexpr std::string_view window_examples = R"(  loopwright blur.cpp input=photo.png
  loopwright run blur.cpp input=photo.png output=blurred.png
  loopwright show blur.cpp --view loops
  loopwright bench blur.cpp --extents 1920,1080
  loopwright watch blur.cpp
  loopwright bench blur.cpp --target host-vulkan
  loopwright compare old.cpp new.cpp
  loopwright verify blur.cpp
  loopwright confirm blur.cpp
  loopwright grade sliding homework/

Exit status: 0 done, 1 the pipeline or its data is at fault, 2 wrong usage, 3 a fault of Loopwright.
'loopwright COMMAND --help' says more about a command.)";

constexpr std::string_view grade_help =
    R"(LESSON is the name or number of a built-in lesson, or a lesson's folder. Each FILE is a submission, or a folder of them.
The exit status is 0 if all pass, and 1 if any does not.
)";

struct CommandInfo {
    const char* name;
    int (*function)(const Invocation&);
    const char* summary;
    const char* examples;
};

constexpr std::array<CommandInfo, 10> command_table{{
    {"run", run_command, "Run the pipeline once, and write the outputs that are named",
     "  loopwright run blur.cpp input=photo.png output=blurred.png\n"
     "  loopwright run blur.cpp input=noise:642,482 radius=1 output=out.npy --extents 640,480"},
    {"show", show_command, "Print the loop nest, the lowered or generated code, the schedule, advice or the passes",
     "  loopwright show blur.cpp --view loops\n"
     "  loopwright show blur.cpp --view stmt --pass partition --diff\n"
     "  loopwright show blur.cpp --view asm --target arm-64-linux\n"
     "  loopwright show blur.cpp --view glsl --target host-vulkan"},
    {"bench", bench_command, "Measure the total time and that of each stage",
     "  loopwright bench blur.cpp --extents 1920,1080\n"
     "  HL_NUM_THREADS=1 loopwright bench blur.cpp --runs 200 --json"},
    {"watch", watch_command, "Lower, compile and measure again at each save of the file",
     "  loopwright watch blur.cpp input=photo.png\n"
     "  loopwright watch blur.cpp --json"},
    {"compare", compare_command, "Run two versions in turns, and say whether B is faster, slower or within noise of A",
     "  loopwright compare old.cpp new.cpp --extents 1920,1080\n"
     "  loopwright compare <(git show HEAD:blur.cpp) blur.cpp --diff loops"},
    {"verify", verify_command, "Compare the schedule's result with the unscheduled pipeline's, at awkward sizes too",
     "  loopwright verify blur.cpp\n"
     "  loopwright verify blur.cpp input=photo.png --extents -5:97,61"},
    {"confirm", confirm_command, "Build the file with your own Halide, run it as native code, and compare with that",
     "  loopwright confirm blur.cpp input=photo.png\n"
     "  loopwright confirm blur.cpp --baseline old.cpp --halide ~/Halide-21 --json"},
    {"export", export_command, "Write the pipeline as code, or a report, a GIF or drawings of it",
     "  loopwright export blur.cpp --to c --output blur\n"
     "  loopwright export blur.cpp --to cpp --name filters::blur --output blur\n"
     "  loopwright export blur.cpp --to opencl --form executable --output blur\n"
     "  loopwright export blur.cpp --to object --target arm-64-linux --output blur\n"
     "  loopwright export blur.cpp --to html --output reports\n"
     "  loopwright export blur.cpp --to gif --output slides --extents 8,8\n"
     "  loopwright export blur.cpp --to svg --output slides\n"
     "  loopwright export blur.cpp input=photo.png --target host-vulkan --to html --output ."},
    {"grade", grade_command, "Mark submissions against the task of a lesson",
     "  loopwright grade sliding homework/\n"
     "  loopwright grade 4 first.cpp second.cpp --json\n"
     "  loopwright grade course/03-strips course/03-strips/solution.cpp"},
    {"targets", targets_command, "List the kinds of target, their options, this machine and its Vulkan devices",
     "  loopwright targets\n"
     "  loopwright targets --json\n"
     "  loopwright targets --target \"llvm -mtriple=aarch64-linux-gnu -mcpu=cortex-a76\""},
}};

/// What needs more reading after CLI11 has had its turn.
struct RawWords {
    std::vector<std::string> positionals;
    std::optional<std::string> extents;
    std::optional<double> time_limit;
    std::string view;
};

const std::vector<std::string>& view_names() {
    static const std::vector<std::string> names{"loops",    "stmt",   "llvm", "asm",    "glsl",  "spirv",
                                                "schedule", "passes", "cost", "advice", "c",     "pipelines",
                                                "c-source", "cpp",    "cuda", "hip",    "opencl"};
    return names;
}

/// CLI11's own lists the words as one argument, and says nothing of their order.
class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() { column_width(30); }

    std::string make_usage(const CLI::App* app, std::string) const override {
        if (app->get_name() == "targets") {
            return "\nUsage: loopwright targets [OPTIONS]\n";
        }
        if (app->get_name() == "grade") {
            return "\nUsage: loopwright grade LESSON FILE... [OPTIONS]\n";
        }
        if (app->get_name() == "compare") {
            return "\nUsage: loopwright compare A B [NAME=VALUE...] [OPTIONS]\n";
        }
        return app->get_name() == "loopwright"
                   ? "\nUsage: loopwright [FILE [SOURCE...]] [NAME=VALUE...] [OPTIONS]   open the IDE\n"
                     "       loopwright COMMAND FILE [SOURCE...] [NAME=VALUE...] [OPTIONS]\n"
                   : fmt::format("\nUsage: loopwright {} FILE [SOURCE...] [NAME=VALUE...] [OPTIONS]\n",
                                 app->get_name());
    }
    std::string make_positionals(const CLI::App*) const override { return {}; }
    std::string make_option_opts(const CLI::Option* option) const override {
        const std::string type = option->get_type_name();
        return type.empty() ? type : " " + type.substr(0, type.find(':'));
    }
};

void add_listing_options(CLI::App& app, Invocation& invocation) {
    app.add_option("--target", invocation.request.target, "Describe this target, and list its processors")
        ->type_name("TARGET");
    app.add_option("--device", invocation.device, "List only this Vulkan device")->type_name("DEVICE");
    app.add_flag("--json", invocation.json, "Print one JSON object");
}

void add_grade_options(CLI::App& app, Invocation& invocation, RawWords& words) {
    app.add_option("LESSON", invocation.lesson);
    app.add_option("FILE", invocation.submissions);
    app.add_option(
           "--time-limit", words.time_limit,
           fmt::format("The most that one submission may take; by default {}", invocation.time_limit.count() / 1000))
        ->type_name("SECONDS");
    app.add_flag("--json", invocation.json, "Print one JSON object");
}

void add_pipeline_options(CLI::App& app, Invocation& invocation, RawWords& words) {
    Request& request = invocation.request;
    app.add_option("WORDS", words.positionals);
    app.add_option("-I", request.project.include_folders, "A folder in which to look for included files")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
    app.add_option("-D", request.project.defines, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
    app.add_option("--target", request.target,
                   "A Halide target, a kind with options, or JSON; by default HL_TARGET, else host")
        ->type_name("TARGET");
    app.add_option("--device", invocation.device, "The Vulkan device, by its number or a part of its name")
        ->type_name("DEVICE");
    app.add_option("--extents", words.extents, "The outputs' size: 640,480,3, with MIN:EXTENT entries, or estimate")
        ->type_name("SIZE");
    CLI::Option* generator = app.add_option("--generator", request.generator, "Which of the file's generators to take");
    generator->type_name("NAME");
    app.add_option("--pipeline", request.pipeline, "Which of the file's pipelines to take, counted from 1")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000))
        ->excludes(generator);
}

void add_confirm_options(CLI::App& app, Invocation& invocation) {
    invocation.time_limit = default_native_limit;
    app.add_option("--baseline", invocation.second_path, "An earlier version of FILE, to build and time as well")
        ->type_name("FILE");
    app.add_option("--halide", invocation.halide_folder,
                   "Where Halide is; by default HALIDE_ROOT, the folder chosen in the IDE, the system's or pip's")
        ->type_name("FOLDER");
    app.add_flag("--json", invocation.json, "Print one JSON object");
}

void add_kernel_options(CLI::App& app, Invocation& invocation) {
    const CLI::Validator names_one([](const std::string& folder) { return folder.empty() ? "name a folder" : ""; }, "");
    app.add_option("--dump-kernels", invocation.dump_kernels, "Write the GLSL of each Vulkan kernel there")
        ->type_name("FOLDER")
        ->check(names_one);
    app.add_option("--load-kernels", invocation.load_kernels,
                   invocation.command == compare_command ? "Give B the edited kernels that are there"
                                                         : "Run the edited kernels that are there in place of those")
        ->type_name("FOLDER")
        ->check(names_one);
}

void add_command_options(CLI::App& app, Invocation& invocation, RawWords& words) {
    constexpr std::array run_kernels{run_command, bench_command, watch_command, compare_command, verify_command};
    if (std::ranges::count(run_kernels, invocation.command) > 0) {
        add_kernel_options(app, invocation);
    }
    if (invocation.command == confirm_command) {
        add_confirm_options(app, invocation);
    }
    app.add_option("--time-limit", words.time_limit,
                   fmt::format("The most that lowering, compiling or one run may take; by default {}",
                               invocation.time_limit.count() / 1000))
        ->type_name("SECONDS");
    if (invocation.command == show_command) {
        app.add_option(
               "--view", words.view,
               "loops, c, stmt, llvm, asm, glsl, spirv, schedule, advice, passes, cost or pipelines; or as it is "
               "exported: c-source, cpp, cuda, hip or opencl")
            ->type_name("VIEW")
            ->required()
            ->check(CLI::IsMember(view_names()));
        CLI::Option* pass = app.add_option("--pass", invocation.pass, "With stmt: the code as this pass left it");
        app.add_flag("--diff", invocation.diff, "Mark the lines that the pass added and removed")
            ->needs(pass->type_name("NAME"));
    }
    if (invocation.command == bench_command) {
        app.add_option("--runs", invocation.request.runs, "How many runs to time; by default enough for half a second")
            ->type_name("N")
            ->check(CLI::Range(1, 100'000'000));
        app.add_flag("--json", invocation.json, "Print one JSON object");
    }
    if (invocation.command == export_command) {
        add_export_options(app, invocation.exported);
        app.add_option("--output", invocation.output, "The folder to write to, which is made if need be")
            ->type_name("FOLDER")
            ->required();
    }
    if (invocation.command == compare_command) {
        app.add_option("--diff", invocation.diffs, "Also print how text, loops or stmt differ; it may be repeated")
            ->type_name("VIEW")
            ->allow_extra_args(false)
            ->check(CLI::IsMember(diff_names()));
        app.add_flag("--json", invocation.json, "Print one JSON object");
    }
    if (invocation.command == watch_command) {
        app.add_flag("--json", invocation.json, "Print each event as a line of JSON");
    }
}

bool is_binding(const std::string& word) {
    const size_t name_end =
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$[]");
    return name_end != 0 && name_end != std::string::npos && word[name_end] == '=';
}

bool names_a_file(const std::string& word) {
    std::error_code error;
    return std::filesystem::exists(word, error);
}

bool stands_for_file(const std::string& word) {
    return !is_binding(word) || names_a_file(word);
}

/// Gives the words without it.
std::vector<std::string> take_second_file(std::vector<std::string> words, Invocation& invocation) {
    if (words.size() < 2 || !stands_for_file(words[0]) || !stands_for_file(words[1])) {
        throw UsageError("compare needs two files, A and B, before any binding");
    }
    invocation.second_path = words[1];
    words.erase(words.begin() + 1);
    return words;
}

void read_positionals(std::span<const std::string> words, Request& request) {
    if (!words.empty() && stands_for_file(words.front())) {
        request.path = words.front();
        words = words.subspan(1);
    }
    for (const std::string& word : words) {
        if (stands_for_file(word) && is_source_file(word)) {
            request.project.sources.push_back(word);
            continue;
        }
        const size_t equals = word.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw UsageError(fmt::format("'{}' is not a binding, nor a C++ source file: write NAME=VALUE", word));
        }
        if (!request.bindings.emplace(word.substr(0, equals), word.substr(equals + 1)).second) {
            throw UsageError(fmt::format("'{}' is bound twice", word.substr(0, equals)));
        }
    }
}

/// Otherwise a slip in a command's name would be taken for a file to open.
void refuse_unknown_command(const std::string& word) {
    if (word.empty() || word.find_first_of("./=-") != std::string::npos || names_a_file(word)) {
        return;
    }
    std::vector<std::string> names;
    names.reserve(command_table.size());
    for (const CommandInfo& command : command_table) {
        names.emplace_back(command.name);
    }
    const std::optional<std::string> nearest = nearest_name(word, names);
    throw UsageError(fmt::format("'{}' is neither a command nor a file{}", word,
                                 nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
}

/// Checks the target, and puts `--device` into it.
void read_target(Invocation& invocation) {
    std::string& given = invocation.request.target;
    const char* preset = std::getenv("HL_TARGET");
    const std::string text = given.empty() && preset != nullptr ? preset : given;
    ParsedTarget parsed = parse_target(text.empty() ? "host" : text);
    if (!parsed.target) {
        throw UsageError(fmt::format("{}: {}", given.empty() ? "HL_TARGET" : "--target", parsed.error));
    }
    if (!(invocation.dump_kernels.empty() && invocation.load_kernels.empty()) && !parsed.target->runs_on_vulkan()) {
        throw UsageError(fmt::format("--{}-kernels: the target '{}' runs no Vulkan kernel; add --target host-vulkan",
                                     invocation.dump_kernels.empty() ? "load" : "dump", short_string(*parsed.target)));
    }
    if (invocation.device.empty() || invocation.command == targets_command) {
        return;
    }
    if (set_option(*parsed.target, "device", invocation.device)) {
        throw UsageError(fmt::format("--device: the target '{}' uses no Vulkan device; add --target host-vulkan",
                                     short_string(*parsed.target)));
    }
    given = short_string(*parsed.target);
}

void read_time_limit(const RawWords& words, Invocation& invocation) {
    if (!words.time_limit) {
        return;
    }
    if (!(*words.time_limit > 0 && *words.time_limit <= 1e9)) {
        throw UsageError("--time-limit: write a number of seconds above zero");
    }
    invocation.time_limit =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*words.time_limit));
}

void read_raw_words(const RawWords& words, Invocation& invocation) {
    read_time_limit(words, invocation);
    // A lesson names its own target and sizes.
    if (invocation.command == grade_command) {
        return;
    }
    const bool has_two_files = invocation.command == compare_command;
    read_positionals(has_two_files ? take_second_file(words.positionals, invocation) : words.positionals,
                     invocation.request);
    if (invocation.command != nullptr && invocation.command != targets_command && invocation.request.path.empty()) {
        throw UsageError("no FILE is given");
    }
    read_target(invocation);
    if (words.extents) {
        const std::optional<SizeChoice> size = parse_size(*words.extents);
        if (!size) {
            throw UsageError(fmt::format("--extents: '{}' is not a size: write extents of 1 or more, as in 640,480 or "
                                         "640,-4:480, or the word estimate",
                                         *words.extents));
        }
        invocation.request.size = *size;
    }
    if (!words.view.empty()) {
        invocation.view = static_cast<View>(std::ranges::find(view_names(), words.view) - view_names().begin());
    }
}

std::string window_footer() {
    std::string text = "Commands:\n";
    for (const CommandInfo& command : command_table) {
        text += fmt::format("  {:28}{}\n", command.name, command.summary);
    }
    return fmt::format("{}\n{}\nExamples:\n{}", text, bindings_help, window_examples);
}

} // namespace

std::optional<Invocation> parse_command_line(int argc, char** argv) {
    // Only the first word can be a command, so that a file or value may have a command's name.
    const std::string first = argc > 1 ? argv[1] : "";
    const auto* command = std::ranges::find(command_table, first, &CommandInfo::name);
    const bool has_command = command != command_table.end();
    Invocation invocation;
    RawWords words;
    CLI::App app(has_command ? command->summary
                             : "Loopwright: a workbench for tuning and learning Halide loop schedules",
                 has_command ? command->name : "loopwright");
    app.formatter(std::make_shared<HelpFormatter>());
    invocation.command = has_command ? command->function : nullptr;
    if (invocation.command == targets_command) {
        add_listing_options(app, invocation);
        app.footer(fmt::format("Examples:\n{}", command->examples));
    } else if (invocation.command == grade_command) {
        add_grade_options(app, invocation, words);
        app.footer(fmt::format("{}\nExamples:\n{}", grade_help, command->examples));
    } else if (has_command) {
        add_pipeline_options(app, invocation, words);
        add_command_options(app, invocation, words);
        app.footer(fmt::format("{}\nExamples:\n{}", bindings_help, command->examples));
    } else {
        refuse_unknown_command(first);
        add_pipeline_options(app, invocation, words);
        app.set_version_flag("--version", "loopwright " LOOPWRIGHT_VERSION);
        app.footer(window_footer());
    }
    try {
        app.parse(has_command ? argc - 1 : argc, has_command ? argv + 1 : argv);
    } catch (const CLI::Success& answered) {
        app.exit(answered);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    read_raw_words(words, invocation);
    return invocation;
}

} // namespace lw
