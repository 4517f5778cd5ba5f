#include "tests/gui/window_test.h"

#include "app/window/documents/text_file.h"
#include "app/window/ide.h"

namespace lw {

void WindowTest::start(const QString& name, const QByteArray& bytes) {
    SessionOptions options = ide_session_options();
    options.worker_program = LOOPWRIGHT_PROGRAM;
    window.reset();
    window = std::make_unique<MainWindow>(options, path_of("config/settings.json"));
    LiveLink* link = &window->link();
    QObject::connect(&code(), &CodeEdit::edited, [this] { awaits_submission_ = true; });
    QObject::connect(link, &LiveLink::measured, [this](const auto& result) { measured = result; });
    QObject::connect(link, &LiveLink::failed, [this](const auto& result) { failed = result; });
    QObject::connect(link, &LiveLink::submitted, [this] {
        awaits_submission_ = false;
        measured.reset();
        failed.reset();
    });

    const QString path = name.isEmpty() ? name : write_file(name, bytes);
    window->start({.path = path.toStdString()}, path.isEmpty() ? TextFile() : read_text_file(path));
    // On a screen as small as the offscreen one, a first window is maximised.
    window->setWindowState(Qt::WindowNoState);
    window->resize(1366, 768);
    show_and_activate(*window);
}

bool WindowTest::settle() {
    EXPECT_TRUE(wait_until([this] { return !awaits_submission_ && (failed || (measured && measured->settled)); }));
    return measured && !failed;
}

} // namespace lw
