#include "app/window/ide.h"

#include "app/files/data_files.h"
#include "app/window/documents/text_file.h"
#include "app/window/lessons/lessons.h"
#include "app/window/main_window.h"
#include "engine/live/test_picture.h"

#include <QApplication>
#include <QFileInfo>
#include <QIcon>

namespace lw {

SessionOptions ide_session_options() {
    return {.read_data = read_data_file,
            .generate_input = fill_test_picture,
            .tolerate_unknown_names = true,
            .keeps_printed = true};
}

int run_ide(int argc, char** argv, const Request& request) {
    const QFileInfo given(QString::fromStdString(request.path));
    TextFile file;
    std::vector<Lesson> lessons;
    try {
        if (given.isDir()) {
            lessons = read_course(given.canonicalFilePath().toStdString());
        } else if (!request.path.empty()) {
            file = read_text_file(given.filePath());
        }
    } catch (const FileError& error) {
        fmt::print(stderr, "{}: error: {}\n", request.path, error.what());
        return 1;
    } catch (const LessonError& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    // The arguments are ours, and Qt is to take none of them for its own.
    argc = 1;
    const QApplication application(argc, argv);
    QApplication::setApplicationName("loopwright");
    QApplication::setWindowIcon(QIcon(":/icons/loopwright.svg"));
    MainWindow window(ide_session_options(), default_settings_path());
    window.start(given.isDir() ? Request{.target = request.target} : request, file);
    if (given.isDir()) {
        open_course(window, given.canonicalFilePath(), std::move(lessons));
    } else if (request.path.empty()) {
        welcome_newcomer(window);
    }
    window.show();
    return QApplication::exec();
}

} // namespace lw
