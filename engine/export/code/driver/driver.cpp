#include "engine/export/code/driver/driver.h"

#include "engine/backend/source/c/names.h"
#include "engine/export/code/assets/assets.h"
#include "engine/export/code/driver/argument_facts.h"
#include "engine/export/code/driver/shape_formulas.h"
#include "engine/export/code/library/texts.h"

#include <fmt/format.h>

namespace lw {
namespace {

/// Each uses only those before it.
constexpr std::string_view driver_parts[] = {"messages",    "numbers",  "arrays", "npy",
                                             "made_inputs", "bindings", "hooks",  "constraints",
                                             "trials",      "sizes",    "calls",  "command_line"};

std::string driver_part(std::string_view name) {
    return fmt::format("\n{}", export_asset(fmt::format("driver/{}.h", name)));
}

std::string entry_table(const Subject& subject) {
    const bool uses_device =
        subject.format == CodeFormat::Cuda || subject.format == CodeFormat::Hip || subject.format == CodeFormat::OpenCl;
    return fmt::format("static const lw_entries lw_pipeline_entries = {{\n"
                       "    {0}, {1}_argv, {1}_metadata,\n"
                       "    {1}_set_profiler, {1}_set_option, {1}_release, {2}, {3},\n"
                       "}};\n",
                       source::c_string(subject.name), subject.name, uses_device,
                       !subject.program.target.has("no_bounds_query"));
}

std::string driver_text(const Subject& subject) {
    const bool is_server = subject.form == CodeForm::Server;
    std::string text = opening_comment(subject, is_server ? "a server on standard input and output" : "a program");
    text += driver_part("system") +
            fmt::format("\n#define LOOPWRIGHT_OWN_DECLARATIONS\n#include \"{}.h\"\n", subject.name) +
            driver_part("facts");
    text += fmt::format("\n/* ---- This pipeline ---- */\n\n{}\n{}\n{}", entry_table(subject), argument_facts(subject),
                        shape_formulas(subject));
    for (const std::string_view part : driver_parts) {
        text += driver_part(part);
    }
    return text + driver_part(is_server ? "server" : "executable");
}

} // namespace

void add_driver(const Subject& subject, Package& package) {
    if (subject.form == CodeForm::Library) {
        return;
    }
    const std::string file = subject.name + (subject.format == CodeFormat::Cpp ? "_main.cpp" : "_main.c");
    package.files.push_back({file, driver_text(subject)});
    package.cmake.push_back(fmt::format("find_package(Threads REQUIRED)\n"
                                        "add_executable({0} {1})\n"
                                        "set_target_properties({0} PROPERTIES OUTPUT_NAME {2})\n"
                                        "target_link_libraries({0} PRIVATE {3} Threads::Threads m)",
                                        subject.program_target, file, subject.name, subject.library_target));
}

} // namespace lw
