#include "app/commands/command_line.h"
#include "app/commands/commands.h"
#include "app/files/data_files.h"
#include "engine/backend/llvm/processors.h"
#include "engine/live/programs/loaded_files.h"
#include "engine/live/worker/worker.h"

#ifdef LOOPWRIGHT_WINDOW
#include "app/window/ide.h"
#endif

#include <cstdlib>

namespace {

int open_window([[maybe_unused]] int argc, [[maybe_unused]] char** argv, [[maybe_unused]] const lw::Request& request) {
#ifdef LOOPWRIGHT_WINDOW
    // Qt would abort.
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (const char* value = std::getenv(name); value != nullptr && value[0] != '\0') {
            return lw::run_ide(argc, argv, request);
        }
    }
    throw lw::UsageError("there is no display to open the window on; the commands need none");
#else
    throw lw::UsageError("this build has no window, only the commands");
#endif
}

} // namespace

int main(int argc, char** argv) {
    lw::describe_processors();
    if (argc == 3 && argv[1] == lw::worker_argument) {
        lw::worker_main(std::strtoll(argv[2], nullptr, 10));
    }
    lw::set_data_file_reader(lw::read_data_file);
    return lw::exit_status_of([&] {
        const std::optional<lw::Invocation> invocation = lw::parse_command_line(argc, argv);
        if (!invocation) {
            return lw::exit_done;
        }
        return invocation->command != nullptr ? invocation->command(*invocation)
                                              : open_window(argc, argv, invocation->request);
    });
}
