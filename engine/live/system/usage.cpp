#include "engine/live/system/usage.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <sstream>

namespace lw {
namespace {

double clock_ms(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

std::vector<int> allowed_cores() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &allowed)) {
            cores.push_back(core);
        }
    }
    return cores;
}

void add_core_times(Usage& usage, const std::filesystem::path& root, const std::vector<int>& cores) {
    const double tick_ms = 1000.0 / static_cast<double>(sysconf(_SC_CLK_TCK));
    std::ifstream stat(root / "proc/stat");
    for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
        // The line of the sums has no number after "cpu".
        if (line[3] == ' ') {
            continue;
        }
        std::istringstream fields(line.substr(3));
        int core = 0;
        std::array<double, 8> ticks{};
        auto& [user, nice, system, idle, io_wait, irq, soft_irq, stolen] = ticks;
        fields >> core >> user >> nice >> system >> idle >> io_wait >> irq >> soft_irq >> stolen;
        if (std::ranges::binary_search(cores, core)) {
            usage.cores++;
            usage.busy_ms += (user + nice + system + irq + soft_irq) * tick_ms;
            usage.stolen_ms += stolen * tick_ms;
        }
    }
}

double threads_waited_ms(const std::filesystem::path& root) {
    double total_ns = 0;
    std::error_code ignored;
    for (const auto& thread : std::filesystem::directory_iterator(root / "proc/self/task", ignored)) {
        double ran_ns = 0;
        double waited_ns = 0;
        std::ifstream(thread.path() / "schedstat") >> ran_ns >> waited_ns;
        total_ns += waited_ns;
    }
    return total_ns / 1e6;
}

/// Of one control group, in either version of their format.
double group_throttled_ms(const std::filesystem::path& group) {
    std::ifstream stat(group / "cpu.stat");
    double value = 0;
    for (std::string name; stat >> name >> value;) {
        if (name == "throttled_usec" || name == "throttled_time") {
            return value / (name == "throttled_usec" ? 1e3 : 1e6);
        }
    }
    return 0;
}

/// The limit may be that of any group above ours, and a container sees its own as the topmost.
double groups_throttled_ms(const std::filesystem::path& root) {
    double total_ms = 0;
    std::ifstream memberships(root / "proc/self/cgroup");
    std::string number;
    std::string controllers;
    std::string path;
    while (std::getline(memberships, number, ':') && std::getline(memberships, controllers, ':') &&
           std::getline(memberships, path)) {
        if (controllers.empty() || (',' + controllers + ',').find(",cpu,") != std::string::npos) {
            std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
            total_ms += group_throttled_ms(group);
            for (const std::filesystem::path& name : std::filesystem::path(path).relative_path()) {
                total_ms += group_throttled_ms(group /= name);
            }
        }
    }
    return total_ms;
}

} // namespace

Usage read_usage(const std::filesystem::path& root, const std::vector<int>& cores) {
    Usage usage{.waited_ms = threads_waited_ms(root), .throttled_ms = groups_throttled_ms(root)};
    add_core_times(usage, root, cores);
    return usage;
}

Usage usage_now() {
    Usage usage = read_usage("/", allowed_cores());
    usage.wall_ms = clock_ms(CLOCK_MONOTONIC);
    usage.ran_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    usage.parent_ms = parent_cpu_ms();
    return usage;
}

double parent_cpu_ms() {
    clockid_t clock = 0;
    return clock_getcpuclockid(getppid(), &clock) == 0 ? clock_ms(clock) : 0;
}

} // namespace lw
