#include "engine/backend/llvm/code_generator.h"

#include "engine/backend/llvm/unit_modules.h"
#include "engine/base/diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

namespace lw {

namespace {

/// Passes that write into a string. They serve module after module, as setting them up costs as much as a small unit.
class Printer {
public:
    Printer(llvm::TargetMachine& machine, llvm::CodeGenFileType kind, SpillReport* spills = nullptr) {
        passes_.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
        passes_.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
        // The steps of `addPassesToEmitFile`, which has no place for a pass of ours.
        auto& generator = static_cast<llvm::LLVMTargetMachine&>(machine);
        auto* module_info = new llvm::MachineModuleInfoWrapperPass(&generator);
        llvm::TargetPassConfig* config = generator.createPassConfig(passes_);
        config->setDisableVerify(true);
        // Line tables are all the debugging information that there is.
        config->disablePass(&llvm::LiveDebugValuesID);
        passes_.add(config);
        passes_.add(module_info);
        const bool cannot_select = config->addISelPasses();
        config->addMachinePasses();
        config->setInitialized();
        if (spills) {
            passes_.add(make_spill_finder(*spills));
        }
        if (cannot_select ||
            generator.addAsmPrinter(passes_, stream_, nullptr, kind, module_info->getMMI().getContext())) {
            throw InternalError("LLVM cannot write code for this machine");
        }
        passes_.add(llvm::createFreeMachineFunctionPass());
    }

    std::string print(llvm::Module& module) {
        bytes_.clear();
        passes_.run(module);
        return std::string(bytes_);
    }

private:
    llvm::SmallString<0> bytes_;
    llvm::raw_svector_ostream stream_{bytes_};
    llvm::legacy::PassManager passes_;
};

bool starts_with_any(llvm::StringRef text, std::initializer_list<llvm::StringRef> prefixes) {
    return std::ranges::any_of(prefixes, [&](llvm::StringRef prefix) { return text.starts_with(prefix); });
}

/// With the operands in a column, and without the size of a vector in memory, which the registers show.
std::string tidied(llvm::StringRef code) {
    const auto [mnemonic, operands] = llvm::getToken(code);
    std::string text = fmt::format("{:11} {}", mnemonic.str(), operands.trim().str());
    for (const std::string_view size : {"xmmword ptr ", "ymmword ptr ", "zmmword ptr "}) {
        if (const size_t at = text.find(size); at != std::string::npos) {
            text.erase(at, size.size());
        }
    }
    return llvm::StringRef(text).rtrim().str();
}

/// Labels for line tables and for the linker, which no jump leads to. Each object format has its own prefix.
bool is_bookkeeping(llvm::StringRef label) {
    return starts_with_any(label.ltrim('.'), {"Ltmp", "ltmp", "Lfunc_", "Lloh", "Lunit$"});
}

bool is_data(llvm::StringRef code) {
    return starts_with_any(
        code, {".byte", ".short", ".half", ".hword", ".long", ".word", ".quad", ".xword", ".zero", ".space"});
}

/// Of a function in which each loop is named after the position of its instruction.
std::vector<CodeGenerator::TextLine> parse_assembly(llvm::StringRef text, llvm::StringRef comment_mark) {
    std::vector<CodeGenerator::TextLine> lines;
    int instruction = -1;
    bool is_inherited = true;
    const std::string entry = std::string(unit_symbol) + ":";
    for (const llvm::StringRef line : llvm::split(text.substr(0, text.rfind('\n', text.find("Lfunc_end"))), '\n')) {
        llvm::StringRef code = line.split(comment_mark).first.trim();
        llvm::StringRef comment = line.split(comment_mark).second.trim();
        if (code.consume_front(".loc\t")) {
            // `.loc FILE LINE COLUMN`. Line 0 is LLVM's own code, which goes with what came before it.
            int number = 0;
            llvm::getToken(llvm::getToken(code).second).first.getAsInteger(10, number);
            is_inherited = number == 0;
            instruction = is_inherited ? instruction : number - 1;
        } else if (code.ends_with(":") && !is_bookkeeping(code)) {
            int loop = -1;
            if (comment.consume_front("%for.")) {
                comment.getAsInteger(10, loop);
            }
            lines.push_back({.text = code == "_" + entry ? entry : code.str(), .is_label = true, .instruction = loop});
        } else if (is_data(code)) {
            lines.push_back({.text = tidied(code), .note = comment.starts_with("0x") ? "" : comment.str()});
        } else if (!code.empty() && !code.starts_with(".") && !code.ends_with(":")) {
            const char* note = comment.ends_with("Spill") ? "spill" : comment.ends_with("Reload") ? "reload" : "";
            lines.push_back({tidied(code), false, instruction, is_inherited, note});
        }
    }
    return lines;
}

} // namespace

struct CodeGenerator::State {
    explicit State(const Target& target) : modules(target) {}

    UnitModules modules;
    SpillReport spills;
    std::optional<Printer> object_printer;
};

CodeGenerator::CodeGenerator(const Target& target) : state_(std::make_unique<State>(target)) {}

CodeGenerator::~CodeGenerator() = default;

const Target& CodeGenerator::target() const {
    return state_->modules.target();
}

std::string CodeGenerator::identity() {
    return LLVM_VERSION_STRING " " + llvm::sys::getHostCPUName().str();
}

std::string CodeGenerator::object(const machine::Unit& unit) {
    if (!state_->object_printer) {
        state_->object_printer.emplace(state_->modules.machine(), llvm::CodeGenFileType::ObjectFile, &state_->spills);
    }
    state_->spills.unit = &unit;
    llvm::LLVMContext context;
    return state_->object_printer->print(*state_->modules.make(context, unit));
}

const std::vector<LoopSpills>& CodeGenerator::spills() const {
    return state_->spills.loops;
}

std::vector<CodeGenerator::TextLine> CodeGenerator::llvm_text(const machine::Unit& unit,
                                                              std::span<const std::string> names) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = state_->modules.make(context, unit, names);
    llvm::Function& function = *module->getFunction(unit_symbol);
    llvm::ModuleSlotTracker slots(module.get(), false);
    slots.incorporateFunction(function);
    std::vector<TextLine> lines;
    for (const llvm::BasicBlock& block : function) {
        lines.push_back({block.getName().str() + ":", true});
        for (const llvm::Instruction& instruction : block) {
            std::string text;
            llvm::raw_string_ostream stream(text);
            instruction.print(stream, slots);
            const llvm::DebugLoc& location = instruction.getDebugLoc();
            // Metadata means nothing without the rest of the module.
            lines.push_back({llvm::StringRef(text).split(", !").first.trim().str(), false,
                             location ? static_cast<int>(location.getLine()) - 1 : -1});
        }
    }
    return lines;
}

std::vector<CodeGenerator::TextLine> CodeGenerator::assembly(const machine::Unit& unit) {
    llvm::LLVMContext context;
    std::vector<std::string> positions;
    positions.reserve(unit.instructions.size());
    for (size_t i = 0; i < unit.instructions.size(); ++i) {
        positions.push_back(unit.instructions[i].code == machine::Code::Loop ? std::to_string(i) : "");
    }
    const std::unique_ptr<llvm::Module> module = state_->modules.make(context, unit, positions);
    return parse_assembly(Printer(state_->modules.machine(), llvm::CodeGenFileType::AssemblyFile).print(*module),
                          state_->modules.machine().getMCAsmInfo()->getCommentString());
}

} // namespace lw
