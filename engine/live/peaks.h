#pragma once

#include "engine/analysis/cost/machine.h"
#include "engine/live/session.h"

#include <filesystem>
#include <stop_token>

namespace lw {

/// Under `XDG_CACHE_HOME`. Empty if there is no such folder.
std::filesystem::path peaks_file();

/// Nothing unless the file has those of this processor and this number of threads.
std::optional<MachinePeaks> read_peaks(const std::filesystem::path& file);
/// A cache that cannot be written is no fault, so it throws nothing.
void write_peaks(const std::filesystem::path& file, const MachinePeaks& peaks);

/// Times three small pipelines in a worker of its own and stores the result, which takes a second or two and wants a
/// quiet machine. Gives nothing if one cannot run, as for want of memory. Throws Cancelled.
std::optional<MachinePeaks> measure_peaks(const SessionOptions& options, const std::stop_token& stop = {});
/// The stored ones if there are any, else as above.
std::optional<MachinePeaks> machine_peaks(const SessionOptions& options, const std::stop_token& stop = {});

} // namespace lw
