#include "engine/backend/vulkan/kernel_file.h"

#include "engine/backend/vulkan/module_interface.h"
#include "engine/backend/vulkan/spirv.h"
#include "engine/ir/kernel.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <regex>
#include <sstream>

namespace lw {
namespace {

constexpr std::string_view stamp_begins = "// loopwright-kernel 1:";

std::string short_hash(std::string_view text) {
    return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

/// Spells out what a launch gives a kernel. Ids and the names of bounds change with any edit, so a variable stands for
/// its definition.
class LaunchDigest {
public:
    explicit LaunchDigest(const Ir& ir) : ir_(ir) {}

    std::string of(const NamedKernel& kernel) {
        const KernelCode& code = kernel.glsl.code;
        const KernelParts parts = parts_of(ir_, code.kernel);
        std::string text = fmt::format("{} {} {} {} {}", code.status_words, code.reports.size(), code.prints.size(),
                                       code.print_word, code.words_per_print);
        for (const auto& [buffer, reads, writes] : code.buffers) {
            text += fmt::format(" buffer {} {} {} {}", ir_.buffers[buffer].name, to_string(ir_.buffers[buffer].type),
                                reads, writes);
            for (const auto& [min, extent, stride] : ir_.buffers[buffer].layout) {
                text += of(min) + of(stride);
            }
        }
        for (const StmtId allocation : kernel.allocations) {
            const Allocate& allocate = *ir_[allocation].as<Allocate>();
            text += fmt::format(" order {}", fmt::join(allocate.order, " "));
            for (const auto& [min, extent] : allocate.shape) {
                text += of(min) + of(extent);
            }
        }
        for (const auto& [value, offset] : code.arguments) {
            text += fmt::format(" argument {} {}", offset, of(value));
        }
        for (const HostValue& constant : code.specialization_constants) {
            text += " constant " + of(constant);
        }
        for (const StmtId loop : parts.blocks) {
            text += " blocks " + of(ir_[loop].as<For>()->extent);
        }
        for (const StmtId loop : parts.threads) {
            text += " threads " + of(ir_[loop].as<For>()->extent);
        }
        return short_hash(text);
    }

private:
    std::string of(const HostValue& value) {
        std::string text = to_string(value.type);
        for (const auto& [coefficient, factors] : value.products) {
            text += fmt::format(" + {}", coefficient);
            for (const Expr factor : factors) {
                text += of(factor);
            }
        }
        for (const auto& [extent, stride] : value.reversals) {
            text += " reversed" + of(extent) + of(stride);
        }
        return text;
    }

    std::string of(Expr e) {
        if (!e) {
            return {};
        }
        if (const auto found = known_.find(e); found != known_.end()) {
            return found->second;
        }
        if (e->op == Op::Var) {
            const Variable& variable = ir_[e->var()];
            return known_[e] = variable.definition ? of(variable.definition) : short_hash(variable.name);
        }
        std::string text = fmt::format("{} {} {} {}", spelling(e->op), short_name(e->type),
                                       e->is_load() ? ir_.buffers[e->buffer()].name : std::to_string(e->payload),
                                       fmt::join(e->coefficients, " "));
        for (const Expr arg : e->args) {
            text += of(arg);
        }
        return known_[e] = short_hash(text);
    }

    const Ir& ir_;
    std::unordered_map<Expr, std::string> known_;
};

struct Stamp {
    std::string launch;
    std::string glsl;
    int line = 0;
};

std::optional<Stamp> stamp_in(std::string_view text) {
    const size_t at = text.find(stamp_begins);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    std::istringstream words(
        std::string(text.substr(at + stamp_begins.size(), text.find('\n', at) - at - stamp_begins.size())));
    Stamp stamp{.line = static_cast<int>(std::ranges::count(text.substr(0, at), '\n')) + 1};
    words >> stamp.launch >> stamp.glsl;
    return stamp;
}

std::string stamped(const Stamp& stamp, std::string_view glsl) {
    return fmt::format(
        "// Dumped by Loopwright. Edit it, and run with --load-kernels. Keep the bindings, the arguments and this:\n"
        "{} {} {}\n{}",
        stamp_begins, stamp.launch, stamp.glsl, glsl);
}

std::vector<KernelFileProblem> problems_in_log(const std::string& log) {
    static const std::regex message(R"(ERROR: (?:\d+:(\d+): )?(?:'' : +)?(.*\S)\s*)");
    std::vector<KernelFileProblem> problems;
    std::istringstream lines(log);
    std::smatch parts;
    for (std::string line; std::getline(lines, line);) {
        const bool only_sums_up = line.find("compilation terminated") != std::string::npos ||
                                  line.find("compilation errors") != std::string::npos;
        // The matcher recurses for each character.
        line.resize(std::min<size_t>(line.size(), 500));
        if (!only_sums_up && std::regex_match(line, parts, message)) {
            problems.push_back({.line = std::atoi(parts.str(1).c_str()), .message = parts[2]});
        }
    }
    return problems.empty() ? std::vector<KernelFileProblem>{{.message = "it does not compile: " + log}} : problems;
}

} // namespace

std::string kernel_file_text(const Ir& ir, const NamedKernel& kernel) {
    const std::string glsl = to_text(kernel.glsl.text);
    return stamped({LaunchDigest(ir).of(kernel), short_hash(glsl)}, glsl);
}

bool is_as_dumped(std::string_view text) {
    const std::optional<Stamp> stamp = stamp_in(text);
    const std::string heading = stamp ? stamped(*stamp, "") : "";
    return stamp && text.starts_with(heading) && short_hash(text.substr(heading.size())) == stamp->glsl;
}

std::vector<KernelFileProblem> check_kernel_file(const Ir& ir, const NamedKernel& kernel, const std::string& text) {
    if (const size_t zero = text.find('\0'); zero != std::string::npos) {
        return {{.message = "it holds a zero byte: save it as UTF-8"}};
    }
    const std::optional<Stamp> stamp = stamp_in(text);
    if (!stamp) {
        return {{.message =
                     fmt::format("it lacks the line '{} ...' of a dumped kernel, which tells what it is launched with",
                                 stamp_begins)}};
    }
    if (stamp->launch != LaunchDigest(ir).of(kernel)) {
        return {{.line = stamp->line,
                 .message = "it was dumped for other buffers, arguments or blocks than this kernel has now: dump to "
                            "another folder, and carry your edits over"}};
    }
    const std::string generated = to_text(kernel.glsl.text);
    std::vector<KernelFileProblem> problems;
    try {
        const ModuleInterface own(compile_edited_glsl(text));
        const ModuleInterface given(compile_glsl(generated, false));
        for (std::string& mismatch : own.mismatches_with(given)) {
            problems.push_back({.message = std::move(mismatch)});
        }
    } catch (const GlslError& error) {
        return problems_in_log(error.what());
    }
    if (stamp->glsl != short_hash(generated)) {
        problems.push_back({false, stamp->line,
                            "the generated kernel has changed since this one was dumped, so the two may compute "
                            "different things"});
    }
    return problems;
}

} // namespace lw
