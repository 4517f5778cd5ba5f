#include "mock.hh"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace {

std::mutex mutex;
int calls_to_go = 0;
const char* failed_call = nullptr;
std::map<const void*, std::string> alive;
std::map<std::string, int> ever_made;

} // namespace

bool mock_fails(const char* call) {
    const std::scoped_lock lock(mutex);
    const bool fails = calls_to_go > 0 && --calls_to_go == 0;
    failed_call = fails ? call : failed_call;
    return fails;
}

void mock_fail_call(int number) {
    calls_to_go = number;
    failed_call = nullptr;
}

const char* mock_failed_call() {
    return failed_call;
}

void* mock_made(const char* kind, void* object) {
    const std::scoped_lock lock(mutex);
    if (object) {
        alive[object] = kind;
        ++ever_made[kind];
    }
    return object;
}

void mock_use(const char* kind, const void* object) {
    const std::scoped_lock lock(mutex);
    const auto found = alive.find(object);
    mock_require(found != alive.end() && found->second == kind, (std::string("a living ") + kind).c_str());
}

void mock_destroyed(const char* kind, const void* object) {
    mock_use(kind, object);
    const std::scoped_lock lock(mutex);
    alive.erase(object);
}

int mock_alive() {
    return static_cast<int>(alive.size());
}

int mock_ever_made(const char* kind) {
    return ever_made[kind];
}

void mock_require(bool holds, const char* rule) {
    if (!holds) {
        std::fprintf(stderr, "the mock wants %s\n", rule);
        std::abort();
    }
}
