#include "engine/backend/llvm/library/globals.h"

namespace lw {

llvm::Constant* Globals::null() const {
    return llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(context()));
}

llvm::Constant* Globals::integer(int bits, int64_t value) const {
    return llvm::ConstantInt::getSigned(llvm::Type::getIntNTy(context(), bits), value);
}

llvm::Constant* Globals::record(llvm::ArrayRef<llvm::Constant*> fields) const {
    return llvm::ConstantStruct::getAnon(context(), fields);
}

llvm::GlobalVariable* Globals::place(llvm::Constant* value, uint64_t alignment) {
    auto* global = llvm::cast<llvm::GlobalVariable>(module_.getOrInsertGlobal("", value->getType()));
    global->setLinkage(llvm::GlobalValue::PrivateLinkage);
    global->setConstant(true);
    global->setInitializer(value);
    global->setAlignment(llvm::Align(alignment));
    global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    return global;
}

llvm::Constant* Globals::array(llvm::ArrayRef<llvm::Constant*> elements) {
    if (elements.empty()) {
        return null();
    }
    return place(llvm::ConstantArray::get(llvm::ArrayType::get(elements[0]->getType(), elements.size()), elements));
}

llvm::Constant* Globals::text(llvm::StringRef text) {
    llvm::Constant*& known = texts_[text];
    if (!known) {
        known = place(llvm::ConstantDataArray::getString(context(), text), 1);
    }
    return known;
}

void Globals::define(llvm::StringRef name, llvm::Constant* value) {
    if (llvm::GlobalVariable* declared = module_.getGlobalVariable(name)) {
        declared->replaceAllUsesWith(place(value));
        declared->eraseFromParent();
    }
}

llvm::Function* begin_function(llvm::IRBuilder<>& builder, llvm::Module& module,
                               llvm::ArrayRef<llvm::Type*> parameters) {
    auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), parameters, false),
                                            llvm::Function::InternalLinkage, "", module);
    function->addRetAttr(llvm::Attribute::SExt);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "entry", function));
    return function;
}

} // namespace lw
