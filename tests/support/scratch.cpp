#include "tests/support/scratch.h"

#include "engine/live/stopwatch.h"
#include "engine/live/system/files.h"

#include <fstream>
#include <thread>

namespace lw {

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "loopwright-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), name);
    }
    folder_ = name;
    setenv("XDG_CACHE_HOME", path("cache").c_str(), 1);
    unsetenv("HL_TARGET");
    unsetenv("HL_NUM_THREADS");
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
    write_atomically(path(name), {bytes}, Durability::Unsynced);
    return path(name);
}

std::shared_ptr<Array> array_of(Type type, const Shape& shape, const std::vector<double>& values) {
    auto array = std::make_shared<Array>(type, shape);
    for (int64_t offset = 0; offset < array->count(); offset++) {
        array->set(offset, Scalar::from_double(type, values.at(offset)));
    }
    return array;
}

std::vector<double> values_of(const Array& array) {
    std::vector<double> values(array.count());
    for (int64_t offset = 0; offset < array.count(); offset++) {
        values[offset] = array.get(offset).to_double();
    }
    return values;
}

std::string workload_text(const std::string& name) {
    return read_file(LOOPWRIGHT_WORKLOADS "/" + name + ".cpp");
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    // The last, since a workload's first lines may quote its own code.
    return text.replace(text.rfind(old), old.size(), with);
}

bool eventually(const std::function<bool()>& condition) {
    for (const Stopwatch watch; watch.ms() < 100'000; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        if (condition()) {
            return true;
        }
    }
    return false;
}

bool is_running(int process) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    return !status.empty() && status.find(") Z") == std::string::npos;
}

} // namespace lw
