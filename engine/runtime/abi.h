#pragma once

// What generated code and the runtime know of each other. A unit names nothing outside itself but the C library's
// mathematics, so its object code serves any program. Each field takes eight bytes on every machine.
// resources/export/object/units.h says the same in C, for exported object code.

#include <atomic>
#include <cstdint>

namespace lw::abi {

struct Thread;

/// An instance of a unit.
struct Callable {
    /// Gives zero, or else has failed, and so must its caller. `task` counts only for the body of a parallel loop.
    int32_t (*code)(const void* frame, Thread* thread, const Callable* self, int64_t task) = nullptr;
    /// An array.
    const Callable* callees = nullptr;
    int64_t instance = 0;
};

/// A service for the statement that `Thread::calling` was made for. A word is a pointer or the payload of a Scalar.
using Report = int32_t (*)(Thread* thread, const int64_t* words, int64_t count);

/// One for each thread. Its services are those of the machine form's instructions of the same names.
struct Thread {
    /// Equal units share their addresses, so the sampler needs this to know whose time it is. The caller sets it and
    /// sets it back. It is null while the thread is in no unit.
    std::atomic<const Callable*> running = nullptr;
    /// The instruction that last called the runtime or the C library, or was a Mark.
    std::atomic<int64_t> calling = 0;

    /// Null for a failure.
    void* (*allocate)(Thread* thread, int64_t count, int64_t element_bytes) = nullptr;
    void (*free)(Thread* thread, void* address) = nullptr;
    int32_t (*parallel)(Thread* thread, const Callable* body, const void* frame, int64_t first, int64_t end) = nullptr;
    int32_t (*fork)(Thread* thread, const Callable* producer, const void* producer_frame, const Callable* consumer,
                    const void* consumer_frame) = nullptr;
    int32_t (*acquire)(Thread* thread, int64_t* semaphore, int64_t count) = nullptr;
    void (*release)(Thread* thread, int64_t* semaphore, int64_t count) = nullptr;
    void (*lock)(Thread* thread, const void* address) = nullptr;
    void (*unlock)(Thread* thread) = nullptr;
    /// A Check has failed, with these values for its message.
    Report fail = nullptr;
    Report print = nullptr;
    /// Not zero for a hit.
    Report recall = nullptr;
    Report remember = nullptr;
    /// Not zero for a failure.
    Report device = nullptr;
    /// Only a compiled root calls it.
    void (*clock)(Thread* thread) = nullptr;
};

} // namespace lw::abi
