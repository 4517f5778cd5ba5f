// What Halide's code takes for buffers other than its inputs and outputs.
#pragma once

#include "Halide.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory_resource>
#include <mutex>

/// Stands in for Halide's allocator. It calls `malloc` as that does, and notes what is handed out and where.
class HeapGauge {
public:
    static void install() {
        Halide::JITHandlers handlers;
        handlers.custom_malloc = allocate;
        handlers.custom_free = release;
        Halide::Internal::JITSharedRuntime::set_default_handlers(handlers);
    }

    /// The most that was live at once.
    static size_t peak_bytes() { return peak_; }
    /// The most addresses that one run has used, which counts the blocks that `malloc` could not use again.
    static size_t touched_bytes() { return touched_; }

    /// The first run is passed over: glibc maps large blocks anew until it has seen one freed.
    static void end_run() {
        size_t bytes = 0;
        uintptr_t reached = 0;
        for (const auto& [begin, end] : ends_) {
            bytes += end - std::clamp(reached, begin, end);
            reached = std::max(reached, end);
        }
        touched_ = runs_++ > 0 ? std::max(touched_, bytes) : 0;
        ends_.clear();
    }

private:
    /// Both Halide's allocator and Loopwright's hand out whole cache lines.
    static constexpr size_t line = 64;

    struct Header {
        void* memory;
        size_t bytes;
    };

    static void* allocate(Halide::JITUserContext*, size_t bytes) {
        bytes = (bytes + line - 1) / line * line;
        void* memory = std::malloc(bytes + line);
        if (!memory) {
            return nullptr;
        }
        const uintptr_t address = (reinterpret_cast<uintptr_t>(memory) + line) / line * line;
        reinterpret_cast<Header*>(address)[-1] = {memory, bytes};
        const std::scoped_lock lock(mutex_);
        ends_[address] = std::max(ends_[address], address + bytes);
        live_ += bytes;
        peak_ = std::max(peak_, live_);
        return reinterpret_cast<void*>(address);
    }

    static void release(Halide::JITUserContext*, void* address) {
        const Header header = static_cast<Header*>(address)[-1];
        const std::scoped_lock lock(mutex_);
        live_ -= header.bytes;
        std::free(header.memory);
    }

    static inline std::mutex mutex_;
    /// The notes stay out of `malloc`, where they would lie between the blocks.
    static inline std::byte room_[1 << 24];
    static inline std::pmr::monotonic_buffer_resource supply_{room_, sizeof room_};
    static inline std::pmr::unsynchronized_pool_resource pool_{&supply_};
    static inline std::pmr::map<uintptr_t, uintptr_t> ends_{&pool_};
    static inline size_t live_ = 0;
    static inline size_t peak_ = 0;
    static inline size_t touched_ = 0;
    static inline int runs_ = 0;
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
