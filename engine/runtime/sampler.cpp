#include "engine/runtime/sampler.h"

#include <csignal>
#include <mutex>
#include <system_error>

#include <ucontext.h>
#include <unistd.h>

namespace lw {

namespace {

/// A prime number of microseconds, which no loop is likely to keep in step with.
constexpr long period_ns = 331'000;
/// About twenty seconds.
constexpr size_t most_ticks = size_t{1} << 16;

/// A signal may arrive after its timer is gone, so it carries no pointer of its own.
thread_local std::atomic<Sampler*> current_sampler = nullptr;

uintptr_t program_counter(const ucontext_t& context) {
#if defined(__x86_64__)
    return static_cast<uintptr_t>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
    return context.uc_mcontext.pc;
#else
#error "The sampler does not know where this processor keeps its program counter"
#endif
}

void on_tick(int /*signal*/, siginfo_t* info, void* context) {
    if (Sampler* sampler = current_sampler.load()) {
        sampler->note(program_counter(*static_cast<ucontext_t*>(context)), 1 + info->si_overrun);
    }
}

void install_handler() {
    struct sigaction action{};
    action.sa_sigaction = on_tick;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGPROF, &action, nullptr);
}

} // namespace

Sampler::Scope::Scope(Sampler& sampler, bool start) : outer_(current_sampler) {
    if (start && !sampler.timer_) {
        sampler.start();
    }
    current_sampler = start ? &sampler : nullptr;
}

Sampler::Scope::~Scope() {
    current_sampler = outer_;
}

void Sampler::start() {
    static std::once_flag installed;
    std::call_once(installed, install_handler);
    ticks_.resize(most_ticks);

    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGPROF;
    event._sigev_un._tid = gettid();
    timer_t timer{};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a timer for sampling");
    }
    timer_ = timer;
    const itimerspec interval{{0, period_ns}, {0, period_ns}};
    timer_settime(timer, 0, &interval, nullptr);
}

void Sampler::stop() {
    if (timer_) {
        timer_delete(*timer_);
        timer_.reset();
    }
}

void Sampler::clear() {
    count_ = 0;
    periods_ = 0;
    busy_periods_ = 0;
}

void Sampler::note(uintptr_t address, int periods) {
    periods_ += periods;
    const Tick tick{address, thread_.running, static_cast<int32_t>(thread_.calling), interpreting};
    if (!tick.running && !tick.interpreting) {
        return;
    }
    busy_periods_ += periods;
    if (count_ == ticks_.size()) {
        thin_out();
    }
    ticks_[count_++] = tick;
}

/// Lets every second tick stand for its neighbour too, so that a run of any length keeps its proportions.
void Sampler::thin_out() {
    count_ /= 2;
    for (size_t i = 0; i < count_; ++i) {
        const int32_t weight = ticks_[2 * i].weight + ticks_[2 * i + 1].weight;
        ticks_[i] = ticks_[2 * i];
        ticks_[i].weight = weight;
    }
}

} // namespace lw
