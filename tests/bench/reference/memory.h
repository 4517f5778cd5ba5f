// What Halide's code takes for buffers other than its inputs and outputs.
#pragma once

#include "Halide.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

/// Stands in for Halide's allocator, and notes the most that was handed out at once.
class HeapGauge {
public:
    static void install() {
        Halide::JITHandlers handlers;
        handlers.custom_malloc = allocate;
        handlers.custom_free = release;
        Halide::Internal::JITSharedRuntime::set_default_handlers(handlers);
    }

    static size_t peak_bytes() { return peak_; }

private:
    /// Both Halide's allocator and Loopwright's hand out whole cache lines.
    static constexpr size_t line = 64;

    static void* allocate(Halide::JITUserContext*, size_t bytes) {
        bytes = (bytes + line - 1) / line * line;
        // Halide's code may read a little past the end, and on some targets wants two lines of alignment.
        void* address = std::aligned_alloc(2 * line, (bytes / (2 * line) + 2) * 2 * line);
        const std::scoped_lock lock(mutex_);
        sizes_[address] = bytes;
        live_ += bytes;
        peak_ = std::max(peak_, live_);
        return address;
    }

    static void release(Halide::JITUserContext*, void* address) {
        const std::scoped_lock lock(mutex_);
        live_ -= sizes_.extract(address).mapped();
        std::free(address);
    }

    static inline std::mutex mutex_;
    static inline std::map<void*, size_t> sizes_;
    static inline size_t live_ = 0;
    static inline size_t peak_ = 0;
};

/// Finds the most that buffers take on one thread's stack, by the rule of Halide's code generator. One that asks for
/// the stack and has a run-time size is left out.
class StackGauge : Halide::Internal::IRVisitor {
public:
    explicit StackGauge(const Halide::Module& module) : module_(module) {
        module.get_function_by_name(module.name()).body.accept(this);
    }

    size_t peak_bytes() const { return peak_; }

private:
    void visit(const Halide::Internal::Allocate* allocate) override {
        using Halide::MemoryType;
        const size_t bytes = size_t(allocate->constant_allocation_size()) * allocate->type.bytes();
        const bool asks = allocate->memory_type == MemoryType::Stack || allocate->memory_type == MemoryType::Register;
        const bool fits = bytes > 0 && allocate->memory_type != MemoryType::Heap &&
                          Halide::Internal::can_allocation_fit_on_stack(bytes);
        live_[allocate->name] = asks || fits ? bytes : 0;
        size_t total = 0;
        for (const auto& entry : live_) {
            total += entry.second;
        }
        peak_ = std::max(peak_, total);
        allocate->body.accept(this);
        live_.erase(allocate->name);
    }

    void visit(const Halide::Internal::Free* free) override { live_.erase(free->name); }

    /// The body of a parallel loop is a function of its own, which its caller names in a variable.
    void visit(const Halide::Internal::Variable* variable) override {
        for (const Halide::Internal::LoweredFunc& function : module_.functions()) {
            if (variable->name == "::" + function.name) {
                function.body.accept(this);
            }
        }
    }

    const Halide::Module& module_;
    std::map<std::string, size_t> live_;
    size_t peak_ = 0;
};
