#include "tests/bench/window/pause_meter.h"

#include "tests/bench/window/operator.h"

#include <QCoreApplication>
#include <QMetaEnum>

#include <ctime>

namespace lw::bench {
namespace {

/// A pause is overstated by up to this.
constexpr int pulse_ms = 2;
constexpr double frame_ms = 1000.0 / 60;

double thread_cpu_ms() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

} // namespace

PauseMeter::PauseMeter() : beat_ms_(steady_ms()), beat_cpu_ms_(thread_cpu_ms()), delivery_cpu_ms_(beat_cpu_ms_) {
    pulse_.setTimerType(Qt::PreciseTimer);
    connect(&pulse_, &QTimer::timeout, this, &PauseMeter::beat);
    pulse_.start(pulse_ms);
    QCoreApplication::instance()->installEventFilter(this);
}

bool PauseMeter::eventFilter(QObject* receiver, QEvent* event) {
    const double now = thread_cpu_ms();
    delivery_.cpu_ms = now - std::exchange(delivery_cpu_ms_, now);
    costliest_ = delivery_.cpu_ms > costliest_.cpu_ms ? delivery_ : costliest_;
    delivery_ = {receiver->metaObject()->className(), event->type()};
    return false;
}

void PauseMeter::beat() {
    const double now = steady_ms();
    const double cpu = thread_cpu_ms();
    const Pause pause{now - std::exchange(beat_ms_, now), cpu - std::exchange(beat_cpu_ms_, cpu),
                      std::exchange(costliest_, {})};
    longest_ = pause.ms > longest_.ms ? pause : longest_;
    busiest_ = pause.cpu_ms > busiest_.cpu_ms ? pause : busiest_;
    over_a_frame_ += pause.ms > frame_ms ? 1 : 0;
}

Figures PauseMeter::figures() const {
    const auto describe = [](const Pause& pause) {
        const Delivery& event = pause.costliest;
        const char* type = QMetaEnum::fromType<QEvent::Type>().valueToKey(event.type);
        return fmt::format("{:.1f} ms of work, {:.1f} of them after {} reached a {}", pause.cpu_ms, event.cpu_ms,
                           type != nullptr ? type : "an event", event.receiver);
    };
    return {{"longest_pause_ms", longest_.ms},
            {"pauses_over_a_frame", over_a_frame_},
            {"longest", describe(longest_)},
            {"busiest", describe(busiest_)}};
}

} // namespace lw::bench
