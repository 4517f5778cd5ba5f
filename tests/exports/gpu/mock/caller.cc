// Calls the export of probe.gen. Its arguments name the parts to run, and it prints what goes wrong.

#include "mock.hh"
#include "probe.h"

#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

thread_local std::string message;
std::string printed;
std::map<std::string, std::vector<double>> times;
bool has_failed = false;

void expect(bool holds, const std::string& what) {
    if (!holds) {
        std::printf("expected %s; the message is \"%s\"\n", what.c_str(), message.c_str());
        has_failed = true;
    }
}

#define EXPECT(condition) expect(condition, #condition)

bool said(const std::string& words) {
    return message.find(words) != std::string::npos;
}

/// Its rows and columns lie `step` apart, and backwards if that is negative.
struct Image {
    static constexpr int32_t untouched = -12345;

    Image(int min, int width, int height, int step)
        : all(static_cast<size_t>(width) * height * step * step + 1, untouched),
          dimensions{{min, width, step, 0}, {min, height, width * step * std::abs(step), 0}} {
        buffer.host = reinterpret_cast<uint8_t*>(step > 0 ? &all.front() : &all.back());
        buffer.type = {halide_type_int, 32, 1};
        buffer.dimensions = 2;
        buffer.dim = dimensions;
    }

    int32_t& operator()(int x, int y) {
        return reinterpret_cast<int32_t*>(buffer.host)[x * dimensions[0].stride + y * dimensions[1].stride];
    }

    std::vector<int32_t> all;
    halide_dimension_t dimensions[2];
    halide_buffer_t buffer{};
};

struct Job {
    int width = 21;
    int height = 3;
    int taps = 3;
    int64_t bias = 5;
    int min = 0;
    int step = 1;

    /// Gives the code, and holds the result against the definition if that is zero.
    int run() const {
        Image input(min, width + taps, height, step);
        Image output(min, width, height, step);
        for (int i = 0; i < (width + taps) * height; ++i) {
            input(i % (width + taps), i / (width + taps)) = i % 7;
        }
        message.clear();
        const int code = probe(&input.buffer, taps, bias, &output.buffer);
        Image wanted(min, width, height, step);
        for (int i = 0; code == 0 && i < width * height; ++i) {
            int32_t& value = wanted(i % width, i / width) = static_cast<int32_t>(bias + 1);
            for (int x = i % width; x < i % width + taps; ++x) {
                value += input(x, i / width) * (((min + x) & 3) + 1);
            }
        }
        EXPECT(code != 0 || output.all == wanted.all);
        return code;
    }
};

void take_time(void* /*context*/, const char* what, double ms) {
    times[what].push_back(ms);
}

void layouts() {
    EXPECT(Job().run() == 0);
    EXPECT((Job{.step = -1}.run() == 0));
    EXPECT((Job{.step = 3}.run() == 0));
    EXPECT((Job{.step = -2}.run() == 0));
    EXPECT((Job{.width = 700, .min = 2'000'000'001}.run() == 0));
    EXPECT((Job{.width = 700, .min = -2'000'000'001, .step = -1}.run() == 0));
    EXPECT((Job{.height = 0}.run() == 0));
    EXPECT((Job{.taps = 0}.run() == 0));
}

void reuse() {
    const Job job{.height = 2};
    EXPECT(job.run() == 0);
    const int allocations = mock_ever_made("memory");
    const int programs = mock_ever_made("program");
    const int objects = mock_alive();
    EXPECT(job.run() == 0 && job.run() == 0);
    EXPECT(mock_ever_made("memory") == allocations && mock_ever_made("program") == programs);
    EXPECT((Job{.width = 900, .height = 2}.run() == 0 && mock_alive() > objects));
    for (int i = 0; i < 10; ++i) {
        job.run();
    }
    EXPECT(mock_alive() <= objects);
}

void callers() {
    std::vector<std::jthread> threads;
    for (int i = 0; i < 4; ++i) {
        threads.emplace_back([i] {
            for (int turn = 0; turn < 5; ++turn) {
                EXPECT((Job{.width = 20 + i, .height = 9, .bias = turn}.run() == 0));
            }
        });
    }
    probe_release();
}

void reports() {
    EXPECT((Job{.taps = 0, .bias = -9}.run() == halide_error_code_requirement_failed && said("negative: -9")));
    EXPECT((Job{.width = 1, .height = 1, .taps = 0, .bias = 777777, .min = -4}.run() == 0));
    expect(printed == "777777 at -4 0.500000\n", "a line, not " + printed);
}

void profile() {
    probe_set_profiler(take_time, nullptr);
    EXPECT(Job().run() == 0);
    probe_set_profiler(nullptr, nullptr);
    EXPECT(times["kernel total"].size() == 1 && times["kernel total"][0] > 0 && times["kernel checked"].size() == 2);
    EXPECT(times["copy input to the device"].size() == 1 && times["copy total to the host"].size() == 1);
    EXPECT(times["copy on_host to the device"].size() == 1 && times["copy checked to the host"].size() == 2);
}

void limits() {
    EXPECT((Job{.height = 1, .taps = 15'000}.run() == 0));
    EXPECT((Job{.height = 1, .taps = 3'000'000}.run() == halide_error_code_device_run_failed));
    EXPECT(said("'total' has 120000") && said("bytes of shared memory in a block, but the limit of"));
    EXPECT(probe_set_option("default-group-size", "8") == 0 && Job().run() == 0);
    EXPECT(probe_set_option("default-group-size", "0") != 0 && said("from 1 to 1024, not '0'"));
    EXPECT(probe_set_option("default-group-size", "") == 0);
    EXPECT(probe_set_option("device", "abacus") == halide_error_code_gpu_device_error);
    EXPECT(said("device 'abacus'; the devices are: 0 '") && Job().run() == 0);
}

void mock_devices() {
    EXPECT((Job{.width = 1, .height = 70'000}.run() == halide_error_code_device_run_failed));
    EXPECT(said("'total' has 70000 blocks along y, but the limit of 'Mock One' is 65535"));
    for (const char* wanted : {"1", "mock TWO", "4090"}) {
        const int before = mock_ever_made("Mock Two 4090");
        EXPECT(probe_set_option("device", wanted) == 0 && Job().run() == 0);
        EXPECT(mock_ever_made("Mock Two 4090") == before + 1);
    }
    EXPECT(probe_set_option("device", "2") != 0 && said("0 'Mock One', 1 'Mock Two 4090'"));
    EXPECT(probe_set_option("device", "") == 0);
}

/// Each call of the API fails in turn, from opening the device to closing it.
void failures() {
    probe_set_profiler(take_time, nullptr);
    const Job job{.height = 2, .step = 2};
    for (int number = 1;; ++number) {
        mock_fail_call(number);
        const int code = job.run();
        const char* in_call = mock_failed_call();
        expect(in_call ? code < 0 && mock_alive() == 0 : code == 0, "a failure to close the device and give a code");
        probe_release();
        if (!mock_failed_call()) {
            EXPECT(number > 50);
            break;
        }
        const std::string call = mock_failed_call();
        expect(said(call + " failed with ") && !said("an error"), "the names of " + call + " and of its error");
        expect(mock_alive() == 0, "nothing to be left after " + call);
    }
    mock_fail_call(0);
    probe_set_profiler(nullptr, nullptr);
}

} // namespace

int main(int count, char** words) {
    halide_set_error_handler([](void* /*context*/, const char* text) { message = text; });
    halide_set_custom_print([](void* /*context*/, const char* text) { printed += text; });
    const std::map<std::string, void (*)()> parts = {
        {"layouts", layouts}, {"reuse", reuse},   {"callers", callers},           {"reports", reports},
        {"profile", profile}, {"limits", limits}, {"mock_devices", mock_devices}, {"failures", failures},
    };
    for (int i = 1; i < count; ++i) {
        parts.at(words[i])();
        probe_release();
        expect(mock_alive() == 0, std::string("nothing to be left after ") + words[i]);
    }
    return has_failed ? 1 : 0;
}
