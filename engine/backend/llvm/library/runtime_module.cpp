#include "engine/backend/llvm/library/runtime_module.h"

#include "engine/backend/llvm/library/globals.h"
#include "engine/base/diagnostics.h"
#include "engine/target/processors.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>

namespace lw {

namespace {

std::string_view runtime_variant(const llvm::Triple& triple, const llvm::DataLayout& layout) {
    const bool is_wide = layout.getPointerSize() == 8;
    if (triple.isOSWindows()) {
        return is_wide ? "windows64" : "windows32";
    }
    return is_wide ? "posix64" : layout.getABIIntegerTypeAlignment(64) == 8 ? "posix32" : "posix32_packed";
}

/// Those of resources/export/object/facts.h.
void define_facts(Globals& globals, const Target& target, const llvm::Triple& triple) {
    enum System : uint8_t { Other, Apple, Android, Bare };
    const bool is_bare = triple.getOS() == llvm::Triple::UnknownOS && !triple.isWasm();
    const auto define = [&](const char* name, int64_t value) { globals.define(name, globals.integer(32, value)); };
    define("lw_system", triple.isOSDarwin() ? Apple : triple.isAndroid() ? Android : is_bare ? Bare : Other);
    define("lw_has_threads", has_threads(target) ? 1 : 0);
    define("lw_has_wide_seconds", triple.isArch64Bit() || triple.isRISCV() || triple.isWasm() ? 1 : 0);
    define("lw_storage_alignment", target.number("workspace-byte-alignment"));
}

/// For `no_runtime`: what a program may replace, it must then define.
void drop_replaceable_functions(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (function.isWeakForLinker()) {
            function.deleteBody();
        }
    }
}

/// Pipelines for different processors share the runtime's weak functions, so those must run on all of them.
void use_plain_processor(llvm::Function& function, const Target& target) {
    if (target.arch == "x86" || (target.arch == "arm" && target.bits == 64)) {
        Target plain{.arch = target.arch, .bits = target.bits, .os = target.os};
        if (target.has("no_neon")) {
            plain.features.emplace("no_neon");
        }
        const LlvmMachine machine = llvm_machine(plain);
        function.addFnAttr("target-cpu", machine.processor);
        function.addFnAttr("target-features", llvm::join(machine.attributes, ","));
    }
}

/// Windows has a convention of its own only on x86.
void use_c_convention(llvm::Function& function) {
    function.setCallingConv(llvm::CallingConv::C);
    llvm::StringRef name = function.getName();
    if (name.consume_front("\01_")) {
        function.setName(name.split('@').first.str());
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            call->setCallingConv(llvm::CallingConv::C);
        }
    }
}

void retarget(llvm::Module& module, const Target& target, const llvm::TargetMachine& machine) {
    const llvm::Triple& triple = machine.getTargetTriple();
    module.setTargetTriple(triple.str());
    module.setDataLayout(machine.createDataLayout());
    module.getModuleFlagsMetadata()->eraseFromParent();
    if (machine.isPositionIndependent()) {
        module.setPICLevel(llvm::PICLevel::BigPIC);
    }
    for (llvm::Function& function : module) {
        for (const char* attribute : {"target-cpu", "target-features", "tune-cpu", "frame-pointer"}) {
            function.removeFnAttr(attribute);
        }
        if (!function.isDeclaration()) {
            use_plain_processor(function, target);
        }
        if (!triple.isX86()) {
            use_c_convention(function);
        }
    }
    for (llvm::GlobalObject& global : module.global_objects()) {
        global.setDSOLocal(global.hasLocalLinkage() || (triple.isOSWindows() && !global.hasDLLImportStorageClass()));
        if (triple.isOSWindows() && global.isWeakForLinker()) {
            global.setComdat(module.getOrInsertComdat(global.getName()));
        }
    }
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
    // LLVM's C interface spares us the headers of all its passes.
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options(
        LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    LLVMPassBuilderOptionsSetLoopUnrolling(options.get(), 0);
    LLVMPassBuilderOptionsSetLoopVectorization(options.get(), 0);
    if (LLVMErrorRef error = LLVMRunPasses(llvm::wrap(&module), "default<O1>",
                                           reinterpret_cast<LLVMTargetMachineRef>(&machine), options.get())) {
        throw InternalError("cannot optimise the runtime: " + llvm::toString(llvm::unwrap(error)));
    }
}

} // namespace

bool has_threads(const Target& target) {
    const bool is_bare = target.os == "noos" || target.os == "qurt" || target.os == "wasmrt";
    return target.arch == "wasm" ? target.has("wasm_threads") : !is_bare;
}

std::unique_ptr<llvm::Module> load_runtime(llvm::LLVMContext& context, const LibraryRequest& request,
                                           llvm::TargetMachine& machine) {
    const std::string_view bitcode =
        request.runtime(runtime_variant(machine.getTargetTriple(), machine.createDataLayout()));
    auto parsed = llvm::parseBitcodeFile({bitcode, "runtime"}, context);
    if (!parsed) {
        throw InternalError("cannot read the runtime's bitcode: " + llvm::toString(parsed.takeError()));
    }
    llvm::Module& module = **parsed;
    module.setSourceFileName(request.symbol);
    if (!request.facts.has_runtime) {
        drop_replaceable_functions(module);
    }
    retarget(module, request.target, machine);
    Globals globals(module);
    define_facts(globals, request.target, machine.getTargetTriple());
    optimise(module, machine);
    return std::move(*parsed);
}

} // namespace lw
