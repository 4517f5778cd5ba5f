#include "engine/backend/llvm/library/line_tables.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>

namespace lw {

namespace {

constexpr FileId main_file{0};

} // namespace

LineTables::LineTables(llvm::Module& module, const LibraryRequest& request)
    : pipeline_(request.pipeline), sources_(request.sources), builder_(module) {
    module.setModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
    if (llvm::Triple(module.getTargetTriple()).isWindowsMSVCEnvironment()) {
        module.addModuleFlag(llvm::Module::Warning, "CodeView", 1);
    } else {
        // Older linkers and profilers cannot read version 5.
        module.addModuleFlag(llvm::Module::Max, "Dwarf Version", 4);
    }
    // Without types or variables this adds only the names of functions, which debuggers need to stop at a line.
    builder_.createCompileUnit(llvm::dwarf::DW_LANG_C, file_of(main_file), request.mark, true, "", 0, "",
                               llvm::DICompileUnit::FullDebug, 0, true, false,
                               llvm::DICompileUnit::DebugNameTableKind::None);
}

void LineTables::relocate(llvm::Function& function, const machine::Instance& instance) {
    const Ir& ir = *pipeline_.ir;
    const Site& site = ir[instance.stmt].site;
    const Span start = ir.span(site.origin);
    llvm::DISubprogram* own = subprogram(function.getName(), start);
    llvm::DILocation* head = location(start, own, nullptr);
    std::vector<llvm::DILocation*> by_line{location({}, own, nullptr)};
    for (const machine::Source& source : instance.sources) {
        const StageId stage = source.stmt ? ir[source.stmt].site.stage : StageId{};
        const Span span = span_of(source);
        by_line.push_back(stage && stage != site.stage ? location(span, subprogram_of(stage), head)
                          : span                       ? location(span, own, nullptr)
                                                       : head);
    }
    function.setSubprogram(own);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (const llvm::DebugLoc& old = instruction.getDebugLoc()) {
            instruction.setDebugLoc(by_line[old.getLine()]);
        }
    }
}

llvm::DIFile* LineTables::file_of(FileId file) {
    llvm::DIFile*& known = files_[file];
    if (!known) {
        const std::string& written = sources_[file].path();
        const auto path = std::filesystem::absolute(written.empty() ? pipeline_.name : written).lexically_normal();
        known = builder_.createFile(path.filename().string(), path.parent_path().string());
    }
    return known;
}

Span LineTables::span_of(const machine::Source& source) const {
    const Ir& ir = *pipeline_.ir;
    const Span of_expr = source.expr ? ir.span(ir[source.expr]->origin) : Span{};
    return of_expr || !source.stmt ? of_expr : ir.span(ir[source.stmt].site.origin);
}

llvm::DISubprogram* LineTables::subprogram(llvm::StringRef name, Span span) {
    llvm::DIFile* file = file_of(span ? span.file : main_file);
    const int line = span ? sources_[span.file].position(span.begin).line : 0;
    return builder_.createFunction(file, name, "", file, line,
                                   builder_.createSubroutineType(builder_.getOrCreateTypeArray({nullptr})), line,
                                   llvm::DINode::FlagZero, llvm::DISubprogram::toSPFlags(true, true, true));
}

llvm::DISubprogram* LineTables::subprogram_of(StageId stage) {
    llvm::DISubprogram*& known = stages_[stage];
    if (!known) {
        known = subprogram(pipeline_.name_of(stage), pipeline_.ir->span(pipeline_.stages[stage].origin));
    }
    return known;
}

llvm::DILocation* LineTables::location(Span span, llvm::DISubprogram* within, llvm::DILocation* caller) {
    if (!span) {
        return llvm::DILocation::get(within->getContext(), 0, 0, within, caller);
    }
    llvm::DIFile* file = file_of(span.file);
    llvm::DIScope* scope = within;
    if (file != within->getFile()) {
        scope = builder_.createLexicalBlockFile(within, file);
    }
    const Position position = sources_[span.file].position(span.begin);
    return llvm::DILocation::get(within->getContext(), position.line, position.column, scope, caller);
}

} // namespace lw
