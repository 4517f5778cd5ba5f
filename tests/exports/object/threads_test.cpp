#include "tests/exports/object/libraries.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw::object_tests {
namespace {

TEST(ObjectThreads, NestLoopsAndForksWithAnyNumberOfThem) {
    const Scratch scratch;
    export_library(scratch, "everything", everything(true));
    scratch.write("caller.c", caller_of_everything);
    must_run(scratch, "cc caller.c everything.a -lpthread -lm -o caller");
    for (const int threads : {1, 2, 3, 16}) {
        const Outcome outcome = run_shell(scratch, fmt::format("HL_NUM_THREADS={} timeout 100 ./caller", threads));
        EXPECT_EQ(outcome.out, output_of_everything) << threads << " threads: " << outcome.err;
    }
}

constexpr const char* pool_caller = R"(
#include <dirent.h>
#include <pthread.h>
#include <sched.h>

int threads_alive() {
    int count = -2;
    DIR* folder = opendir("/proc/self/task");
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

void run_both() {
    Image<uint8_t> input(65, 32);
    Image<uint16_t> output(64, 32);
    Image<int32_t> other(48, 40);
    input(9, 9) = 2;
    CHECK(brighten(input, 3, output) == 0 && output(8, 9) == 6);
    CHECK(everything(3, other) == 0 && other(0, 0) == 500701);
}

int arrived = 0, loops = 0, tasks = 0;

int meet(void*, int, uint8_t*) {
    __atomic_add_fetch(&arrived, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < 4) {
        sched_yield();
    }
    return 0;
}

int main() {
    CHECK(halide_set_num_threads(1) == 5 && halide_get_num_threads() == 1);
    run_both();
    CHECK(threads_alive() == 1);

    // These tasks end only if four run at once.
    CHECK(brighten_set_option("threads", "4") == 0 && halide_get_num_threads() == 4);
    CHECK(halide_do_par_for(nullptr, meet, 0, 4, nullptr) == 0);
    CHECK(halide_do_par_for(nullptr, [](void*, int i, uint8_t*) { return i == -70 ? 9 : 0; }, -99, 5000, nullptr) == 9);

    pthread_t callers[3];
    for (pthread_t& caller : callers) {
        pthread_create(&caller, nullptr, [](void*) { return run_both(), (void*)nullptr; }, nullptr);
    }
    halide_shutdown_thread_pool();
    for (pthread_t caller : callers) {
        pthread_join(caller, nullptr);
    }
    halide_shutdown_thread_pool();
    while (threads_alive() > 1) {
        sched_yield();
    }
    run_both();

    halide_set_custom_do_task([](void* context, halide_task_t task, int number, uint8_t* closure) {
        tasks++;
        return task(context, number, closure);
    });
    halide_set_custom_do_par_for([](void* context, halide_task_t task, int min, int size, uint8_t* closure) {
        for (int i = min + size - 1; i >= min; i--) {
            halide_do_task(context, task, i, closure);
        }
        return ++loops == 3 ? -99 : 0;
    });
    Image<uint8_t> input(65, 32);
    Image<uint16_t> output(64, 32);
    CHECK(brighten(input, 3, output) == 0 && loops == 2 && tasks == 64);
    halide_set_error_handler([](void*, const char*) {});
    CHECK(brighten(input, 3, output) == -99);
}
)";

TEST(ObjectThreads, AreOnePoolForTwoPipelinesThatTheCallerControls) {
    const Scratch scratch;
    export_library(scratch, "brighten", brighten);
    export_library(scratch, "everything", everything(false));
    build_caller(scratch,
                 std::string("#include \"brighten.h\"\n#include \"everything.h\"\n") + caller_support + pool_caller);
    must_run(scratch, "HL_NUM_THREADS=5 timeout 100 ./caller");
}

TEST(ObjectThreads, AreNeededForAsync) {
    const Scratch scratch;
    scratch.write("everything.cpp", everything(true));
    const Outcome outcome = run_loopwright(
        scratch, {"export", "everything.cpp", "--to", "object", "--target", "wasm-32-wasmrt", "--output", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("everything.cpp:[0-9]+:[0-9]+: error: .*no threads"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("out")));
}

} // namespace
} // namespace lw::object_tests
