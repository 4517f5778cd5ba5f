#include "engine/backend/llvm/library/static_library.h"

#include "engine/backend/llvm/library/entry_points.h"
#include "engine/backend/llvm/library/program_writer.h"
#include "engine/backend/llvm/library/runtime_module.h"
#include "engine/base/diagnostics.h"
#include "engine/target/processors.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Object/ArchiveWriter.h>

namespace lw {

namespace {

/// Apple's linker warns of an object that names no version of its system.
Target with_system_version(Target target) {
    if ((target.os == "osx" || target.os == "ios") && target.text("mtriple").empty()) {
        const char* version = target.os == "osx" ? "11.0" : target.bits == 64 ? "12.0" : "10.0";
        target.host.options["mtriple"] = llvm_machine(target).triple + version;
    }
    return target;
}

/// The C library of Windows on 32-bit x86 has its mathematics for float32 only in its headers.
void define_float_mathematics(llvm::Module& module) {
    llvm::IRBuilder<> builder(module.getContext());
    for (llvm::Function& function : module) {
        if (!function.isDeclaration() || function.isIntrinsic() || !function.getReturnType()->isFloatTy()) {
            continue;
        }
        function.setLinkage(llvm::GlobalValue::InternalLinkage);
        builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "entry", &function));
        std::vector<llvm::Value*> arguments;
        for (llvm::Argument& argument : function.args()) {
            arguments.push_back(builder.CreateFPExt(&argument, builder.getDoubleTy()));
        }
        const std::vector<llvm::Type*> types(arguments.size(), builder.getDoubleTy());
        const llvm::FunctionCallee wider = module.getOrInsertFunction(
            function.getName().drop_back(), llvm::FunctionType::get(builder.getDoubleTy(), types, false));
        builder.CreateRet(builder.CreateFPTrunc(builder.CreateCall(wider, arguments), builder.getFloatTy()));
    }
}

void finish_functions(llvm::Module& module, const llvm::Triple& triple) {
    if (triple.isOSWindows() && triple.getArch() == llvm::Triple::x86) {
        define_float_mathematics(module);
    }
    for (llvm::Function& function : module) {
        if (function.isDeclaration()) {
            continue;
        }
        if (function.getName().starts_with("lw_object_")) {
            function.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
        // Profilers and debuggers walk the stack by these tables, and Apple's by frame pointers.
        function.setUWTableKind(llvm::UWTableKind::Async);
        if (triple.isOSDarwin() || (triple.isOSWindows() && !triple.isX86())) {
            function.addFnAttr("frame-pointer", "non-leaf");
        }
    }
}

std::string object_file(llvm::Module& module, llvm::TargetMachine& machine) {
    std::string fault;
    if (llvm::raw_string_ostream stream(fault); llvm::verifyModule(module, &stream)) {
        throw InternalError("malformed LLVM IR: " + fault);
    }
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
        throw InternalError("LLVM cannot write code for this machine");
    }
    passes.run(module);
    return std::string(bytes);
}

std::string archive_of(const std::string& object, const std::string& name, const llvm::Triple& triple) {
    using llvm::object::Archive;
    const std::string member_name = name + (triple.isOSWindows() ? ".obj" : ".o");
    const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, member_name));
    const Archive::Kind kind = triple.isOSDarwin()    ? Archive::K_DARWIN
                               : triple.isOSWindows() ? Archive::K_COFF
                                                      : Archive::K_GNU;
    auto archive = llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab, kind, true, false);
    if (!archive) {
        throw InternalError("cannot write the archive: " + llvm::toString(archive.takeError()));
    }
    return (*archive)->getBuffer().str();
}

} // namespace

std::string write_static_library(const LibraryRequest& request) {
    llvm::LLVMContext context;
    UnitModules modules(with_system_version(request.target));
    const llvm::Triple& triple = modules.machine().getTargetTriple();
    const std::unique_ptr<llvm::Module> module = load_runtime(context, request, modules.machine());
    Globals globals(*module);
    LineTables lines(*module, request);
    ProgramWriter programs(request, modules, globals, lines);
    llvm::Function* compute = programs.write(request.lowered.program, "root");
    llvm::Function* query = programs.write(request.query.program, "bounds_query");
    lines.finish();
    add_entry_points(request, globals, compute, query);
    // No pass follows that would drop what is not used.
    globals.text(request.mark);
    finish_functions(*module, triple);
    return archive_of(object_file(*module, modules.machine()), request.symbol, triple);
}

} // namespace lw
