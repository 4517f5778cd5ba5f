#pragma once

// Private to the files that write a library.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace lw {

/// Makes a module's constant data, which no other object can name.
class Globals {
public:
    explicit Globals(llvm::Module& module) : module_(module) {}

    llvm::Module& module() const { return module_; }
    llvm::LLVMContext& context() const { return module_.getContext(); }
    llvm::Constant* null() const;
    llvm::Constant* integer(int bits, int64_t value) const;
    /// Laid out as C does.
    llvm::Constant* record(llvm::ArrayRef<llvm::Constant*> fields) const;

    // Each of these gives an address.
    llvm::GlobalVariable* place(llvm::Constant* value, uint64_t alignment = 8);
    /// Null for no elements, which must all have one type.
    llvm::Constant* array(llvm::ArrayRef<llvm::Constant*> elements);
    llvm::Constant* text(llvm::StringRef text);

    /// Gives its value to a constant that the runtime has declared.
    void define(llvm::StringRef name, llvm::Constant* value);

private:
    llvm::Module& module_;
    llvm::StringMap<llvm::Constant*> texts_;
};

/// Makes a function that gives an `int` and that no other object can name, and moves the builder into it.
llvm::Function* begin_function(llvm::IRBuilder<>& builder, llvm::Module& module,
                               llvm::ArrayRef<llvm::Type*> parameters);

} // namespace lw
