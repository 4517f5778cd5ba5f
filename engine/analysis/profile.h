#pragma once

#include "engine/base/source.h"

#include <map>

namespace lw {

struct Lowered;
struct Pipeline;
struct Samples;

/// Where the time of one run goes. Every figure is in milliseconds of wall time: a share of the samples of all threads,
/// times the total. So the stages, `copy_ms`, `idle_ms` and `unattributed_ms` add up to `total_ms`. The time of a
/// dispatch goes to its stage, out of the time for which the host waited.
struct Profile {
    /// A stage that is computed in loops of its own. An inlined Func counts toward its consumer.
    struct Stage {
        StageId stage;
        FuncId func;
        std::string name;
        double ms = 0;
        /// Set if it runs only inside this other stage's kernel. A device times a kernel as a whole, so that has the
        /// time of both.
        StageId timed_with;
    };

    /// The part of some time that one stage takes.
    struct Part {
        StageId stage;
        FuncId func;
        double ms = 0;
    };

    struct Time {
        double ms = 0;
        /// In data-flow order.
        std::vector<Part> parts;
    };

    /// A Func that has no loops of its own. Its time is a part of its consumers', and leaves out the Funcs that it
    /// calls.
    struct Inlined {
        FuncId func;
        std::string name;
        Time time;
    };

    struct SourceLine {
        FileId file;
        /// Counts from 1.
        int line = 0;
        Time time;
    };

    /// One Kernel or Transfer, in one run and by the device's clock.
    struct DeviceWork {
        enum class Kind : uint8_t { Dispatch, CopyToDevice, CopyToHost };

        Kind kind = Kind::Dispatch;
        StmtId stmt;
        StageId stage;
        FuncId func;
        /// The stage that is launched, or the buffer that is copied.
        std::string name;
        double count = 0;
        double ms = 0;
        int64_t bytes = 0;
        /// It is no part of `total_ms`.
        bool outside_total = false;
        /// Of a dispatch: all the stages that it computes, in data-flow order.
        std::vector<StageId> stages;
    };

    double total_ms = 0;
    /// Threads waiting for work.
    double idle_ms = 0;
    double unattributed_ms = 0;
    /// Between host and device.
    double copy_ms = 0;
    int64_t samples = 0;
    int threads = 1;

    /// In data-flow order, those that got no sample too.
    std::vector<Stage> stages;
    /// In data-flow order, and only those that got a sample.
    std::vector<Inlined> inlined;
    /// The time of each place together with everything inside it.
    std::map<PlaceId, Time> places;
    /// The time of each statement of the readable form, without what is inside it.
    std::map<StmtId, double> statements;
    /// By file, then line. A line that calls a helper has the time of that call too.
    std::vector<SourceLine> lines;

    /// Empty if no device took part.
    std::string device;
    bool device_is_software = false;
    /// In the order of the program.
    std::vector<DeviceWork> device_work;

    /// From 0 to 1.
    double share(double ms) const { return total_ms > 0 ? ms / total_ms : 0; }
};

/// Shares out `total_ms`, the time of one run, as the samples fell.
Profile make_profile(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Samples& samples,
                     double total_ms);

/// A table of the stages with their times, shares and bars, then idle time and the total, and after it the inlined
/// Funcs and what a device did.
std::string to_text(const Profile& profile);

} // namespace lw
