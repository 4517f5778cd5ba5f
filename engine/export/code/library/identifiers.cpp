#include "engine/export/code/library/identifiers.h"

#include "engine/backend/source/c/names.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace lw {
namespace {

/// Each run of other characters becomes one underscore. None is left at either end, where C keeps many for itself.
std::string identifier_from(std::string_view text, std::string_view fallback) {
    std::string word;
    for (const char c : text) {
        const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (is_plain || (!word.empty() && (c == '_' || word.back() != '_'))) {
            word += is_plain ? c : '_';
        }
    }
    if (!text.ends_with('_') && word.ends_with('_')) {
        word.pop_back();
    }
    if (word.empty()) {
        return std::string(fallback);
    }
    return word[0] >= '0' && word[0] <= '9' ? fmt::format("{}_{}", fallback, word) : word;
}

/// Of the standard headers, and of compilers. Other names in capitals, such as `FFT`, are left to the user.
bool is_known_macro(const std::string& word) {
    static const std::regex macros(
        "NULL|EOF|FILE|DIR|BUFSIZ|NAN|I|INFINITY|DOMAIN|SING|OVERFLOW|UNDERFLOW|MAXFLOAT|NDEBUG|EDOM|ERANGE|EINVAL|"
        "(HUGE|M|FP|FLT|DBL|SEEK|EXIT|CLOCK|CLOCKS|TIME|SCHED|PTHREAD|LC|CL|CUDA|HIP|LW|HALIDE|LOOPWRIGHT)_[A-Z0-9_]+|"
        "[A-Z0-9_]+_(MAX|MIN|C|ENDIAN)|assert|errno|alloca|offsetof|va_(list|start|arg|end|copy)|std(in|out|err)|"
        "is(nan|inf|finite|normal|greater|less|unordered)|fpclassify|signbit|complex|imaginary|noreturn|linux|unix|"
        "i386|"
        "math_errhandling|sched_priority|timespec|tm");
    return std::regex_match(word, macros);
}

/// What the exported files, the APIs of GPUs and Halide's headers declare. `halide_blur` is none of it.
bool is_taken_by_runtimes(const std::string& word) {
    static const std::regex taken(
        "(lw|omp|GOMP|pthread)(_.*)?|(cl|cu|cuda|hip|hiprtc|nvrtc)[A-Z].*|cl_.*|.*_t|main|std|loopwright|Halide|"
        "HalideFunctionInfo|"
        "halide_(error|print|malloc|free|trace)(_.*)?|"
        "halide_(set|get|default|do|device|buffer|type|argument|memoization|mutex|cond|profiler|shutdown|copy_to)_.*");
    return std::regex_match(word, taken);
}

/// The library would take the function's place in the whole program. libm leads to libc too.
bool is_in_c_library(const std::string& word) {
    static void* const library = dlopen("libm.so.6", RTLD_LAZY | RTLD_LOCAL);
    return dlsym(library, word.c_str()) != nullptr;
}

/// The export's folder is searched for headers before the system's.
bool is_name_of_header(const std::string& word) {
    static const std::regex headers(
        "ctype|cuda|cuda_runtime|dirent|dlfcn|endian|fcntl|features|fenv|float|[a-z]*intrin|arm_neon|inttypes|limits|"
        "locale|"
        "math|memory|nvrtc|sched|semaphore|std(align|arg|atomic|bool|def|int|io|lib|noreturn)|string|strings|tgmath|"
        "threads|uchar|unistd|wchar|wctype|HalideRuntime|HalideBuffer");
    return std::regex_match(word, headers);
}

std::string_view obstacle_in_namespace(const std::string& word) {
    return source::is_c_keyword(word) ? "is a keyword" : is_known_macro(word) ? "belongs to C's headers" : "";
}

std::string_view obstacle_at_top(const std::string& word) {
    if (const std::string_view obstacle = obstacle_in_namespace(word); !obstacle.empty()) {
        return obstacle;
    }
    return is_in_c_library(word)        ? "belongs to the C library"
           : is_name_of_header(word)    ? "is the name of a system header"
           : is_taken_by_runtimes(word) ? "is kept for the code around the pipeline"
                                        : "";
}

/// `reason` gets why it differs from the text, if it does.
std::string harmless_name(std::string_view text, bool is_at_top, std::string& reason) {
    static const std::regex reserved_end("(.*_)?(t|MAX|MIN|C|ENDIAN)");
    std::string word = identifier_from(text, "pipeline");
    const std::string_view obstacle = is_at_top ? obstacle_at_top(word) : obstacle_in_namespace(word);
    if (!obstacle.empty()) {
        reason = fmt::format("'{}' {}", word, obstacle);
        return "pipeline_" + word + (std::regex_match(word, reserved_end) ? "_" : "");
    }
    if (word != text) {
        reason = fmt::format("'{}' is no plain identifier", text);
    }
    return word;
}

} // namespace

FunctionName function_name_for(std::string_view wish) {
    // A file's name has room for this and the longest ending.
    constexpr size_t longest = 200;
    FunctionName name;
    if (wish.size() > longest) {
        wish = wish.substr(0, longest);
        name.reason = "its name is too long for a file";
    }
    for (size_t end = wish.find("::"); end != std::string::npos; end = wish.find("::")) {
        if (end > 0) {
            name.namespaces.push_back(harmless_name(wish.substr(0, end), name.namespaces.empty(), name.reason));
        }
        wish.remove_prefix(end + 2);
    }
    name.symbol = name.inner = harmless_name(wish, name.namespaces.empty(), name.reason);
    if (!name.namespaces.empty()) {
        std::string unseen;
        name.symbol = harmless_name(fmt::format("{}_{}", fmt::join(name.namespaces, "_"), name.inner), true, unseen);
    }
    return name;
}

std::vector<std::string> parameter_identifiers(std::span<const Parameter> parameters) {
    std::vector<std::string> words;
    for (const Parameter& parameter : parameters) {
        const std::string word = identifier_from(parameter.name, "argument");
        words.push_back(source::is_c_keyword(word) || source::is_reserved_in_c(word) ? word + "_" : word);
    }
    // A name that is an identifier as it stands has the first claim on it.
    std::set<std::string> taken;
    for (const bool is_unchanged : {true, false}) {
        for (size_t i = 0; i < words.size(); i++) {
            const std::string base = words[i];
            for (int number = 2; (base == parameters[i].name) == is_unchanged && !taken.insert(words[i]).second;) {
                words[i] = fmt::format("{}{}{}", base, base.ends_with('_') ? "" : "_", number++);
            }
        }
    }
    return words;
}

std::string comment_text(std::string_view text) {
    // The marks that turn the direction of text, of which GCC warns.
    static const std::regex turning("\xE2\x80(\x8E|\x8F|\xAA|\xAB|\xAC|\xAD|\xAE)|\xE2\x81(\xA6|\xA7|\xA8|\xA9)");
    std::string safe;
    for (const char c : std::regex_replace(std::string(text), turning, "")) {
        const std::string pair{safe.empty() ? ' ' : safe.back(), c};
        if (pair == "*/" || pair == "/*" || pair == "??") {
            safe += ' ';
        }
        safe += static_cast<unsigned char>(c) < ' ' || c == '\\' ? ' ' : c;
    }
    return safe;
}

} // namespace lw
