#include "engine/export/code/library/source_library.h"

#include "engine/backend/source/c/c_source.h"
#include "engine/export/code/library/compiler_flags.h"
#include "engine/export/code/library/header.h"
#include "engine/export/code/library/identifiers.h"
#include "engine/export/code/library/metadata.h"
#include "engine/export/code/library/texts.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace lw {
namespace {

/// Whether the operations have one of the function's name, such as `add_f32x8`.
bool shares_name(const Subject& subject, const source::CSource& printed) {
    return printed.operations.find(subject.name) != std::string::npos &&
           std::regex_search(printed.operations, std::regex("\\b" + subject.name + "\\b")) &&
           std::regex_match(subject.name, std::regex("(.*_)?(bool|mask|[a-z][0-9]+)(x[0-9]+)?(_.*)?"));
}

std::string source_opening(const Subject& subject, const DeviceParts& device, bool hides_name) {
    std::string text = opening_comment(subject, fmt::format("the pipeline {}", subject.name));
    text += fmt::format("#define LOOPWRIGHT_OWN_DECLARATIONS\n#include \"{0}.h\"\n\n#include \"{0}_runtime.h\"\n",
                        subject.name);
    if (hides_name) {
        text +=
            fmt::format("/* One of the operations has the pipeline's name. */\n#define {0} lw_own_{0}\n", subject.name);
    }
    text += fmt::format("#include \"{}_operations.h\"\n", subject.name);
    for (const std::string& file : device.includes) {
        text += fmt::format("#include \"{}\"\n", file);
    }
    return text + "\n";
}

std::string entry_points(const Subject& subject) {
    std::vector<std::string> addresses = parameter_identifiers(subject.parameters);
    for (size_t i = 0; i < addresses.size(); i++) {
        addresses[i].insert(0, subject.parameters[i].is_buffer() ? "" : "&");
    }
    return fmt::format(R"(
int {0}({1}) {{
  void *lw_arguments[] = {{{2}}};
  return lw_call(&lw_this_pipeline, lw_arguments);
}}

int {0}_argv(void **arguments) {{
  return lw_call(&lw_this_pipeline, arguments);
}}

const struct halide_filter_metadata_t *{0}_metadata(void) {{
  return &lw_metadata;
}}

void {0}_set_profiler(void (*report)(void *context, const char *what, double ms), void *context) {{
  lw_set_profiler(report, context);
}}

int {0}_set_option(const char *name, const char *value) {{
  return lw_set_option(&lw_this_pipeline, name, value);
}}

void {0}_release(void) {{
  lw_release_kept(&lw_this_pipeline);
}}
)",
                       subject.name, parameter_list(subject.parameters), fmt::join(addresses, ", "));
}

Listing source_listing(const Subject& subject, const source::CSource& printed, const DeviceParts& device) {
    Listing listing;
    const bool hides_name = shares_name(subject, printed);
    add_c_text(listing, source_opening(subject, device, hides_name));
    for (const Listing* part : {&printed.compute, &printed.query}) {
        listing.lines.insert(listing.lines.end(), part->lines.begin(), part->lines.end());
        listing.lines.emplace_back();
    }
    add_c_text(listing, hides_name ? fmt::format("#undef {}\n\n", subject.name) : "");
    add_c_text(listing, metadata_as_c(subject, device.hooks) + entry_points(subject));
    return listing;
}

std::string runtime_text(const Subject& subject) {
    return opening_comment(subject, fmt::format("the runtime that {} includes", subject.name)) +
           (facts_of(subject).has_runtime ? "" : "#define LW_NO_RUNTIME\n") +
           joined_asset("runtime/runtime.h", {"interface.h"});
}

void add_library_lines(const Subject& subject, const std::string& file, bool uses_openmp, Package& package) {
    const bool is_cpp = subject.format == CodeFormat::Cpp;
    const std::string_view language = is_cpp ? "CXX" : "C";
    const auto add = [&](std::string_view line) {
        package.cmake.push_back(fmt::format(fmt::runtime(line), subject.library_target, language, file));
    };
    if (is_cpp) {
        add("enable_language(CXX)");
    }
    add("add_library({0} STATIC {2})");
    add("target_include_directories({0} PUBLIC ${{CMAKE_CURRENT_SOURCE_DIR}})");
    add(is_cpp ? "set_target_properties({0} PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON)"
               : "set_target_properties({0} PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)");
    std::ranges::copy(compiler_flag_lines(subject), std::back_inserter(package.cmake));
    add("find_package(Threads REQUIRED)");
    add("target_link_libraries({0} PRIVATE Threads::Threads $<$<BOOL:${{UNIX}}>:m>)");
    if (uses_openmp) {
        add("find_package(OpenMP COMPONENTS {1})");
        add("if(OpenMP_{1}_FOUND)");
        add("  target_link_libraries({0} PRIVATE OpenMP::OpenMP_{1})");
        add("else()");
        add("  message(WARNING \"Without OpenMP, the parallel loops of {0} run on one thread.\")");
        add("endif()");
    }
}

} // namespace

void add_source_library(const Subject& subject, Package& package, const DeviceParts& device) {
    const Program& program = subject.program;
    const bool is_cpp = subject.format == CodeFormat::Cpp;
    const source::CSource printed = source::write_c({.pipeline = program.pipeline(),
                                                     .lowered = *program.lowered,
                                                     .target = program.target,
                                                     .parameters = subject.parameters,
                                                     .query = subject.query,
                                                     .language = is_cpp ? source::CLanguage::Cpp : source::CLanguage::C,
                                                     .device = device.writer});
    const std::string file = subject.name + (is_cpp ? ".cpp" : ".c");
    Listing listing = source_listing(subject, printed, device);
    std::string text = to_text(listing);
    package.files.push_back({file, std::move(text), std::move(listing)});
    package.files.push_back({subject.name + "_runtime.h", runtime_text(subject)});
    package.files.push_back(
        {subject.name + "_operations.h",
         opening_comment(subject, fmt::format("the arithmetic that {} includes", subject.name)) + printed.operations});
    add_library_lines(subject, file, printed.uses_openmp, package);
}

} // namespace lw
