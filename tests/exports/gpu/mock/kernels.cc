// The exported kernels as C++. KERNEL_FILE names their file, and KERNELS is `KERNEL(name)` for each of them. The threads
// of a block take turns between barriers.

#include "device.hh"

#include <math.h>
#include <ucontext.h>

#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#define __HIPCC_RTC__
#define __global__
#define __device__
#define __launch_bounds__(threads)
#define __shared__ thread_local

extern "C" {
thread_local long long shared_memory[mock::most_shared_bytes / 8 + 1];
}

static mock::Extents blockIdx, blockDim, threadIdx;
static ucontext_t scheduler;
static ucontext_t* running;

static void __syncthreads() {
    mock_require(running != nullptr, "all threads of a block at a barrier");
    swapcontext(running, &scheduler);
}

// As on a device, both operands must have one type.
template <typename T>
T min(T a, T b) {
    return b < a ? b : a;
}

template <typename T>
T max(T a, T b) {
    return a < b ? b : a;
}

#define ATOMIC(name, value)                                                                                            \
    template <typename T>                                                                                              \
    T name(T* at, T x) {                                                                                               \
        return std::exchange(*at, value);                                                                              \
    }
ATOMIC(atomicAdd, *at + x)
ATOMIC(atomicMin, min(*at, x))
ATOMIC(atomicMax, max(*at, x))
ATOMIC(atomicAnd, *at& x)
ATOMIC(atomicOr, *at | x)
ATOMIC(atomicXor, *at ^ x)

template <typename T>
T atomicCAS(T* at, T seen, T wanted) {
    return std::exchange(*at, *at == seen ? wanted : *at);
}

#define __popc(x) std::popcount<unsigned>(x)
#define __popcll(x) std::popcount<unsigned long long>(x)
#define __clz(x) std::countl_zero<unsigned>(x)
#define __clzll(x) std::countl_zero<unsigned long long>(x)
#define __float_as_uint(x) std::bit_cast<unsigned, float>(x)
#define __uint_as_float(x) std::bit_cast<float, unsigned>(x)
#define __double_as_longlong(x) std::bit_cast<long long, double>(x)
#define __longlong_as_double(x) std::bit_cast<double, long long>(x)
#define __fmul_rn(a, b) ((a) * (b))
#define __dmul_rn(a, b) ((a) * (b))

#include KERNEL_FILE

namespace mock {
namespace {

template <typename... Types>
Kernel describe(const char* name, void (*function)(Types...)) {
    return {name, {{sizeof(Types), std::is_pointer_v<Types>}...}, [function](void* const* values) {
                [&]<size_t... i>(std::index_sequence<i...>) {
                    function(*static_cast<Types*>(values[i])...);
                }(std::index_sequence_for<Types...>());
            }};
}

struct Fiber {
    static constexpr size_t stack_bytes = 256 * 1024;

    ucontext_t context;
    std::unique_ptr<char[]> stack{new char[stack_bytes]};
};

std::function<void()> body;
bool has_ended = false;

/// Gives whether it has come to its end, and not to a barrier.
bool resume(Fiber& fiber, bool is_new) {
    if (is_new) {
        getcontext(&fiber.context);
        fiber.context.uc_stack = {fiber.stack.get(), 0, Fiber::stack_bytes};
        fiber.context.uc_link = &scheduler;
        makecontext(
            &fiber.context,
            +[] {
                body();
                has_ended = true;
            },
            0);
    }
    running = &fiber.context;
    swapcontext(&scheduler, running);
    running = nullptr;
    return std::exchange(has_ended, false);
}

Extents position(size_t number, Extents all) {
    return {static_cast<unsigned>(number % all.x), static_cast<unsigned>(number / all.x % all.y),
            static_cast<unsigned>(number / all.x / all.y)};
}

/// If the first thread meets no barrier, none does.
void run_block() {
    static Fiber fibers[most_threads];
    bool is_over = false;
    for (bool is_new = true; !is_over; is_new = false) {
        for (unsigned i = 0; i < blockDim.x * blockDim.y * blockDim.z; ++i) {
            threadIdx = position(i, blockDim);
            if (i == 0) {
                is_over = resume(fibers[0], is_new);
            } else if (is_new && is_over) {
                body();
            } else {
                mock_require(resume(fibers[i], is_new) == is_over, "all threads of a block at a barrier");
            }
        }
    }
}

} // namespace

Kernel* find_kernel(const std::string& name) {
#define KERNEL(function) describe(#function, function),
    static std::vector<Kernel> kernels = {KERNELS};
    for (Kernel& kernel : kernels) {
        if (kernel.name == name) {
            return &kernel;
        }
    }
    return nullptr;
}

void run_grid(const Kernel& kernel, Extents blocks, Extents threads, size_t shared_bytes, void* const* values) {
    constexpr long long junk = 0x6b6b6b6b6b6b6b6b;
    body = [&] { kernel.call(values); };
    blockDim = threads;
    for (size_t i = 0; i < size_t{blocks.x} * blocks.y * blocks.z; ++i) {
        blockIdx = position(i, blocks);
        std::memset(shared_memory, 0x6b, shared_bytes + 8);
        run_block();
        mock_require(shared_memory[shared_bytes / 8] == junk, "no store past the shared memory of the launch");
    }
}

} // namespace mock
