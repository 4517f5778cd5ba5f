#include "engine/backend/llvm/target_machine.h"

#include "engine/backend/llvm/processors.h"
#include "engine/base/diagnostics.h"
#include "engine/target/processors.h"
#include "engine/target/registry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace lw {

namespace {

void start_llvm() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // The order of an unrolled tile is the schedule's, and often fills the registers exactly. LLVM's scheduler spills
    // such tiles, and gains nothing on a processor that reorders by itself.
    // It would also turn selects into branches, which the data of an image make unpredictable.
    const char* options[] = {"loopwright", "-enable-misched=false", "-x86-cmov-converter=false",
                             "-x86-asm-syntax=intel"};
    llvm::cl::ParseCommandLineOptions(static_cast<int>(std::size(options)), options);
}

/// The other back ends are started only when one is wanted. Null if LLVM has none for the triple.
const llvm::Target* back_end_for(const std::string& triple) {
    static std::once_flag started;
    std::call_once(started, start_llvm);
    static std::mutex registry;
    const std::scoped_lock lock(registry);
    std::string error;
    if (const llvm::Target* found = llvm::TargetRegistry::lookupTarget(triple, error)) {
        return found;
    }
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    return llvm::TargetRegistry::lookupTarget(triple, error);
}

/// Some of ARM's have two names, as `apple-m1` is `apple-a14`.
std::string proper_name(const LlvmMachine& machine) {
    return llvm::Triple(machine.triple).isAArch64() ? llvm::AArch64::resolveCPUAlias(machine.processor).str()
                                                    : machine.processor;
}

std::unique_ptr<llvm::MCSubtargetInfo> subtarget_of(const LlvmMachine& machine) {
    const std::string triple = llvm::Triple::normalize(machine.triple);
    const llvm::Target* back_end = back_end_for(triple);
    return std::unique_ptr<llvm::MCSubtargetInfo>(
        back_end ? back_end->createMCSubtargetInfo(triple, proper_name(machine), llvm::join(machine.attributes, ","))
                 : nullptr);
}

template <typename Rows>
std::vector<std::string> keys_of(const Rows& rows) {
    std::vector<std::string> keys;
    keys.reserve(rows.size());
    for (const auto& row : rows) {
        keys.emplace_back(row.Key);
    }
    return keys;
}

std::vector<std::string> processors_of(const std::string& triple) {
    const auto subtarget = subtarget_of({triple});
    std::vector<std::string> names =
        subtarget ? keys_of(subtarget->getAllProcessorDescriptions()) : std::vector<std::string>();
    if (llvm::Triple(triple).isAArch64()) {
        for (const llvm::AArch64::Alias& alias : llvm::AArch64::CpuAliases) {
            names.emplace_back(alias.AltName);
        }
        std::ranges::sort(names);
        names.erase(std::ranges::unique(names).begin(), names.end());
    }
    return names;
}

std::vector<std::string> attributes_known_to(const std::string& triple) {
    const auto subtarget = subtarget_of({triple});
    return subtarget ? keys_of(subtarget->getAllProcessorFeatures()) : std::vector<std::string>();
}

std::set<std::string> enabled_attributes(const LlvmMachine& machine) {
    const std::vector<std::string> keys = keys_of(subtarget_of(machine)->getEnabledProcessorFeatures());
    return {keys.begin(), keys.end()};
}

LlvmMachine native_machine() {
    LlvmMachine native{llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName().str()};
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
        native.attributes.push_back((feature.second ? "+" : "-") + feature.first().str());
    }
    // What is missing comes last, so that nothing brings it back.
    std::ranges::sort(native.attributes);
    return native;
}

std::string tuning_of(const Target& target, const std::string& processor) {
    for (const std::string_view word : tunings()) {
        if (target.has(word)) {
            std::string name(word.substr(word.find('_') + 1));
            std::ranges::replace(name, '_', '-');
            return name;
        }
    }
    return target.arch == "x86" && target.text("mcpu").empty() ? "generic" : processor;
}

} // namespace

void describe_processors() {
    set_processor_catalogue([]() -> const ProcessorCatalogue& {
        static const ProcessorCatalogue catalogue{processors_of, attributes_known_to, enabled_attributes,
                                                  native_machine()};
        return catalogue;
    });
}

std::unique_ptr<llvm::TargetMachine> make_target_machine(const Target& target) {
    LlvmMachine machine = llvm_machine(target);
    const std::string triple = llvm::Triple::normalize(machine.triple);
    const llvm::Target* back_end = back_end_for(triple);
    if (!back_end) {
        throw InternalError("LLVM has no back end for " + triple);
    }
    if (target.implies("avx2")) {
        // Without this LLVM takes gathers apart, into code that is no faster and takes far longer to compile.
        machine.attributes.insert(machine.attributes.begin(), "+fast-gather");
    }
    llvm::TargetOptions options;
    options.MCOptions.AsmVerbose = true;
    options.MCOptions.ABIName = target.text("mabi");
    if (target.has("soft_float_abi") || !target.text("mfloat-abi").empty()) {
        options.FloatABIType = target.has("soft_float_abi") ? llvm::FloatABI::Soft : llvm::FloatABI::Hard;
    }
    const auto relocation =
        target.arch == "wasm" || target.os == "windows" ? std::nullopt : std::optional(llvm::Reloc::PIC_);
    const auto level = llvm::CodeGenOpt::getLevel(static_cast<int>(target.number("opt-level")));
    return std::unique_ptr<llvm::TargetMachine>(
        back_end->createTargetMachine(triple, proper_name(machine), llvm::join(machine.attributes, ","), options,
                                      relocation, llvm::CodeModel::Small, *level));
}

void add_target_attributes(llvm::Function& function, const Target& target) {
    function.addFnAttr("tune-cpu", tuning_of(target, proper_name(llvm_machine(target))));
    const int64_t width = target.number("vector-width");
    if (target.arch == "x86" && width > 0) {
        function.addFnAttr("prefer-vector-width", std::to_string(width));
        function.addFnAttr("min-legal-vector-width", std::to_string(width));
    }
    if (const int64_t bits = width > 0 ? width : vector_bits(target);
        bits >= 128 && (target.implies("sve") || target.has("rvv"))) {
        // Scalable vectors are a multiple of 128 bits on ARM, and of 64 on RISC-V.
        const auto scale = static_cast<unsigned>(std::bit_floor<uint64_t>(bits) / (target.has("rvv") ? 64 : 128));
        function.addFnAttr(llvm::Attribute::getWithVScaleRangeArgs(function.getContext(), scale, scale));
    }
}

} // namespace lw
