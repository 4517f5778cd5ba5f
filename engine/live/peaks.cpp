#include "engine/live/peaks.h"

#include "engine/backend/llvm/code_generator.h"
#include "engine/base/cancel.h"
#include "engine/live/system/files.h"
#include "engine/live/worker/object_cache.h"
#include "engine/runtime/pool.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <future>
#include <mutex>

namespace lw {
namespace {

/// It also stands for the method, so a change to the pipelines below needs a new one.
constexpr int peaks_format = 1;

/// Enough to keep every unit of a processor busy, and few enough for 16 registers.
constexpr int sums_in_flight = 12;
constexpr int tasks_per_thread = 8;
constexpr int timed_runs = 40;

/// Adds up `term` for each point, with all sums in registers.
std::string summing_sketch(std::string_view table, std::string_view domain, std::string_view term) {
    return fmt::format(R"(Var x, y, xi;
Func table, total, out;
const int lanes = get_host_target().natural_vector_size<float>();
RDom r({1});
table(x, y) = 0.5f + (x + y) * 1e-7f;
total(x, y) = cast<float>(x);
total(x, y) = {2};
out(x, y) = total(x, y);
out.bound(x, 0, {3} * lanes).vectorize(x, lanes).unroll(x).parallel(y);
total.compute_at(out, y).vectorize(x, lanes).unroll(x);
total.update().split(x, x, xi, lanes).reorder(xi, x, r.x, r.y).vectorize(xi).unroll(x);
table{0}.vectorize(x, lanes);
)",
                       table, domain, term, sums_in_flight);
}

/// The shortest run of a sketch, in seconds.
std::optional<double> best_seconds(const SessionOptions& options, Request request, const std::stop_token& stop) {
    std::promise<std::optional<double>> outcome;
    std::once_flag once;
    const auto end_with = [&](std::optional<double> seconds) {
        std::call_once(once, [&] { outcome.set_value(seconds); });
    };
    const std::stop_callback on_stop(stop, [&] { end_with(std::nullopt); });
    Session session(options, [&](const Result& result) {
        if (const auto* measured = std::get_if<std::shared_ptr<const MeasuredResult>>(&result);
            measured && (*measured)->settled) {
            end_with((*measured)->best_ms / 1000);
        } else if (std::holds_alternative<std::shared_ptr<const FailedResult>>(result)) {
            end_with(std::nullopt);
        }
    });
    session.submit(std::move(request));
    const std::optional<double> seconds = outcome.get_future().get();
    throw_if_stopped(stop);
    return seconds;
}

std::string machine_identity() {
    return fmt::format("{}, {} threads", CodeGenerator::identity(), thread_count());
}

} // namespace

std::filesystem::path peaks_file() {
    const std::filesystem::path objects = ObjectCache::default_folder();
    return objects.empty() ? objects : objects.parent_path() / "peaks.json";
}

std::optional<MachinePeaks> read_peaks(const std::filesystem::path& file) {
    try {
        const nlohmann::json stored = nlohmann::json::parse(read_file(file));
        const MachinePeaks peaks{thread_count(), stored.at("operations_per_second"),
                                 stored.at("cache_bytes_per_second"), stored.at("memory_bytes_per_second")};
        const bool is_sound =
            std::min({peaks.operations_per_second, peaks.cache_bytes_per_second, peaks.memory_bytes_per_second}) > 0;
        const bool is_ours = stored.at("format") == peaks_format && stored.at("machine") == machine_identity();
        return is_sound && is_ours ? std::optional(peaks) : std::nullopt;
    } catch (const DataError&) {
        return std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

void write_peaks(const std::filesystem::path& file, const MachinePeaks& peaks) {
    const nlohmann::ordered_json stored{{"format", peaks_format},
                                        {"machine", machine_identity()},
                                        {"operations_per_second", peaks.operations_per_second},
                                        {"cache_bytes_per_second", peaks.cache_bytes_per_second},
                                        {"memory_bytes_per_second", peaks.memory_bytes_per_second}};
    try {
        std::error_code ignored;
        std::filesystem::create_directories(file.parent_path(), ignored);
        write_atomically(file, {stored.dump(2), "\n"}, Durability::Unsynced);
    } catch (const DataError&) {
        return;
    }
}

std::optional<MachinePeaks> measure_peaks(const SessionOptions& options, const std::stop_token& stop) {
    const int64_t width = sums_in_flight * host_target().natural_vector_size(sizeof(float), true);
    const int64_t rows = tasks_per_thread * thread_count();
    // Per second: the terms that a sketch adds up, if each of its points has so many.
    const auto rate = [&](const std::string& text, int64_t terms, int runs) {
        const Request request{.path = "peaks.cpp",
                              .text = text,
                              .target = "host",
                              .size = {SizeChoice::Kind::Given, {{0, width}, {0, rows}}},
                              .runs = runs};
        const std::optional<double> seconds = best_seconds(options, request, stop);
        return seconds ? static_cast<double>(width * rows * terms) / *seconds : 0;
    };
    constexpr int64_t near_rows = 16;
    constexpr int64_t rounds = 2048;
    const std::string near = fmt::format("0, {}, 0, {}", near_rows, rounds);
    const int64_t last_cache = host_caches().empty() ? 0 : host_caches().back().bytes;
    const int64_t far_rows = std::clamp<int64_t>(4 * last_cache, 64 << 20, 512 << 20) / (width * rows * 4);
    const std::string far_term = fmt::format("total(x, y) + table(x, y * {} + r.x)", far_rows);

    const double multiply_adds = rate(summing_sketch(".compute_at(out, y)", near, "total(x, y) * table(0, r.x) + 1.0f"),
                                      near_rows * rounds, timed_runs);
    const double near_loads = rate(summing_sketch(".compute_at(out, y)", near, "total(x, y) + table(x, r.x)"),
                                   near_rows * rounds, timed_runs);
    // Each of these terms is written first, and then read.
    const double far_loads =
        rate(summing_sketch(".compute_root().parallel(y, 256)", fmt::format("0, {}, 0, 1", far_rows), far_term),
             far_rows, 6);
    if (std::min({multiply_adds, near_loads, far_loads}) == 0) {
        return std::nullopt;
    }
    const MachinePeaks peaks{thread_count(), 2 * multiply_adds, sizeof(float) * near_loads,
                             2 * sizeof(float) * far_loads};
    write_peaks(peaks_file(), peaks);
    return peaks;
}

std::optional<MachinePeaks> machine_peaks(const SessionOptions& options, const std::stop_token& stop) {
    const std::optional<MachinePeaks> stored = read_peaks(peaks_file());
    return stored ? stored : measure_peaks(options, stop);
}

} // namespace lw
